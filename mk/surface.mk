.PHONY: eval-surface bench-surface

eval-surface:
	go run ./tools/surface -data $(DATA)

bench-surface:
	go test ./internal/surface ./internal/surface/artifact -run '^$$' -bench . -cpu 1
