package main

import (
	"fmt"
	"time"

	"semantic-browser/bench/harness"
)

// idle gives each tenant a page that it has read, indexed and searched, and measures once they rest.
func idle(server *harness.Server, site *harness.Site) error {
	use := func(names ...string) (harness.Level, error) {
		for _, name := range names {
			as := server.With(header, name)
			if err := as.Post("/v1/browse", object{"url": site.Pages[0], "render": "never", "index": object{}}, nil); err != nil {
				return harness.Level{}, err
			}
			if err := as.Get("/v1/segments?q=python", nil); err != nil {
				return harness.Level{}, err
			}
		}
		for health := new(struct{ Vectors struct{ Pending int } }); ; time.Sleep(time.Second) {
			if err := server.Get("/v1/health", health); err != nil {
				return harness.Level{}, err
			} else if health.Vectors.Pending == 0 {
				time.Sleep(10 * time.Second) // Idle tenants are closed meanwhile.
				return server.AtRest()
			}
		}
	}
	before, err := use("default")
	if err != nil {
		return err
	}
	names := make([]string, *tenants)
	for i := range names {
		names[i] = fmt.Sprint("tenant-", i)
	}
	after, err := use(names...)
	if err != nil {
		return err
	}
	peak, err := harness.PeakMemory(server.PID())
	fmt.Printf("%d idle tenants add %d MB (PSS, from %d MB). While they were made, the server alone peaked at %d MB.\n",
		*tenants, (after.Memory-before.Memory)>>20, before.Memory>>20, peak>>20)
	return err
}
