package main

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"semantic-browser/bench/harness"
)

func posted(count, size int) func(*harness.Server) (string, error) {
	return func(server *harness.Server) (string, error) {
		return atOnce(server, count, func(i int) error { return server.Post("/v1/read", object{"html": report(i, size)}, nil) })
	}
}

func fetched(count, size int) func(*harness.Server) (string, error) {
	return func(server *harness.Server) (string, error) {
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			number, _ := strconv.Atoi(r.URL.Path[1:])
			_, _ = io.WriteString(w, prose(number, size))
		}))
		defer site.Close()
		return atOnce(server, count, func(i int) error {
			return server.Post("/v1/read", object{"url": fmt.Sprint(site.URL, "/", i), "render": "never"}, nil)
		})
	}
}

func quoteChecks(server *harness.Server) (string, error) {
	var pages [4]part
	for i := range pages {
		if err := server.Post("/v1/read", object{"html": report(i, 11_000_000)}, &pages[i]); err != nil {
			return "", err
		}
	}
	quotes := make([]string, 100)
	for i := range quotes {
		quotes[i] = fmt.Sprintf("The river at gauge %d rose by", i*100)
	}
	return atOnce(server, 200, func(i int) error {
		return server.Post("/v1/citations", object{"snapshotId": pages[i%len(pages)].SnapshotID, "quotes": quotes}, nil)
	})
}

// atOnce sends the requests, and describes the server's peak memory. Only a refusal as busy is no failure.
func atOnce(server *harness.Server, count int, send func(i int) error) (string, error) {
	var group errgroup.Group
	var busy atomic.Int32
	for i := range count {
		group.Go(func() error {
			err := send(i)
			if refusal, ok := errors.AsType[*harness.APIError](err); ok && refusal.Code == "busy" {
				busy.Add(1)
				return nil
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return "", err
	}
	peak, err := harness.PeakMemory(server.PID())
	return fmt.Sprintf("peak %d MiB, %.2f × the limit; %d served, %d busy",
		peak>>20, float64(peak>>20)/float64(*limit), count-int(busy.Load()), busy.Load()), err
}
