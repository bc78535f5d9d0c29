CONTENT := go run ./tools/content
CONTENT_PREDICTIONS := $(CACHE)/content
PYTHON_DOCS ?= /usr/share/doc/python3.11/html

.PHONY: train-content eval-content bench-content

train-content: ## Rebuild the main-content model
	$(CONTENT) train $(DATA)/pages internal/analyze/content/model.bin

eval-content: ## Cross-validate main-content extraction and its facts, and check metadata, items and tables
	$(CONTENT) tables $(DATA)/pages/small/tables.jsonl
	$(CONTENT) predict $(DATA)/pages $(CONTENT_PREDICTIONS)
	@set -e; for set in wcxb zyte trafilatura; do \
		printf '\n%s\n' "$$set"; \
		python3 $(SCORERS)/score_extraction.py $(DATA)/pages/$$set.jsonl.gz $(CONTENT_PREDICTIONS)/$$set.jsonl; \
		python3 $(SCORERS)/score_extraction.py $(DATA)/pages/$$set.jsonl.gz $(CONTENT_PREDICTIONS)/$$set.titled.jsonl \
			| sed -n 's/^all       /with title/p'; \
		python3 $(SCORERS)/score_facts.py $(DATA)/pages/$$set.jsonl.gz $(CONTENT_PREDICTIONS)/$$set.markdown.jsonl; \
	done
	$(CONTENT) about $(DATA)/pages
	@if [ -d $(PYTHON_DOCS) ]; then printf '\npython3.11-doc\n'; $(CONTENT) docs $(PYTHON_DOCS); \
	else echo "The check on a documentation site was not run: install python3.11-doc, or set PYTHON_DOCS."; fi

bench-content: ## Time extraction beside a bare HTML parse
	$(CONTENT) bench $(DATA)/pages
