.PHONY: eval-cite eval-passage

eval-cite:
	go run ./tools/cite $(DATA)/pages/*.jsonl.gz

eval-passage:
	go run ./tools/passage $(DATA)/text/retrieval
