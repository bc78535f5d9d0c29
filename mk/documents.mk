.PHONY: train-documents eval-documents bench-documents

DOCUMENT_PREDICTIONS := $(CACHE)/documents

train-documents: ## Refit the models that lay out PDFs
	go run ./tools/documents train $(DATA)/documents/pdf internal/browse/document/pdf/logit/weights.json

eval-documents: ## Cross-validate tables, headings and reading order of PDFs
	go run ./tools/documents predict $(DATA)/documents/pdf $(DOCUMENT_PREDICTIONS)
	python3 $(SCORERS)/score_documents.py $(DATA)/documents/pdf/labels.jsonl $(DOCUMENT_PREDICTIONS)

OPENDATALOADER_VERSION := 2.5.16
OPENDATALOADER := $(CACHE)/opendataloader-$(OPENDATALOADER_VERSION)

bench-documents: build ## Time PDFs beside opendataloader-pdf, which needs Java, and large files beside small ones
	@test -x $(OPENDATALOADER)/bin/opendataloader-pdf || \
		{ python3 -m venv $(OPENDATALOADER) && $(OPENDATALOADER)/bin/pip install --quiet opendataloader-pdf==$(OPENDATALOADER_VERSION); }
	go run ./bench/documents -peer $(OPENDATALOADER)/bin/opendataloader-pdf $(DATA)/documents/pdf
