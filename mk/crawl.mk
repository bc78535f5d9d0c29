.PHONY: eval-charset

eval-charset:
	go run ./tools/charset $(DATA)/pages/small/charsets.jsonl
