package main

import (
	"errors"
	"fmt"
	"net/http"
	"time"

	"semantic-browser/bench/harness"
)

const (
	// idle closes tabs about as fast as they can be opened, so that the server stays near its limit.
	idle = 4 * time.Second
	// warmUp is enough tabs for caches and heaps to reach their working size.
	warmUp = 50
)

// abandon opens tabs on the site's pages, scrolls each, and closes none.
func abandon(binary string, site *harness.Site, count int) (err error) {
	server, err := harness.StartServer(binary, "SB_TAB_IDLE="+idle.String())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	open := func(url string) error {
		for {
			err := server.Post("/v1/tabs", arguments{"url": url, "actions": []arguments{{"type": "scroll"}}}, nil)
			if refusal, ok := errors.AsType[*harness.APIError](err); !ok || refusal.Status != http.StatusTooManyRequests {
				return err
			}
			time.Sleep(idle / 10)
		}
	}
	after := func(tabs int) (harness.Level, error) {
		if _, err := harness.Time(site.Sample(tabs), 2, open); err != nil {
			return harness.Level{}, err
		}
		time.Sleep(idle)
		return server.AtRest()
	}
	warm, err := after(warmUp)
	if err != nil {
		return err
	}
	end, err := after(count)
	if err != nil {
		return err
	}
	fmt.Printf("\n%d tabs opened and abandoned, after %d to warm up\n\n", min(count, len(site.Pages)), warmUp)
	return errors.Join(harness.CompareLevels(warm, end)...)
}
