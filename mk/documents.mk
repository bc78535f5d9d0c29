.PHONY: train-documents eval-documents bench-documents

DOCUMENT_PREDICTIONS := $(CACHE)/documents
SCORE_DOCUMENTS = python3 $(SCORERS)/score_documents.py $(DATA)/documents/pdf/labels.jsonl
OPENDATALOADER_VERSION := 2.5.16
OPENDATALOADER := $(CACHE)/opendataloader-$(OPENDATALOADER_VERSION)/bin/opendataloader-pdf

# It needs Java. By default it calls no server.
$(OPENDATALOADER):
	python3 -m venv $(@D)/..
	$(@D)/pip install --quiet opendataloader-pdf==$(OPENDATALOADER_VERSION)

train-documents: ## Refit the models that lay out PDFs
	go run ./tools/documents train $(DATA)/documents/pdf internal/browse/document/pdf/logit/weights.json

eval-documents: $(OPENDATALOADER) ## Cross-validate tables, headings and reading order of PDFs, beside opendataloader-pdf
	go run ./tools/documents predict $(DATA)/documents/pdf $(DOCUMENT_PREDICTIONS)
	$(SCORE_DOCUMENTS) $(DOCUMENT_PREDICTIONS)
	$(OPENDATALOADER) --quiet --format markdown --image-output off --output-dir $(DOCUMENT_PREDICTIONS)/peer $(DATA)/documents/pdf/*.pdf
	$(SCORE_DOCUMENTS) $(DOCUMENT_PREDICTIONS)/peer

bench-documents: build $(OPENDATALOADER) ## Time PDFs beside opendataloader-pdf, and large files beside small ones
	go run ./bench/documents -peer $(OPENDATALOADER) $(DATA)/documents/pdf
