package main

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"

	"semantic-browser/bench/harness"
)

//go:embed crawl4ai_driver.py
var driver string

// crawl4AI is the peer, running as a library inside its driver.
type crawl4AI struct {
	version string
	home    string
	command *exec.Cmd
	jobs    io.WriteCloser
	replies *json.Decoder
}

func startCrawl4AI(python, chrome string) (*crawl4AI, error) {
	home, err := os.MkdirTemp("", "crawl4ai")
	if err != nil {
		return nil, err
	}
	command := exec.Command(python, "-c", driver, chrome)
	command.Dir, command.Stderr = home, os.Stderr
	// The last keeps a dependency from fetching a price list when it is imported.
	command.Env = append(os.Environ(), "CRAWL4_AI_BASE_DIRECTORY="+home, "CRAWL4AI_NO_CLOUD_NOTICE=1", "LITELLM_LOCAL_MODEL_COST_MAP=True")
	jobs, err1 := command.StdinPipe()
	replies, err2 := command.StdoutPipe()
	if err := errors.Join(err1, err2, command.Start()); err != nil {
		return nil, errors.Join(fmt.Errorf("starting Crawl4AI: %w", err), os.RemoveAll(home))
	}
	peer := &crawl4AI{home: home, command: command, jobs: jobs, replies: json.NewDecoder(replies)}
	if err := peer.replies.Decode(&peer.version); err != nil {
		return nil, errors.Join(fmt.Errorf("starting Crawl4AI: %w", err), peer.close())
	}
	return peer, nil
}

func (c *crawl4AI) read(urls []string, atOnce int) (run harness.Run, err error) {
	if err := json.NewEncoder(c.jobs).Encode(map[string]any{"urls": urls, "atOnce": atOnce}); err != nil {
		return run, err
	}
	if err := c.replies.Decode(&run); err != nil {
		return run, fmt.Errorf("reading Crawl4AI's reply: %w", err)
	}
	return run, nil
}

func (c *crawl4AI) close() error {
	return errors.Join(c.jobs.Close(), c.command.Wait(), os.RemoveAll(c.home))
}
