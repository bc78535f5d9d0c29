CONTENT := go run ./tools/content
CONTENT_PREDICTIONS := $(CACHE)/content
PYTHON_DOCS ?= /usr/share/doc/python3.11/html
TRAFILATURA_VERSION := 2.4.0
TRAFILATURA := $(CACHE)/trafilatura-$(TRAFILATURA_VERSION)

$(TRAFILATURA)/bin/trafilatura:
	python3 -m venv $(TRAFILATURA)
	$(@D)/pip install --quiet trafilatura==$(TRAFILATURA_VERSION)

.PHONY: train-content eval-content bench-content

train-content: ## Rebuild the main-content model
	$(CONTENT) train $(DATA)/pages internal/analyze/content/model.bin

eval-content: $(TRAFILATURA)/bin/trafilatura ## Cross-validate main content and its facts beside trafilatura, and check metadata, items and tables
	$(CONTENT) tables $(DATA)/pages/small/tables.jsonl
	$(CONTENT) predict $(DATA)/pages $(CONTENT_PREDICTIONS)
	@set -e; for set in wcxb zyte trafilatura; do \
		printf '\n%s\n' "$$set"; \
		python3 $(SCORERS)/score_extraction.py $(DATA)/pages/$$set.jsonl.gz $(CONTENT_PREDICTIONS)/$$set.jsonl; \
		python3 $(SCORERS)/score_extraction.py $(DATA)/pages/$$set.jsonl.gz $(CONTENT_PREDICTIONS)/$$set.titled.jsonl \
			| sed -n 's/^all       /with title/p'; \
		python3 $(SCORERS)/score_facts.py $(DATA)/pages/$$set.jsonl.gz $(CONTENT_PREDICTIONS)/$$set.markdown.jsonl; \
		printf '\n%s, by trafilatura $(TRAFILATURA_VERSION)\n' "$$set"; \
		$(TRAFILATURA)/bin/python tools/content/trafilatura_driver.py $(DATA)/pages/$$set.jsonl.gz >$(CONTENT_PREDICTIONS)/$$set.peer.jsonl; \
		python3 $(SCORERS)/score_extraction.py $(DATA)/pages/$$set.jsonl.gz $(CONTENT_PREDICTIONS)/$$set.peer.jsonl; \
	done
	$(CONTENT) about $(DATA)/pages
	@if [ -d $(PYTHON_DOCS) ]; then printf '\npython3.11-doc\n'; $(CONTENT) docs $(PYTHON_DOCS); \
	else echo "The check on a documentation site was not run: install python3.11-doc, or set PYTHON_DOCS."; fi

bench-content: ## Time extraction beside a bare HTML parse
	$(CONTENT) bench $(DATA)/pages
