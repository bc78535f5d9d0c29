.PHONY: eval-charset bench-crawl

eval-charset: ## Check charset detection against the html5lib cases
	go run ./tools/charset $(DATA)/pages/small/charsets.jsonl

bench-crawl: build playwright python-docs ## Time both kinds of crawl beside Playwright, a second crawl, and memory over 10,000 pages
	go run ./bench/crawl -playwright "$(PLAYWRIGHT)"
