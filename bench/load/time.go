package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"time"

	"semantic-browser/bench/harness"
)

type part struct{ SnapshotID, NextCursor string }

func paging(server *harness.Server) (string, error) {
	var read part
	html, began := report(0, 2_000_000), time.Now()
	if err := server.Post("/v1/read", object{"html": html}, &read); err != nil {
		return "", err
	}
	first, parts := time.Since(began), 1
	for ; read.NextCursor != ""; parts++ {
		request := object{"snapshotId": read.SnapshotID, "cursor": read.NextCursor}
		read.NextCursor = ""
		if err := server.Post("/v1/read", request, &read); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%d parts take %.1f × the first", parts, float64(time.Since(began))/float64(first)), nil
}

// hangUp leaves at several moments, so as to meet each stage, and reports the slowest stop.
func hangUp(server *harness.Server) (string, error) {
	html := report(0, 11_000_000)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, html) }))
	defer site.Close()
	var slowest time.Duration
	for patience := 250 * time.Millisecond; ; patience *= 2 {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		err := server.PostContext(ctx, "/v1/browse", object{"url": site.URL, "render": "never", "mode": "deep"}, nil)
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) {
			return fmt.Sprintf("the work stops within %.1f s", slowest.Seconds()), err
		}
		left := time.Now()
		if err := awaitIdle(server); err != nil {
			return "", err
		}
		slowest = max(slowest, time.Since(left))
	}
}

func awaitIdle(server *harness.Server) error {
	const interval, idleShare = 100 * time.Millisecond, 5
	for before := -time.Hour; ; time.Sleep(interval) {
		usage, err := harness.UsageOf(server.PID())
		if err != nil || usage.CPU-before < interval/idleShare {
			return err
		}
		before = usage.CPU
	}
}
