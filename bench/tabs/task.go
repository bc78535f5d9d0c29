package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"semantic-browser/bench/harness"
	"semantic-browser/internal/browse/chromium"
	"semantic-browser/internal/page"
)

const bytesTarget, timeTarget = 0.2, 1.0

// step is one call of a tool. Its target is the first control of that role and name.
type step struct {
	does       page.ActionType
	role, name string
	text       string
	// leadsTo is a part of the address that the reply must then give.
	leadsTo string
}

// task looks a module up in Python's manual, and browses on from there.
func task(site string) []step {
	return []step{
		{does: page.ActionNavigate, text: site + "/index.html", leadsTo: "/index.html"},
		{does: page.ActionTypeText, role: "textbox", name: "Quick search", text: "zoneinfo"},
		{does: page.ActionClick, role: "button", name: "Go", leadsTo: "/search.html?q=zoneinfo"},
		{does: page.ActionWait, text: "Search finished"},
		{does: page.ActionClick, role: "link", name: "zoneinfo — IANA time zone support", leadsTo: "/library/zoneinfo.html"},
		{does: page.ActionClick, role: "link", name: "next", leadsTo: "/library/calendar.html"},
		{does: page.ActionBack, leadsTo: "/library/zoneinfo.html"},
		{does: page.ActionClick, role: "link", name: "Data Types", leadsTo: "/library/datatypes.html"},
		{does: page.ActionClick, role: "link", name: "Priority Queue Implementation Notes", leadsTo: "/library/heapq.html"},
		{does: page.ActionClick, role: "link", name: "index", leadsTo: "/genindex.html"},
	}
}

// side is one set of tools, and what the task has cost with them.
type side struct {
	*session
	do func(step) (reply string, _ error)
	harness.Run
}

func (s *side) runTask(steps []step) error {
	s.cost = cost{}
	for i, step := range steps {
		reply, err := s.do(step)
		if err == nil && !strings.Contains(reply, step.leadsTo) {
			err = fmt.Errorf("the reply does not name %s: %.500s", step.leadsTo, reply)
		}
		if err != nil {
			return fmt.Errorf("%s, step %d: %w", s.name, i+1, err)
		}
	}
	s.Latencies = append(s.Latencies, s.elapsed)
	return nil
}

func race(binary, peer, site string, rounds int) (err error) {
	chrome, err := chromium.FindChrome()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "sb-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	ours, err := startOurs(binary, chrome, dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, ours.Close()) }()
	theirs, err := startPlaywright(peer, chrome, dir, site)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, theirs.Close()) }()

	for range rounds + 1 {
		if err := errors.Join(ours.runTask(task(site)), theirs.runTask(task(site))); err != nil {
			return err
		}
	}
	// The first round starts the browsers.
	ours.Latencies, theirs.Latencies = ours.Latencies[1:], theirs.Latencies[1:]

	fmt.Printf("Ten steps in python3.11-doc, %d times each\n\n| Measure | Ours | Playwright MCP | Ratio |\n| --- | --- | --- | --- |\n", rounds)
	bytes := row("Bytes of replies, with the snapshots that they link", ours.replyBytes, theirs.replyBytes+theirs.linkedBytes)
	row("Bytes of replies alone", ours.replyBytes, theirs.replyBytes)
	row("Calls", ours.calls, theirs.calls)
	took := row("Median time (ms)", int(ours.Median()/time.Millisecond), int(theirs.Median()/time.Millisecond))
	row("Bytes of all tool definitions", ours.toolBytes, theirs.toolBytes)
	if bytes > bytesTarget || took > timeTarget {
		return fmt.Errorf("the ratios should be at most %v for bytes and %v for time", bytesTarget, timeTarget)
	}
	return nil
}

func row(measure string, ours, theirs int) float64 {
	ratio := float64(ours) / float64(theirs)
	fmt.Printf("| %s | %d | %d | %.2f |\n", measure, ours, theirs, ratio)
	return ratio
}
