PLAYWRIGHT_VERSION := 1.66.1
PLAYWRIGHT := $(CACHE)/playwright
SOAK_PAGES ?= 2000

.PHONY: playwright bench-browser soak

playwright: ## Install playwright-core, the peer of the benchmarks
	@grep -qs '"version": "$(PLAYWRIGHT_VERSION)"' "$(PLAYWRIGHT)/node_modules/playwright-core/package.json" || \
		npm install --silent --no-audit --no-fund --prefix "$(PLAYWRIGHT)" playwright-core@$(PLAYWRIGHT_VERSION)

bench-browser: build playwright python-docs ## Time /v1/snapshot beside Playwright
	go run ./bench/browser -playwright "$(PLAYWRIGHT)"

soak: build python-docs ## Send 2,000 mixed pages, with faults and browser kills, and look for leaks
	go run ./bench/soak -pages $(SOAK_PAGES)

.PHONY: python-docs
python-docs: ## Install Debian's python3.11-doc, the site of the benchmarks
	@test -d /usr/share/doc/python3.11/html || \
		$$(test "$$(id -u)" = 0 || echo sudo) apt-get install -y --no-install-recommends python3.11-doc
