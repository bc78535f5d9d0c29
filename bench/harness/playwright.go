package harness

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"
)

//go:embed playwright.js
var playwrightDriver string

// Playwright drives a Chromium through playwright-core, with Playwright's own defaults.
type Playwright struct {
	// Version names Playwright and its browser.
	Version string
	command *exec.Cmd
	jobs    io.WriteCloser
	replies *json.Decoder
}

// Job is a list of pages for Playwright. Each is loaded in a fresh context, and its HTML and text are read.
type Job struct {
	URLs []string `json:"urls"`
	// WaitUntil is load, domcontentloaded or networkidle.
	WaitUntil string `json:"waitUntil"`
	AtOnce    int    `json:"atOnce"`
	// Keep returns each page's content, which timing runs do without.
	Keep bool `json:"keep"`
}

// Content is what Playwright read of a page.
type Content struct {
	HTML string `json:"html"`
	Text string `json:"text"`
}

// StartPlaywright launches the browser at chrome. Dir is the folder that holds
// node_modules/playwright-core, as `make playwright` leaves it.
func StartPlaywright(dir, chrome string) (*Playwright, error) {
	command := exec.Command("node", "-e", playwrightDriver, chrome)
	command.Dir, command.Stderr = dir, os.Stderr
	jobs, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	replies, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, fmt.Errorf("starting Playwright, which needs Node.js: %w", err)
	}
	peer := &Playwright{command: command, jobs: jobs, replies: json.NewDecoder(replies)}
	if err := peer.replies.Decode(&peer.Version); err != nil {
		return nil, errors.Join(fmt.Errorf("starting Playwright: %w", err), peer.Close())
	}
	return peer, nil
}

// Run does a job. A page's latency ends when it has been read, before its context is closed.
func (p *Playwright) Run(job Job) (Run, []Content, error) {
	if err := json.NewEncoder(p.jobs).Encode(job); err != nil {
		return Run{}, nil, err
	}
	var reply struct {
		Latencies []time.Duration `json:"latencies"`
		Elapsed   time.Duration   `json:"elapsed"`
		Contents  []Content       `json:"contents"`
	}
	if err := p.replies.Decode(&reply); err != nil {
		return Run{}, nil, fmt.Errorf("reading Playwright's reply: %w", err)
	}
	return Run{reply.Latencies, reply.Elapsed}, reply.Contents, nil
}

// PID is the process id of the driver, whose child the browser is.
func (p *Playwright) PID() int { return p.command.Process.Pid }

// Close ends the driver and its browser.
func (p *Playwright) Close() error { return errors.Join(p.jobs.Close(), p.command.Wait()) }
