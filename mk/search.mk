.PHONY: eval-search bench-search bench-models manuals

SEARCH_EVAL = go run ./tools/search -cache $(CACHE)/search
MULTILINGUAL := sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
ONNX_VERSION := 1.32.0
XQUAD := xquad,xquad-ar,xquad-de,xquad-es,xquad-ru,xquad-tr,xquad-zh

eval-search: models manuals ## Score words, meaning and their fusion, and cross-validate the weights
	CACHE=$(CACHE) scripts/with-typesense.sh $(SEARCH_EVAL) -validate $(DATA)/text/retrieval
	$(SEARCH_EVAL) -sets $(XQUAD) $(DATA)/text/retrieval
	bin/semantic-browser models pull $(MULTILINGUAL)
	$(SEARCH_EVAL) -sets $(XQUAD) -model $(MULTILINGUAL) $(DATA)/text/retrieval

bench-search: models python-docs ## Time indexing and queries on both back ends
	CACHE=$(CACHE) scripts/with-typesense.sh go run ./bench/search -site $(PYTHON_DOCS)

ONNX := $(CACHE)/onnxruntime-$(ONNX_VERSION)

bench-models: models ## Time embedding and reranking on one core beside ONNX Runtime
	@test -x $(ONNX)/bin/hf || \
		{ python3 -m venv $(ONNX) && $(ONNX)/bin/pip install --quiet onnxruntime==$(ONNX_VERSION) tokenizers==0.23.3 huggingface_hub; }
	go run ./bench/models -python $(ONNX)/bin/python

manuals: ## Install Debian's manuals of PostgreSQL and Git, which the questions are about
	@test -d /usr/share/doc/postgresql-doc-15/html -a -f /usr/share/doc/git-doc/git.html || \
		$$(test "$$(id -u)" = 0 || echo sudo) apt-get install -y --no-install-recommends postgresql-doc-15 git-doc
