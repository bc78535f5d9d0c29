package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"semantic-browser/bench/harness"
	"semantic-browser/internal/page"
)

type arguments = map[string]any

// session is an MCP server on standard input and output.
type session struct {
	*mcp.ClientSession
	name      string
	toolBytes int
	cost
}

type cost struct {
	calls, replyBytes, linkedBytes int
	elapsed                        time.Duration
}

func connect(name string, command *exec.Cmd) (*session, error) {
	client, err := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(context.Background(), &mcp.CommandTransport{Command: command}, nil)
	if err != nil {
		return nil, fmt.Errorf("starting %s: %w", name, err)
	}
	listed, err := client.ListTools(context.Background(), nil)
	if err != nil {
		return nil, errors.Join(err, client.Close())
	}
	definitions, err := json.Marshal(listed.Tools)
	return &session{ClientSession: client, name: name, toolBytes: len(definitions)}, err
}

func (s *session) call(tool string, with arguments) (reply string, _ error) {
	ctx, cancel := context.WithTimeout(context.Background(), harness.RequestTimeout)
	defer cancel()
	began := time.Now()
	result, err := s.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: with})
	if err != nil {
		return "", err
	}
	for _, content := range result.Content {
		if text, ok := content.(*mcp.TextContent); ok {
			reply += text.Text
		}
	}
	s.calls, s.replyBytes, s.elapsed = s.calls+1, s.replyBytes+len(reply), s.elapsed+time.Since(began)
	if result.IsError {
		return "", errors.New(reply)
	}
	return reply, nil
}

// firstGroup returns what a pattern's group matches in a text, or "".
func firstGroup(pattern, text string) string {
	if match := regexp.MustCompile(pattern).FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

func (s step) quoted() string { return s.role + ` "` + regexp.QuoteMeta(s.name) + `"` }

// startOurs acts as an agent would: it takes a ref from what it was shown of the page, and else asks for it.
func startOurs(binary, chrome, dir string) (*side, error) {
	command := exec.Command(binary, "mcp")
	command.Env = append(os.Environ(), "SB_CHROME_PATH="+chrome, "SB_DATA_DIR="+filepath.Join(dir, "data"), "SB_ALLOW_HOSTS=127.0.0.1", "SB_ALLOW_ONLY=true")
	s, err := connect("semantic-browser", command)
	var tabID, shown string
	return &side{session: s, do: func(next step) (reply string, err error) {
		if next.does == page.ActionNavigate {
			if tabID != "" {
				_, err = s.call("act", arguments{"tabId": tabID, "close": true})
			}
			if err == nil {
				shown, err = s.call("act", arguments{"url": next.text})
			}
			tabID = firstGroup(`tabId: (\w+)`, shown)
			return shown, err
		}
		action := page.Action{Type: next.does}
		if next.text != "" {
			action.Text = &next.text
		}
		if line := `(\w+) ` + next.quoted(); next.role != "" {
			if firstGroup(line, shown) == "" {
				if shown, err = s.call("act", arguments{"tabId": tabID, "find": next.role + ` "` + next.name + `"`}); err != nil {
					return "", err
				}
			}
			action.Target.Ref = firstGroup(line, shown)
		}
		reply, err = s.call("act", arguments{"tabId": tabID, "actions": []page.Action{action}})
		if next.leadsTo != "" {
			shown = ""
		}
		shown += reply
		return reply, err
	}}, err
}

// startPlaywright keeps its defaults. Its replies link to a snapshot in a file, which is where an agent finds the refs.
// The site is its proxy for every other host, so it reaches nothing else.
func startPlaywright(peer, chrome, dir, site string) (*side, error) {
	command := exec.Command("node", filepath.Join(peer, "node_modules", "@playwright", "mcp", "cli.js"),
		"--headless", "--isolated", "--executable-path", chrome, "--proxy-server", site, "--proxy-bypass", "127.0.0.1")
	if command.Dir = dir; os.Geteuid() == 0 {
		command.Args = append(command.Args, "--no-sandbox")
	}
	s, err := connect("Playwright MCP", command)
	var snapshot []byte
	return &side{session: s, do: func(next step) (string, error) {
		ref := firstGroup(next.quoted()+`.*\[ref=(\w+)\]`, string(snapshot))
		call := map[page.ActionType]struct {
			tool string
			with arguments
		}{
			page.ActionNavigate: {"browser_navigate", arguments{"url": next.text}},
			page.ActionTypeText: {"browser_type", arguments{"target": ref, "text": next.text}},
			page.ActionClick:    {"browser_click", arguments{"target": ref}},
			page.ActionWait:     {"browser_wait_for", arguments{"text": next.text}},
			page.ActionBack:     {"browser_navigate_back", arguments{}},
		}[next.does]
		reply, err := s.call(call.tool, call.with)
		if file := firstGroup(`\[Snapshot\]\((.+)\)`, reply); file != "" {
			snapshot, err = os.ReadFile(filepath.Join(dir, file))
			s.linkedBytes += len(snapshot)
		}
		return reply, err
	}}, err
}
