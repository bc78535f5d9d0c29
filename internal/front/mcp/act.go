package mcp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"semantic-browser/internal/page"
	"semantic-browser/internal/read/diff"
	"semantic-browser/internal/service"
	"semantic-browser/internal/surface"
)

// shownControls that match a search fit in about 2,000 tokens.
const shownControls = 200

var actTool = mcp.Tool{
	Name:  "act",
	Title: "Act on a page",
	Description: "Opens a url in a tab, or goes on in a tabId, and runs actions as a person would. Returns a digest of each new page, " +
		"whose controls begin with their ref, and otherwise what changed. To read or quote the page, call read with the tabId.",
	Annotations: &mcp.ToolAnnotations{DestructiveHint: new(true), OpenWorldHint: new(true)},
}

// credentialArgs go to the url's site only.
type credentialArgs struct {
	Cookies []page.Cookie     `json:"cookies,omitempty" jsonschema:"For the url's site."`
	Headers map[string]string `json:"headers,omitempty" jsonschema:"For the url's site."`
}

func (c credentialArgs) visit(url string) (page.Visit, error) {
	if url == "" && len(c.Cookies)+len(c.Headers) > 0 {
		return page.Visit{}, page.Errorf(page.CodeInvalidRequest, "cookies and headers go with a url; leave them out")
	}
	return page.Visit{URL: url, Cookies: c.Cookies, Headers: c.Headers}, nil
}

type actArgs struct {
	URL     string        `json:"url,omitempty"`
	TabID   string        `json:"tabId,omitempty"`
	Actions []page.Action `json:"actions,omitempty" jsonschema:"A target is one of ref, role with name, testId and selector. type replaces a field's text, select takes an option's label, press a key such as Enter, wait a target or text. Mark passwords secret."`
	Find    string        `json:"find,omitempty" jsonschema:"List the controls whose line has this text, in place of the digest."`
	Close   bool          `json:"close,omitempty" jsonschema:"Close the tab afterwards."`
	credentialArgs
}

func (t tools) act(ctx context.Context, args actArgs, r *reply) error {
	if err := exactlyOne("url and tabId", args.URL, args.TabID); err != nil {
		return err
	}
	visit, err := args.visit(args.URL)
	var tab service.TabReply
	switch {
	case err != nil:
	case args.URL != "":
		visit.Actions = args.Actions
		tab, err = t.service.OpenTab(ctx, service.TabRequest{Visit: visit})
		r.fact("tabId", tab.TabID)
	case args.Close && len(args.Actions) == 0 && args.Find == "":
		return t.closeTab(ctx, args.TabID, r)
	default:
		tab, err = t.service.Act(ctx, args.TabID, service.ActRequest{Actions: args.Actions})
	}
	if err != nil {
		return err
	}
	describeTab(tab, args, r)
	if args.Close {
		return t.closeTab(ctx, tab.TabID, r)
	}
	return nil
}

func (t tools) closeTab(ctx context.Context, id string, r *reply) error {
	r.fact("tab", "closed")
	return t.service.CloseTab(ctx, id)
}

func describeTab(tab service.TabReply, args actArgs, r *reply) {
	isNew := tab.Changes == nil || tab.Changes.Navigated
	if isNew {
		r.fact("status", tab.Status)
		r.field("url", tab.URL)
		r.field("title", tab.Title)
	}
	r.diagnostics(tab.Diagnostics)
	if tab.Changes != nil {
		describeChanges(*tab.Changes, r)
	}
	switch {
	case args.Find != "":
		listMatches(tab.Controls, args.Find, r)
	case isNew || len(args.Actions) == 0:
		r.text(tab.Digest.Text)
	}
}

func describeChanges(changes diff.ScreenChanges, r *reply) {
	controls := changes.Controls
	switch {
	case changes.Omitted > 0:
		r.fact("changes", "not all are shown; use read or find")
	case !changes.Navigated && len(changes.Added)+len(changes.Removed)+len(controls.Added)+len(controls.Removed)+len(controls.Changed) == 0:
		r.fact("changes", "none")
	}
	r.lines("appeared", changes.Added)
	if !changes.Navigated {
		r.lines("went", changes.Removed)
	}
	r.lines("new controls", controlLines(controls.Added))
	r.lines("changed controls", controlLines(controls.Changed))
	var refs []string
	for _, control := range controls.Removed {
		refs = append(refs, control.Ref)
	}
	r.field("controls that went", strings.Join(refs, " "))
}

func controlLines(controls []page.Control) (lines []string) {
	for _, control := range controls {
		lines = append(lines, surface.ControlLine(control))
	}
	return lines
}

func listMatches(controls []page.Control, wanted string, r *reply) {
	wanted = strings.ToLower(strings.TrimSpace(wanted))
	found := slices.DeleteFunc(slices.Clone(controls), func(control page.Control) bool {
		return !strings.Contains(strings.ToLower(control.Name+"\n"+surface.ControlLine(control)), wanted)
	})
	r.fact("found", fmt.Sprintf("%d of %d controls", len(found), len(controls)))
	if len(found) > shownControls {
		r.fact("shown", shownControls)
	}
	r.lines("controls", controlLines(found[:min(len(found), shownControls)]))
}

// describeFailure fences the candidates, whose names are the page's.
func describeFailure(failure page.ActionFailure, r *reply) {
	r.fact("cause", failure.Cause)
	r.fact("tabId", failure.TabID)
	r.diagnostics(failure.Diagnostics)
	if failure.CoveredBy != nil {
		r.field("covered by", surface.ControlLine(*failure.CoveredBy))
	}
	r.lines("candidates", controlLines(failure.Candidates))
	r.lines("options", failure.Options)
}
