package mcp

import (
	"context"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"semantic-browser/internal/read/support"
	"semantic-browser/internal/service"
)

var checkSupportTool = mcp.Tool{
	Name:  "check_support",
	Title: "Check an answer against its sources",
	Description: "Judges each sentence of an answer, or each statement, by its sources: supported, contradicted or unsupported, with the evidence. " +
		"It takes paraphrases, in English. A verdict is a model's opinion; only check_quotes proves.",
	Annotations: readsTheWeb(),
}

type checkSupportArgs struct {
	Answer     string   `json:"answer,omitempty" jsonschema:"Markdown. A sentence that links a source is checked against that one."`
	Statements []string `json:"statements,omitempty" jsonschema:"In place of answer."`
	Sources    []string `json:"sources,omitempty" jsonschema:"Each a snapshotId or a URL. Default: the answer's links."`
}

func (t tools) checkSupport(ctx context.Context, args checkSupportArgs, r *reply) error {
	request := service.SupportRequest{Answer: args.Answer, Statements: args.Statements}
	for _, name := range args.Sources {
		ref := service.SourceRef{SnapshotID: name}
		if strings.HasPrefix(name, "urn:") {
			ref = service.SourceRef{PageID: service.PageIDOf(name)}
		} else if strings.Contains(name, "://") {
			ref = service.SourceRef{URL: name}
		}
		request.Sources = append(request.Sources, ref)
	}
	checked, err := t.service.Support(ctx, request)
	if err != nil {
		return err
	}
	r.diagnostics(checked.Diagnostics)
	for i, result := range checked.Results {
		name := fmt.Sprintf("statement %d", i+1)
		if result.Verdict == support.Unchecked {
			r.fact(name, fmt.Sprintf("unchecked (%s)", result.Reason))
		} else {
			r.fact(name, fmt.Sprintf("%s (confidence %.2f)", result.Verdict, result.Confidence))
		}
		r.gap()
		r.field(name, result.Statement)
		r.field("not borne out", strings.Join(result.Missing, "; "))
		for j, quote := range result.Quotes {
			r.fact(fmt.Sprintf("%s, quote %d", name, j+1), verdictOf(quote.Result))
		}
		for _, evidence := range result.Evidence {
			r.field("evidence", cellBorders.Replace(evidence.Text))
			r.field("snapshotId", evidence.SnapshotID)
			r.link(evidence.URL)
		}
	}
	return nil
}
