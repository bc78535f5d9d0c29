.PHONY: eval-web

WEB_RELEASE := 5f3d4ef
WEB_WORK := $(CACHE)/web/$(WEB_RELEASE)

$(WEB_WORK)/server:
	rm -rf $(@D) && mkdir -p $(@D)/source
	git archive $(WEB_RELEASE) | tar -x -C $(@D)/source
	go build -C $(@D)/source -o $@ ./cmd/server

eval-web: $(WEB_WORK)/server ## Score entities, claims and summaries on real pages, beside a release
	go run ./tools/web $(DATA)/pages $<
