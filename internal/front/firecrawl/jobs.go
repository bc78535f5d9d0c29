package firecrawl

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-json-experiment/json/jsontext"

	"semantic-browser/internal/crawl"
	"semantic-browser/internal/page"
	"semantic-browser/internal/tenant"
)

const statusCancelled = "cancelled" // Firecrawl's spelling.

var statusNames = map[crawl.Status]string{
	crawl.StatusRunning: "scraping", crawl.StatusCompleted: "completed", crawl.StatusFailed: "failed", crawl.StatusCanceled: statusCancelled,
}

type jobReply struct {
	Success bool   `json:"success"`
	Status  string `json:"status"`
	// Total leaves out the pages that failed or were skipped.
	Total       int              `json:"total"`
	Completed   int              `json:"completed"`
	CreditsUsed int              `json:"creditsUsed"`
	ExpiresAt   time.Time        `json:"expiresAt"`
	Next        *string          `json:"next"`
	Error       string           `json:"error,omitzero"`
	Warning     string           `json:"warning,omitzero"`
	Data        []jsontext.Value `json:"data"`
}

func (s server) status(_ http.ResponseWriter, r *http.Request) (any, error) {
	skip, badSkip := parameter(r, "skip")
	limit, badLimit := parameter(r, "limit")
	if err := cmp.Or(badSkip, badLimit); err != nil {
		return nil, err
	}
	job, err := s.Crawls.Results(r.Context(), chi.URLParam(r, "id"), int64(skip), limit)
	if err != nil {
		return nil, err
	}
	reply := jobReply{
		Success: true, Status: statusNames[job.Status], Total: job.Kept + job.Counts.Pending, Completed: job.Kept,
		ExpiresAt: job.ExpiresAt.Truncate(time.Second), Error: inTheirWords.Replace(job.Error), Warning: warningOf(diagnosticsOf(job.Job)),
	}
	for _, document := range job.Documents {
		reply.Data = append(reply.Data, document)
	}
	if job.Next > 0 {
		query := r.URL.Query()
		query.Set("skip", strconv.FormatInt(job.Next, 10))
		reply.Next = new(ownURL(r, r.URL.Path, query))
	}
	return reply, nil
}

func parameter(r *http.Request, name string) (int, error) {
	value, err := strconv.Atoi(cmp.Or(r.URL.Query().Get(name), "0"))
	if err != nil || value < 0 {
		return 0, invalid(name, "must be a whole number, 0 or more")
	}
	return value, nil
}

// diagnosticsOf adds what this API has no field for, or its SDKs show none.
func diagnosticsOf(job crawl.Job) page.Diagnostics {
	diagnostics := job.Diagnostics
	if job.Error != "" {
		diagnostics.Merge(page.Diagnostics{job.Error})
	} else if failed := job.Counts.Failed; failed > 0 {
		diagnostics.Add("pages_failed", "%d pages could not be read; the job's errors list them", failed)
	}
	if repeated := job.URLCount - job.Counts.Total; repeated > 0 {
		diagnostics.Add("urls_repeated", "%d of the urls spell another of them, and that page is read once", repeated)
	}
	return diagnostics
}

func (s server) cancel(_ http.ResponseWriter, r *http.Request) (any, error) {
	job, err := s.Crawls.Job(r.Context(), chi.URLParam(r, "id"))
	if err != nil {
		return nil, err
	}
	ended, err := s.Crawls.Cancel(r.Context(), job.ID)
	if err == nil && ended.Status != crawl.StatusCanceled {
		err = page.Errorf(codeConflict, "the job has already ended, as %s", statusNames[ended.Status])
	}
	return map[string]any{"success": true, "status": statusCancelled}, err
}

// maxErrors keeps the reply to a few megabytes.
const maxErrors = 10_000

type errorsReply struct {
	Success       bool        `json:"success"`
	Errors        []pageError `json:"errors"`
	RobotsBlocked []string    `json:"robotsBlocked"`
	Warning       string      `json:"warning,omitzero"`
}

type pageError struct {
	ID    string `json:"id"`
	URL   string `json:"url"`
	Code  string `json:"code"`
	Error string `json:"error"`
}

// passedOver are the reasons for which a crawl leaves a page out that the caller would not miss.
var passedOver = []string{"excluded", "redirect", "duplicate", "canceled"}

func (s server) errors(_ http.ResponseWriter, r *http.Request) (any, error) {
	job, err := s.Crawls.Job(r.Context(), chi.URLParam(r, "id"))
	if err != nil {
		return nil, err
	}
	reply := errorsReply{Success: true}
	err = s.Crawls.EachPage(r.Context(), job.ID, func(result crawl.Page) error {
		code, reason, _ := strings.Cut(result.Reason, ": ")
		isFile := code == string(page.CodeUnsupportedContent) && job.URLCount == 0 // Sites link to archives and videos everywhere.
		switch isSkipped := result.State == crawl.StateSkipped; {
		case result.State != crawl.StateFailed && (!isSkipped || isFile || slices.Contains(passedOver, code)):
		case len(reply.Errors)+len(reply.RobotsBlocked) == maxErrors:
			reply.Warning = fmt.Sprintf("errors_truncated: these are the first %d; /v1/crawls/%s/export has all", maxErrors, job.ID)
		case code == "robots":
			reply.RobotsBlocked = append(reply.RobotsBlocked, result.URL)
		default:
			reply.Errors = append(reply.Errors, pageError{result.PageID, result.URL, nameOf(page.Code(code)), inTheirWords.Replace(reason)})
		}
		return nil
	})
	return reply, err
}

type activeCrawl struct {
	ID     string `json:"id"`
	TeamID string `json:"teamId"`
	URL    string `json:"url"`
}

func (s server) active(_ http.ResponseWriter, r *http.Request) (any, error) {
	jobs, err := s.Crawls.RunningJobs(r.Context())
	var crawls []activeCrawl
	for _, job := range jobs {
		if job.URLCount == 0 {
			crawls = append(crawls, activeCrawl{ID: job.ID, TeamID: tenant.Of(r.Context()), URL: job.URL})
		}
	}
	return map[string]any{"success": true, "crawls": crawls}, err
}
