package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"semantic-browser/internal/analyze/metadata"
	"semantic-browser/internal/page"
	"semantic-browser/internal/read/answer"
	"semantic-browser/internal/read/cite"
	"semantic-browser/internal/read/support"
)

const (
	// maxStatements take about a minute of two cores.
	maxStatements = 100
	// maxStatementChars leaves half of what the model reads to the evidence.
	maxStatementChars = 1000
	// maxAnswerChars is several pages, with their links and code.
	maxAnswerChars = 50_000
	// supportTime ends a check before a gateway gives up on it.
	supportTime = 2 * time.Minute
)

// SupportRequest has exactly one of Statements and Answer. An answer with no Sources is checked against its links.
type SupportRequest struct {
	Statements []string `json:"statements,omitempty"`
	// Answer is Markdown.
	Answer  string      `json:"answer,omitempty"`
	Sources []SourceRef `json:"sources,omitempty"`
	// Render and MaxAgeMs are as in a ReadRequest, for sources that are given by their URL.
	Render   page.Render `json:"render,omitempty"`
	MaxAgeMs int64       `json:"maxAgeMs,omitempty"`
}

// SupportReply has a result for each statement, and an entry for each source.
type SupportReply struct {
	Results     []Judgement      `json:"results"`
	Sources     []SourceState    `json:"sources"`
	Diagnostics page.Diagnostics `json:"diagnostics"`
}

// Judgement is a model's opinion of one statement.
type Judgement struct {
	Statement string `json:"statement"`
	// JudgedAs is the statement with the subject that the answer gave it elsewhere.
	JudgedAs string `json:"judgedAs,omitempty"`
	// Span is the statement's place in the answer.
	Span       page.Span       `json:"span,omitzero"`
	Verdict    support.Verdict `json:"verdict"`
	Confidence float64         `json:"confidence"`
	Evidence   []Evidence      `json:"evidence"`
	// Missing lists the numbers, dates, names and quotes that the evidence does not bear out.
	Missing []string     `json:"missing,omitempty"`
	Quotes  []QuoteCheck `json:"quotes,omitempty"`
	// Reason says why a statement is unchecked.
	Reason string `json:"reason,omitempty"`
}

// Evidence is a sentence or a table row of a source.
type Evidence struct {
	SnapshotID string `json:"snapshotId"`
	cite.Occurrence
}

// QuoteCheck is the exact check of a quote within a statement, against the source that comes nearest.
type QuoteCheck struct {
	Quote      string `json:"quote"`
	SnapshotID string `json:"snapshotId"`
	cite.Result
}

// Support judges statements by their sources.
func (s *Service) Support(ctx context.Context, request SupportRequest) (SupportReply, error) {
	statements, err := statementsOf(request)
	if err != nil {
		return SupportReply{}, err
	}
	refs, err := sourcesOf(request, statements)
	if err != nil {
		return SupportReply{}, err
	}
	timed, cancel := context.WithTimeout(ctx, supportTime)
	defer cancel()
	check := supportCheck{Service: s, diagnostics: page.Diagnostics{}}
	if err := check.load(timed, refs, request); err != nil {
		return SupportReply{}, err
	}
	check.loadModels(timed)

	reply := SupportReply{Results: make([]Judgement, len(statements))}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, statement := range statements {
		sources := check.citedBy(statement)
		group.Go(func() error {
			err := page.Recovering(func() (err error) {
				reply.Results[i], err = check.judge(timed, statement, sources)
				return err
			})
			if errors.Is(err, context.DeadlineExceeded) {
				reply.Results[i].Reason, err = reasonTime, nil
			}
			return err
		})
	}
	if err := group.Wait(); err != nil || ctx.Err() != nil {
		return SupportReply{}, cmp.Or(ctx.Err(), err)
	}
	for _, source := range check.sources {
		reply.Sources = append(reply.Sources, source.SourceState)
		if source.reading != nil {
			s.keepGrown(source.reading)
		}
	}
	reply.Diagnostics = check.explain(reply.Results)
	return reply, nil
}

func statementsOf(request SupportRequest) (statements []answer.Statement, _ error) {
	if countGiven(len(request.Statements) > 0, strings.TrimSpace(request.Answer) != "") != 1 {
		return nil, invalid("give exactly one of statements and answer")
	}
	if size := utf8.RuneCountInString(request.Answer); size > maxAnswerChars {
		return nil, invalid("answer has %d characters; the limit is %d, so check it in parts", size, maxAnswerChars)
	}
	statements = answer.Split(request.Answer)
	for i, text := range request.Statements {
		if size := utf8.RuneCountInString(text); strings.TrimSpace(text) == "" || size > maxStatementChars {
			return nil, invalid("statements[%d] is blank or has over %d characters; give one sentence", i, maxStatementChars)
		}
		statements = append(statements, answer.Statement{Text: text})
	}
	if len(statements) > maxStatements {
		return nil, invalid("there are %d statements; the limit is %d, so check them in parts", len(statements), maxStatements)
	}
	return statements, nil
}

// supportCheck is the state of one request.
type supportCheck struct {
	*Service
	sources     []*source
	checker     support.Checker
	judgeFault  string
	diagnostics page.Diagnostics
}

func (c *supportCheck) loadModels(ctx context.Context) {
	judge, err := c.models.Judge(ctx)
	if err != nil {
		c.judgeFault = c.modelFault(ctx, err)
		return
	}
	c.checker.Judge = judge
	if c.checker.Embedder, err = c.models.CachedEmbedder(ctx); err != nil {
		c.checker.Embedder = nil
		c.diagnostics.Merge(c.withoutMeaning(ctx, err))
	}
}

// The reasons for the verdict Unchecked, which are also the codes of their diagnostics.
const (
	reasonModel    = page.DiagnosticModelMissing
	reasonLanguage = "language_unsupported"
	reasonSource   = "source_failed"
	reasonLength   = "statement_too_long"
	reasonTime     = "time_limit"
)

func (c *supportCheck) judge(ctx context.Context, statement answer.Statement, sources []*source) (j Judgement, err error) {
	j = Judgement{Statement: statement.Text, Span: statement.Span, Verdict: support.Unchecked, Evidence: []Evidence{}}
	loaded := slices.DeleteFunc(slices.Clone(sources), func(s *source) bool { return s.reading == nil })
	legible := slices.DeleteFunc(slices.Clone(loaded), func(s *source) bool { return s.evidence == nil })
	if utf8.RuneCountInString(statement.Text) > maxStatementChars {
		j.Reason = reasonLength
		return j, nil
	}
	release, err := c.cpu.Acquire(ctx, "support")
	if err != nil {
		return j, err
	}
	defer release()
	if j.Quotes, err = quotesIn(ctx, statement, loaded); err != nil {
		return j, err
	}
	switch {
	case len(loaded) == 0:
		j.Reason = reasonSource
	case c.checker.Judge == nil:
		j.Reason = reasonModel
	case len(legible) == 0 || !metadata.MayBeEnglish(statement.Text):
		j.Reason = reasonLanguage
	default:
		err = c.weigh(ctx, &j, statement.Subjects, legible)
	}
	return j, err
}

func (c *supportCheck) weigh(ctx context.Context, j *Judgement, subjects []string, sources []*source) error {
	texts := make([]*support.Source, len(sources))
	for i, source := range sources {
		texts[i] = source.evidence
	}
	whole := support.WithSubject(j.Statement, subjects, texts)
	if whole != j.Statement {
		j.JudgedAs = whole
	}
	finding, err := c.checker.Check(ctx, whole, texts)
	if err != nil {
		return err
	}
	for _, check := range j.Quotes {
		if !check.Verified {
			finding = finding.Lacking(check.Quote)
		}
	}
	j.Verdict, j.Confidence, j.Missing = finding.Verdict, finding.Confidence, finding.Missing
	for _, evidence := range finding.Evidence {
		from := sources[slices.Index(texts, evidence.Source)]
		j.Evidence = append(j.Evidence, Evidence{from.SnapshotID, from.quotable.Locate(ctx, evidence.Span)})
	}
	return nil
}

// nearness orders the matches of a quote.
var nearness = []cite.Match{cite.MatchAbsent, cite.MatchApproximate, cite.MatchNormalized, cite.MatchExact}

func quotesIn(ctx context.Context, statement answer.Statement, sources []*source) (checks []QuoteCheck, _ error) {
	quotes := answer.Quotes(statement.Text)
	if statement.IsQuote && len(quotes) == 0 {
		quotes = []string{strings.TrimRight(statement.Text, ".")}
	}
	if len(quotes) == 0 || len(sources) == 0 {
		return nil, nil
	}
	checks = make([]QuoteCheck, len(quotes))
	for _, source := range sources {
		results, err := source.quotable.Check(ctx, quotes)
		if err != nil {
			return nil, err
		}
		for i, result := range results {
			if slices.Index(nearness, result.Match) > slices.Index(nearness, checks[i].Match) {
				// One occurrence shows it. /v1/citations lists them all.
				shown := min(len(result.Occurrences), 1)
				result.Omitted, result.Occurrences = result.Omitted+len(result.Occurrences)-shown, result.Occurrences[:shown]
				checks[i] = QuoteCheck{quotes[i], source.SnapshotID, result}
			}
		}
	}
	return checks, nil
}

// explain adds a diagnostic for each reason that a statement went unchecked.
func (c *supportCheck) explain(results []Judgement) page.Diagnostics {
	counts := map[string]int{}
	for _, result := range results {
		counts[result.Reason]++
	}
	for _, cause := range [][2]string{
		{reasonModel, "the entailment model " + c.judgeFault},
		{reasonLanguage, "the model knows only English, and they or their sources are in another language"},
		{reasonSource, "none of their sources could be read"},
		{reasonLength, fmt.Sprintf("they have over %d characters", maxStatementChars)},
		{reasonTime, fmt.Sprintf("%s had passed; send them again, with the sources' snapshotIds", supportTime)},
	} {
		if count := counts[cause[0]]; count > 0 {
			c.diagnostics.Add(cause[0], "%d of the statements went unchecked: %s", count, cause[1])
		}
	}
	if len(results) == 0 {
		c.diagnostics.Add("no_statements", "the answer has only headings, questions, code or links")
	}
	return c.diagnostics
}
