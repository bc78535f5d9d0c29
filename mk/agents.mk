CRAWL4AI_VERSION := 0.9.5
CRAWL4AI := $(CACHE)/crawl4ai-$(CRAWL4AI_VERSION)

.PHONY: eval-cite eval-passage bench-read

eval-cite: ## Check 5,000 retyped and 5,000 falsified quotes
	go run ./tools/cite $(DATA)/pages/*.jsonl.gz

eval-passage: models manuals ## Measure how often a read with a query keeps the answer
	go run ./tools/passage $(DATA)/text/retrieval

bench-read: build python-docs ## Time /v1/read beside Crawl4AI
	@test -x "$(CRAWL4AI)/bin/crwl" || \
		{ python3 -m venv "$(CRAWL4AI)" && "$(CRAWL4AI)/bin/pip" install --quiet crawl4ai==$(CRAWL4AI_VERSION); }
	go run ./bench/read -python "$(CRAWL4AI)/bin/python"
