package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"semantic-browser/bench/harness"
)

const (
	// smallSections make a page of 100 KB.
	smallSections = 200
	scale         = 10
	scaleTarget   = 12
	scaleRepeats  = 5
)

// article serves a page of as many sections as its path says.
func article(w http.ResponseWriter, r *http.Request) {
	sections, _ := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/")) // Any other path is an empty page.
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = io.WriteString(w, "<!DOCTYPE html><title>Sections</title>")
	for i := range sections {
		fmt.Fprintf(w, `<section><h2 id="s%[1]d">Section %[1]d</h2>
<p>The survey of district %[1]d counted <b>%[2]d</b> households, of which <a href="/district/%[1]d">a third</a> had moved in within the year.
Most of them gave <em>work</em> as their reason, and the rest named schools or family.</p>
<ul><li>Rented: %[1]d</li><li>Owned: %[2]d</li></ul><p hidden>Draft %[1]d</p>
<table><tr><th>Year</th><th>Count</th></tr><tr><td>2020</td><td>%[2]d</td></tr></table></section>`, i, 7*i)
	}
}

// cost is what our own code has spent.
type cost struct {
	// read is the time of the capture script in the browser, and of taking its result.
	read, cpu time.Duration
	allocated float64
}

// compareSizes prints what a page ten times as large costs our own code, and returns the worst ratio.
func compareSizes(server *harness.Server) (worst float64, err error) {
	site := httptest.NewServer(http.HandlerFunc(article))
	defer site.Close()
	small, err := costOf(server, fmt.Sprint(site.URL, "/", smallSections))
	if err != nil {
		return 0, err
	}
	large, err := costOf(server, fmt.Sprint(site.URL, "/", smallSections*scale))
	if err != nil {
		return 0, err
	}
	target := fmt.Sprint("at most ", scaleTarget)
	fmt.Print("\n| In our code, a page | 1 MB | 100 KB | Ratio | Target |\n| --- | --- | --- | --- | --- |\n")
	return max(
		row("Capture in the browser (ms)", milliseconds(large.read), milliseconds(small.read), target),
		row("Server CPU (ms)", milliseconds(large.cpu), milliseconds(small.cpu), target),
		row("Server allocations (MB)", large.allocated/1e6, small.allocated/1e6, target),
	), nil
}

func costOf(server *harness.Server, url string) (cost, error) {
	before, err := costSoFar(server)
	for i := 0; i < scaleRepeats && err == nil; i++ {
		err = server.Post("/v1/snapshot", map[string]string{"url": url}, nil)
	}
	if err != nil {
		return cost{}, err
	}
	after, err := costSoFar(server)
	return cost{(after.read - before.read) / scaleRepeats, (after.cpu - before.cpu) / scaleRepeats, (after.allocated - before.allocated) / scaleRepeats}, err
}

func costSoFar(server *harness.Server) (total cost, err error) {
	response, err := http.Get(server.URL + "/metrics")
	if err != nil {
		return total, err
	}
	defer response.Body.Close()
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(response.Body)
	seconds := func(value float64) time.Duration { return time.Duration(value * float64(time.Second)) }
	for _, stage := range families["sb_browser_stage_seconds"].GetMetric() {
		if stage.GetLabel()[0].GetValue() == "read" {
			total.read = seconds(stage.GetHistogram().GetSampleSum())
		}
	}
	for _, metric := range families["process_cpu_seconds_total"].GetMetric() {
		total.cpu = seconds(metric.GetCounter().GetValue())
	}
	for _, metric := range families["go_memstats_alloc_bytes_total"].GetMetric() {
		total.allocated = metric.GetCounter().GetValue()
	}
	return total, err
}
