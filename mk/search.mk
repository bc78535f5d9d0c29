.PHONY: eval-search bench-search

eval-search:
	CACHE=$(CACHE) scripts/with-typesense.sh go run ./tools/search $(DATA)/text/retrieval cranfield xquad wice

PYTHON_DOCS ?= /usr/share/doc/python3.11/html

bench-search:
	CACHE=$(CACHE) scripts/with-typesense.sh go run ./bench/search -site $(PYTHON_DOCS)
