.PHONY: check-compat record-release test-race

OASDIFF_VERSION = v1.39.0
APIDIFF_VERSION = v0.0.0-20261211212107-2c960c75c82f
OASDIFF = $(CACHE)/tools/oasdiff-$(OASDIFF_VERSION)/oasdiff
APIDIFF = $(CACHE)/tools/apidiff-$(APIDIFF_VERSION)/apidiff
RELEASES = test/compat/testdata/releases
# Inside the module, so that a released client is compiled with our dependencies.
COMPAT_WORK = .cache/compat

# The API and the Go client have only gained. `make test` checks the flags, the settings and stored data.
# The client's two interfaces are generated with a method for each route, so they gain with the API.
check-compat: $(OASDIFF) $(APIDIFF)
	mkdir -p $(COMPAT_WORK)/client
	set -e; for release in $(RELEASES)/*; do \
		gzip -dc $$release/openapi.yml.gz >$(COMPAT_WORK)/openapi.yml; \
		$(OASDIFF) breaking --flatten-allof --fail-on WARN --severity-levels test/compat/oasdiff-levels.txt \
			$(COMPAT_WORK)/openapi.yml api/openapi.yml; \
		gzip -dc $$release/client.go.gz >$(COMPAT_WORK)/client/client.go; \
		$(APIDIFF) -incompatible ./$(COMPAT_WORK)/client ./client >$(COMPAT_WORK)/breaks; \
		if grep -Ev '^- Client(WithResponses)?Interface\.\w+: added$$' $(COMPAT_WORK)/breaks; then exit 1; fi; \
	done

# Records what the commit RELEASE promises. The checks then need only that recording, not the commit.
record-release:
	@test -n "$(RELEASE)" || { echo "name the released commit: make record-release RELEASE=..." >&2; exit 1; }
	rm -rf $(COMPAT_WORK)/source && mkdir -p $(COMPAT_WORK)/source && mkdir $(RELEASES)/$(RELEASE)
	git archive $(RELEASE) | tar -x -C $(COMPAT_WORK)/source
	gzip -9n <$(COMPAT_WORK)/source/api/openapi.yml >$(RELEASES)/$(RELEASE)/openapi.yml.gz
	gzip -9n <$(COMPAT_WORK)/source/client/client.gen.go >$(RELEASES)/$(RELEASE)/client.go.gz
	go build -C $(COMPAT_WORK)/source ./cmd/server
	go test -tags record -run TestRecord ./test/compat \
		-args -binary $(abspath $(COMPAT_WORK))/source/server -to $(abspath $(RELEASES))/$(RELEASE)

$(OASDIFF):
	GOBIN=$(@D) go install github.com/oasdiff/oasdiff@$(OASDIFF_VERSION)

$(APIDIFF):
	GOBIN=$(@D) go install golang.org/x/exp/cmd/apidiff@$(APIDIFF_VERSION)

# The packages that start goroutines.
CONCURRENT = $(shell grep -rlE '^\s*go |\.Go\b|AfterFunc' --include='*.go' --exclude='*_test.go' cmd internal | xargs -n 1 dirname | sort -u)

# The detector needs a C compiler. SQLite is C that was turned into Go, and is left
# unwatched: it would make the tests ten times slower. Its libc stays watched, or the linker
# may pick an unwatched copy of sync.Map for the whole program, which gives false reports.
# A browser's flood of events is left to `make test`: a watched program cannot keep up with it.
test-race: programs models
	CGO_ENABLED=1 go test -race -gcflags='modernc.org/...=-d=checkptr=0' -gcflags='modernc.org/sqlite/lib=-race=false -d=checkptr=0' \
		-skip TestPool_Survives/AFloodOfEvents $(addprefix ./,$(CONCURRENT))
