.PHONY: bench-load

bench-load: build ## Measure paging, peak memory under large pages, and how soon abandoned work stops
	go run ./bench/load
