package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"semantic-browser/bench/harness"
)

const (
	// rounds alternate quiet and flood, so that a drift of the machine meets both.
	rounds = 3
	// rampTime lets the flood fill every queue.
	rampTime = 2 * time.Second
	// retryPause is far shorter than Retry-After, which a flood does not heed.
	retryPause = 100 * time.Millisecond
)

// floods times one tenant's reads, one at a time, alone and while another sends all that the server takes.
func floods(server *harness.Server, site *harness.Site) error {
	fmt.Print("| Read | Flood | Median alone | In the flood | Ratio | The flood's pages a second |\n| --- | --- | --- | --- | --- | --- |\n")
	reader, flooder := server.With(header, "reader"), server.With(header, "flooder")
	for _, render := range [][2]string{{"always", "always"}, {"always", "never"}, {"never", "always"}, {"never", "never"}} {
		read := func(into *harness.Run) error {
			run, err := harness.Time(site.Sample(*pages), 1, func(url string) error {
				return reader.Post("/v1/read", object{"url": url, "render": render[0]}, nil)
			})
			into.Add(run)
			return err
		}
		var warm, alone, flooded harness.Run
		var served atomic.Int64
		err := read(&warm)
		for range rounds {
			if err == nil {
				err = errors.Join(read(&alone), during(flooder, site, render[1], &served, func() error { return read(&flooded) }))
			}
		}
		if err != nil {
			return err
		}
		fmt.Printf("| `%s` | `%s` | %d ms | %d ms | %.2f | %.1f |\n", render[0], render[1], alone.Median().Milliseconds(), flooded.Median().Milliseconds(),
			float64(flooded.Median())/float64(alone.Median()), float64(served.Load())/flooded.Elapsed.Seconds())
	}
	return nil
}

// during runs work in a flood of reads, and counts those that are served meanwhile.
func during(flooder *harness.Server, site *harness.Site, render string, served *atomic.Int64, work func() error) error {
	ctx, stop := context.WithCancel(context.Background())
	var flood errgroup.Group
	var sent, done atomic.Int64
	for range *callers {
		flood.Go(func() error {
			for {
				url := site.Pages[sent.Add(1)*7%int64(len(site.Pages))]
				err := flooder.PostContext(ctx, "/v1/read", object{"url": url, "render": render}, nil)
				switch refusal, isRefusal := errors.AsType[*harness.APIError](err); {
				case ctx.Err() != nil:
					return nil
				case isRefusal && refusal.Status == http.StatusTooManyRequests:
					time.Sleep(retryPause)
				case err != nil:
					return err
				default:
					done.Add(1)
				}
			}
		})
	}
	time.Sleep(rampTime)
	before := done.Load()
	err := work()
	served.Add(done.Load() - before)
	stop()
	err = errors.Join(err, flood.Wait())
	time.Sleep(rampTime) // The work in hand ends.
	return err
}
