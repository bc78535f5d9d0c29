package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"semantic-browser/internal/app"
	"semantic-browser/internal/browse/document"
	"semantic-browser/internal/page"
	"semantic-browser/internal/read/markdown"
	"semantic-browser/internal/service"
	"semantic-browser/internal/text/charset"
)

type reader struct {
	request service.ReadRequest
	asJSON  bool
	mode    page.Mode
	actions string
}

func readCommand(settings *app.Settings) *cobra.Command {
	var r reader
	command := &cobra.Command{
		Use:   "read URL|FILE|-",
		Short: "Print a page's main content as Markdown",
		Long: "Print the main content of a page, a file or standard input as Markdown. It reads\n" + document.Names() + ".\n" +
			"It needs no server and keeps nothing. The host that you type may be private. Diagnostics go to standard error.\n\n" +
			"Exit codes: 0 read; 1 failed; 2 wrong usage; 3 read, but the site answered with an error status.",
		Example: "  semantic-browser read https://go.dev/doc/effective_go --query 'how to name getters'\n" +
			"  semantic-browser read paper.pdf --json --mode deep",
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error { return r.run(command.Context(), *settings, args[0]) },
	}
	flags := command.Flags()
	flags.BoolVar(&r.asJSON, "json", false, "print the reply of /v1/read, with its metadata and items, and the analysis")
	flags.StringVar((*string)(&r.mode), "mode", string(page.ModeStandard), "depth of that analysis: quick, standard or deep")
	flags.StringVar((*string)(&r.request.Render), "render", string(page.RenderAlways), "use the browser for a URL: always, never or auto")
	flags.StringVar(&r.actions, "actions", "", "`file` with a JSON list of actions to run first, or - for standard input")
	flags.StringVar(&r.request.Query, "query", "", "print only the passages that best answer this")
	flags.IntVar(&r.request.MaxChars, "max-chars", 0, "print at most so many `characters` (default all)")
	flags.BoolVar(&r.request.DropLinks, "drop-links", false, "keep only the text of links")
	flags.BoolVar(&r.request.DropImages, "drop-images", false, "leave pictures out")
	flags.BoolVar(&r.request.ListLinks, "list-links", false, "list the links after the text")
	flags.StringVar(&r.request.Scope, "scope", "main", "main for the main content, or page for all that a reader can see")
	flags.StringArrayVar(&r.request.Include, "include", nil, "print only what this CSS `selector` matches; may be repeated")
	flags.StringArrayVar(&r.request.Exclude, "exclude", nil, "leave out what this CSS `selector` matches; may be repeated")
	flags.BoolVar(&r.request.BlockIDs, "block-ids", false, "put each block's id before it")
	return command
}

func (r reader) run(ctx context.Context, settings app.Settings, source string) error {
	if err := checkRender(r.request.Render); err != nil {
		return err
	}
	switch {
	case !slices.Contains([]page.Mode{page.ModeQuick, page.ModeStandard, page.ModeDeep}, r.mode):
		return page.Errorf(page.CodeInvalidRequest, "--mode is %q; give quick, standard or deep", r.mode)
	case r.request.MaxChars == 0 && r.request.Query == "":
		r.request.MaxChars = math.MaxInt32
	}
	if r.actions != "" {
		if !isURL(source) {
			return page.Errorf(page.CodeInvalidRequest, "--actions needs a URL, and not a file")
		}
		if err := readActions(r.actions, &r.request.Actions); err != nil {
			return err
		}
	}
	if isURL(source) {
		if err := allowTyped(&settings, source); err != nil {
			return err
		}
		r.request.URL = source
	}
	return withScratchApp(ctx, settings, func(program *app.App) error {
		reply, err := r.read(ctx, program.Service, source)
		if err != nil {
			return withCandidates(err)
		}
		return r.print(ctx, program.Service, reply)
	})
}

func (r reader) read(ctx context.Context, from *service.Service, source string) (service.ReadReply, error) {
	if r.request.URL != "" {
		return from.Read(ctx, r.request)
	}
	data, err := readFile(source)
	if err != nil {
		return service.ReadReply{}, err
	}
	request := service.DocumentRequest{Data: data, ReadOptions: r.request.ReadOptions}
	if source != "-" {
		request.Name = strings.ToValidUTF8(filepath.Base(source), "_")
	}
	return from.ReadDocument(ctx, request)
}

func checkRender(render page.Render) error {
	if !slices.Contains([]page.Render{page.RenderAlways, page.RenderNever, page.RenderAuto}, render) {
		return page.Errorf(page.CodeInvalidRequest, "--render is %q; give always, never or auto", render)
	}
	return nil
}

func isURL(source string) bool { return strings.Contains(source, "://") }

// allowTyped lets the program reach the host of an address that its own user typed.
func allowTyped(settings *app.Settings, address string) error {
	parsed, err := page.ParseURL(address)
	if err == nil {
		settings.AllowHosts = append(settings.AllowHosts, parsed.Host)
	}
	return err
}

func readFile(name string) ([]byte, error) {
	file := os.Stdin
	if name != "-" {
		var err error
		if file, err = os.Open(name); err != nil {
			return nil, fmt.Errorf("%w (a URL must start with http:// or https://)", err)
		}
		defer file.Close()
	}
	data, err := io.ReadAll(io.LimitReader(file, page.MaxBytes+1))
	if err == nil && len(data) > page.MaxBytes {
		err = fmt.Errorf("%s is over the limit of %d bytes", name, page.MaxBytes)
	}
	return data, err
}

func (r reader) print(ctx context.Context, from *service.Service, reply service.ReadReply) (err error) {
	reply.NextCursor = "" // its snapshot ends with this process
	if r.asJSON {
		err = r.printJSON(ctx, from, reply)
	} else {
		err = r.printMarkdown(reply)
	}
	if err == nil && reply.Status >= http.StatusBadRequest {
		return exitError{fmt.Errorf("the site answered %d", reply.Status), exitSiteStatus}
	}
	return err
}

func (r reader) printMarkdown(reply service.ReadReply) error {
	if reply.Truncated && r.request.Query == "" {
		reply.Diagnostics.Add("truncated", "the page is longer than --max-chars")
	}
	if left := reply.LeftOut; left.Blocks > 0 {
		reply.Diagnostics.Add("left_out", "%s in %s; --scope page without selectors prints all",
			english.Plural(left.Chars, "character", ""), english.Plural(left.Blocks, "block", ""))
	}
	for _, diagnostic := range reply.Diagnostics {
		fmt.Fprintln(os.Stderr, diagnostic)
	}
	lines := []string{strings.TrimRight(reply.Markdown, "\n")}
	if len(reply.Links) > 0 {
		lines = append(lines, "", "---", "")
	}
	for _, link := range reply.Links {
		lines = append(lines, "- "+markdown.Link(link.Text, link.URL))
	}
	_, err := fmt.Println(strings.Join(lines, "\n"))
	return err
}

func (r reader) printJSON(ctx context.Context, from *service.Service, reply service.ReadReply) error {
	analysis, err := from.Analyze(ctx, service.AnalyzeRequest{SnapshotRef: &service.SnapshotRef{SnapshotID: reply.SnapshotID}, Mode: r.mode})
	if err != nil {
		return err
	}
	return printIndented(struct {
		service.ReadReply
		Analysis *page.Analysis `json:"analysis"`
	}{reply, analysis})
}

func printIndented(value any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// readText is readFile for text in any charset.
func readText(name string) (string, error) {
	data, err := readFile(name)
	if err != nil {
		return "", err
	}
	text, _ := charset.Decode(data, "text/plain")
	return text, nil
}
