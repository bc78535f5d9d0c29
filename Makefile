# `make run` serves and `make test` tests. Each gets what it needs first.
.DEFAULT_GOAL := build

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PREFIX ?= $(if $(filter 0,$(shell id -u)),/usr/local,$(HOME)/.local)
CACHE ?= $(HOME)/.cache/semantic-browser
# Labelled data and its scorers, which only training and evaluation read.
DATA ?= ../shared/data
SCORERS ?= ../shared/tools
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
# Property tests draw the same cases on every run, unless this is changed.
export RAPID_SEED ?= 1

# Builds, tests and linters compile alike, so that they share one build cache.
export CGO_ENABLED = 0
export GOFLAGS += -trimpath

BUILD = go build -ldflags '-s -w -X semantic-browser/internal/app.Version=$(VERSION)'
LINT_VERSION = 2.12.2
CODEGEN_VERSION = v2.9.0
LINT = $(CACHE)/tools/golangci-lint-$(LINT_VERSION)/bin/golangci-lint
CODEGEN = $(CACHE)/tools/oapi-codegen-$(CODEGEN_VERSION)/oapi-codegen
PYTHON_LINT = $(CACHE)/tools/python-lint/bin

.PHONY: build run programs models test test-integration install dist generate check-generated lint lint-python clean train eval bench

build:
	$(BUILD) -o bin/semantic-browser ./cmd/server

# Without the models it still serves, and search goes by words.
run: programs build
	@bin/semantic-browser models pull >/dev/null || echo "The models were not downloaded, so search goes by words and statements go unchecked." >&2
	@exec bin/semantic-browser serve

programs:
	@scripts/get-programs.sh

models: build
	@bin/semantic-browser models pull >/dev/null

test: programs models
	go test ./...

# The store on Postgres and S3, the index on Typesense, a fleet, and outside clients.
test-integration: programs models
	scripts/with-postgres.sh scripts/with-s3.sh scripts/with-typesense.sh \
		go test -tags integration -p 1 ./internal/store/... ./internal/crawl ./internal/index/typesense ./internal/model ./test/...

install: build
	install -d $(DESTDIR)$(PREFIX)/bin
	install bin/semantic-browser $(DESTDIR)$(PREFIX)/bin/

dist:
	for platform in $(PLATFORMS); do \
		GOOS=$${platform%/*} GOARCH=$${platform#*/} $(BUILD) \
			-o dist/semantic-browser-$${platform%/*}-$${platform#*/} ./cmd/server || exit; \
	done

generate: $(CODEGEN)
	$(CODEGEN) -config api/server.codegen.yml api/openapi.yml
	$(CODEGEN) -config api/client.codegen.yml api/openapi.yml

check-generated: generate
	git diff --exit-code --stat -- '*.gen.go'
	go mod tidy -diff

# Its cache holds files' paths, so one that checkouts share gives findings about the wrong one.
lint: export GOLANGCI_LINT_CACHE = $(CURDIR)/.cache/lint
lint: $(LINT)
	go vet -tags integration ./...
	$(LINT) run ./...

lint-python: $(PYTHON_LINT)/ruff
	$(PYTHON_LINT)/ruff check .
	$(PYTHON_LINT)/ruff format --check .
	for folder in $$(git ls-files '*.py' | grep -v '/test_' | xargs -n 1 dirname | sort -u); do \
		$(PYTHON_LINT)/mypy --strict --ignore-missing-imports --exclude '/test_' $$folder || exit; \
	done

# conda-forge's build spares three CPU-minutes of compiling.
$(LINT):
ifneq ($(shell command -v micromamba),)
	micromamba create --quiet --yes --prefix $(dir $(@D)) --override-channels --channel conda-forge golangci-lint=$(LINT_VERSION)
else
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION)
endif

$(CODEGEN):
	GOBIN=$(@D) go install github.com/oapi-codegen/oapi-codegen/v2/cmd/oapi-codegen@$(CODEGEN_VERSION)

$(PYTHON_LINT)/ruff:
	python3 -m venv $(@D)/..
	$(@D)/pip install --quiet mypy ruff

clean:
	rm -rf bin dist

include mk/*.mk

# Each area in mk/ brings its own train-, eval- and bench- targets.
targets = $(shell sed -n 's/^\($(1)-[a-z]*\):.*/\1/p' mk/*.mk | sort -u)
train: $(call targets,train)
eval: $(call targets,eval)
bench: $(call targets,bench)
