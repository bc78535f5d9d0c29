.PHONY: train-documents eval-documents bench-documents

DOCUMENT_PREDICTIONS := $(CACHE)/documents

train-documents: ## Refit the models that lay out PDFs
	go run ./tools/documents train $(DATA)/documents/pdf internal/browse/document/pdf/logit/weights.json

eval-documents: ## Cross-validate tables, headings and reading order of PDFs
	go run ./tools/documents predict $(DATA)/documents/pdf $(DOCUMENT_PREDICTIONS)
	python3 $(SCORERS)/score_documents.py $(DATA)/documents/pdf/labels.jsonl $(DOCUMENT_PREDICTIONS)
