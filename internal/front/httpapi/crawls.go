package httpapi

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"semantic-browser/internal/crawl"
	"semantic-browser/internal/crawl/runevent"
	"semantic-browser/internal/front/httpapi/route"
	"semantic-browser/internal/index"
	"semantic-browser/internal/service"
)

func (s *server) StartCrawl(w http.ResponseWriter, r *http.Request) {
	callWithStatus(s, w, r, http.StatusAccepted, func(ctx context.Context, request crawl.Request) (crawl.Crawl, error) {
		started, err := s.Crawls.Start(ctx, request)
		if err == nil {
			w.Header().Set("Location", "/v1/crawls/"+started.ID)
		}
		return started, err
	})
}

func (s *server) RepeatCrawl(w http.ResponseWriter, r *http.Request, id route.ID) {
	started, err := s.Crawls.Repeat(r.Context(), id)
	if err == nil {
		w.Header().Set("Location", "/v1/crawls/"+started.ID)
	}
	exchange{w, r, http.StatusAccepted}.json(started, err)
}

func (s *server) PruneCrawl(w http.ResponseWriter, r *http.Request, id route.ID) {
	reply(w, r).json(s.Crawls.Prune(r.Context(), id))
}

func (s *server) MapSite(w http.ResponseWriter, r *http.Request) { call(s, w, r, s.Crawls.Map) }

func (s *server) ListSchedules(w http.ResponseWriter, r *http.Request, params route.ListSchedulesParams) {
	reply(w, r).json(s.Crawls.Schedules(r.Context(), cmp.Or(valueOf(params.Limit), index.DefaultLimit), valueOf(params.Offset)))
}

func (s *server) DeleteSchedule(w http.ResponseWriter, r *http.Request, id route.ID) {
	reply(w, r).empty(s.Crawls.DeleteSchedule(r.Context(), id))
}

func (s *server) ListCrawls(w http.ResponseWriter, r *http.Request, params route.ListCrawlsParams) {
	reply(w, r).json(s.Crawls.List(r.Context(), cmp.Or(valueOf(params.Limit), index.DefaultLimit), valueOf(params.Offset)))
}

func (s *server) GetCrawl(w http.ResponseWriter, r *http.Request, id route.ID) {
	reply(w, r).json(s.Crawls.Get(r.Context(), id))
}

func (s *server) CancelCrawl(w http.ResponseWriter, r *http.Request, id route.ID) {
	reply(w, r).json(s.Crawls.Cancel(r.Context(), id))
}

func (s *server) ListCrawlPages(w http.ResponseWriter, r *http.Request, id route.ID, params route.ListCrawlPagesParams) {
	reply(w, r).json(s.Crawls.Pages(r.Context(), id, crawl.PageFilter{
		State: crawl.State(valueOf(params.State)), Limit: valueOf(params.Limit), Offset: valueOf(params.Offset),
	}))
}

// ExportCrawl streams its list, which may have a million items. One that fails part of the way is left unclosed.
func (s *server) ExportCrawl(w http.ResponseWriter, r *http.Request, id route.ID) {
	if _, err := s.Crawls.Get(r.Context(), id); err != nil {
		fail(w, r, err)
		return
	}
	reply(w, r).attachment(service.File{Name: id + "-pages.json", ContentType: "application/json", Data: []byte(`{"items":[`)}, nil)
	total, separator := 0, ""
	err := s.Crawls.EachPage(r.Context(), id, func(result crawl.Page) error {
		text, err := encode(result)
		if err == nil {
			_, err = fmt.Fprintf(w, "%s%s", separator, text)
		}
		total, separator = total+1, ","
		return err
	})
	if err != nil {
		noteError(r.Context(), err)
		return
	}
	_, _ = fmt.Fprintf(w, `],"total":%d}`+"\n", total) // a caller that has gone cannot be told
}

// ExportCrawlMarkdown breaks the connection if it fails part of the way, since lines that end early would look whole.
func (s *server) ExportCrawlMarkdown(w http.ResponseWriter, r *http.Request, id route.ID) {
	if _, err := s.Crawls.Get(r.Context(), id); err != nil {
		fail(w, r, err)
		return
	}
	reply(w, r).attachment(service.File{Name: id + "-markdown.jsonl", ContentType: "application/x-ndjson"}, nil)
	err := s.Crawls.EachDocument(r.Context(), id, func(document crawl.Document) error {
		line, err := encode(document)
		if err == nil {
			_, err = w.Write(line)
		}
		return err
	})
	if err != nil {
		noteError(r.Context(), err)
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now()) // fails only if it is broken already
	}
}

func (s *server) GetCrawlView(w http.ResponseWriter, r *http.Request, id route.ID) {
	reply(w, r).json(s.Crawls.View(r.Context(), id))
}

type resolution struct {
	Decision runevent.Decision `json:"decision"`
}

func (s *server) ResolveCrawlAction(w http.ResponseWriter, r *http.Request, id route.ID, actionID string) {
	call(s, w, r, func(ctx context.Context, request resolution) (crawl.Crawl, error) {
		return s.Crawls.Resolve(ctx, id, actionID, request.Decision)
	})
}

func (s *server) StreamCrawlEvents(w http.ResponseWriter, r *http.Request, id route.ID, params route.StreamCrawlEventsParams) {
	// A caller may echo the stream's id, which is the sequence, or the event's own.
	after, err := strconv.ParseInt(strings.TrimPrefix(cmp.Or(valueOf(params.LastEventID), "0"), id+":"), 10, 64)
	if err != nil {
		fail(w, r, invalid("Last-Event-ID must be the id of one of this crawl's events"))
		return
	}
	if _, err := s.Crawls.Get(r.Context(), id); err != nil {
		fail(w, r, err)
		return
	}
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(s.Closing, cancel)()

	events := openEvents(w)
	defer events.close()
	for event, err := range s.Crawls.Events(ctx, id, after) {
		if err != nil {
			noteError(ctx, err) // the caller resumes from the last event that it got
			return
		}
		events.send("id: "+strconv.FormatInt(event.Sequence, 10), event)
	}
}
