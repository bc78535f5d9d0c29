package main

import (
	"fmt"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
)

// redrawEvery is smooth to the eye, and spares a log a line for every page.
const redrawEvery = 200 * time.Millisecond

// withProgress shows a bar on standard error while work runs.
func withProgress(description string, work func(progress func(done, total int)) error) error {
	bar := progressbar.NewOptions(1, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionThrottle(redrawEvery),
		progressbar.OptionSetDescription(description), progressbar.OptionShowCount())
	defer fmt.Fprintln(os.Stderr)
	return work(func(done, total int) {
		bar.ChangeMax(max(total, 1))
		_ = bar.Set(done) // fails only if the terminal is gone
	})
}
