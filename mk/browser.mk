PLAYWRIGHT_VERSION := 1.66.1
PLAYWRIGHT := $(CACHE)/playwright
PLAYWRIGHT_MCP_VERSION := 0.0.86
PLAYWRIGHT_MCP := $(CACHE)/playwright-mcp-$(PLAYWRIGHT_MCP_VERSION)
SOAK_PAGES ?= 10000

.PHONY: playwright bench-browser bench-tabs soak

playwright: ## Install playwright-core, the peer of the benchmarks
	@grep -qs '"version": "$(PLAYWRIGHT_VERSION)"' "$(PLAYWRIGHT)/node_modules/playwright-core/package.json" || \
		npm install --silent --no-audit --no-fund --prefix "$(PLAYWRIGHT)" playwright-core@$(PLAYWRIGHT_VERSION)

bench-browser: build playwright python-docs ## Time /v1/snapshot beside Playwright
	go run ./bench/browser -playwright "$(PLAYWRIGHT)"

bench-tabs: build python-docs ## Run a task beside Playwright MCP, and abandon 500 tabs
	@test -d "$(PLAYWRIGHT_MCP)/node_modules/@playwright/mcp" || \
		npm install --silent --no-audit --no-fund --ignore-scripts --prefix "$(PLAYWRIGHT_MCP)" @playwright/mcp@$(PLAYWRIGHT_MCP_VERSION)
	go run ./bench/tabs -playwright-mcp "$(PLAYWRIGHT_MCP)"

soak: build models python-docs ## Send 10,000 mixed pages, with faults and browser kills, and look for losses and leaks
	go run ./bench/soak -pages $(SOAK_PAGES)

.PHONY: python-docs
python-docs: ## Install Debian's python3.11-doc, the site of the benchmarks
	@test -d /usr/share/doc/python3.11/html || \
		$$(test "$$(id -u)" = 0 || echo sudo) apt-get install -y --no-install-recommends python3.11-doc
