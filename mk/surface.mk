.PHONY: eval-surface bench-surface

eval-surface: ## Check the schema vectors, and the Surface derived from every shared page
	go run ./tools/surface -data $(DATA)

bench-surface: ## Measure accept plus digest on one core, and the artifact parser by stream size
	go test ./internal/surface ./internal/artifact -run '^$$' -bench . -cpu 1
