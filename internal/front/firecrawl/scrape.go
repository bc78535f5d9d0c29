package firecrawl

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"time"

	"semantic-browser/internal/front/wire"
	"semantic-browser/internal/page"
	"semantic-browser/internal/service"
)

type scrapeRequest struct {
	URL string `json:"url"`
	scrapeOptions
}

type documentReply struct {
	Success bool     `json:"success"`
	Data    document `json:"data"`
}

func (s server) scrape(w http.ResponseWriter, r *http.Request) (any, error) {
	var request scrapeRequest
	if err := read(w, r, &request); err != nil {
		return nil, err
	}
	p, err := request.plan(withScheme(request.URL))
	if err != nil {
		return nil, err
	}
	scraped, err := inTime(r.Context(), p.timeout, func(ctx context.Context) (service.Scraped, error) {
		return s.Service.Scrape(ctx, p.request)
	})
	if err != nil {
		return nil, err
	}
	return documentReply{true, p.document(withoutPassword(request.URL), scraped)}, nil
}

// withoutPassword returns an address as the caller spelled it, unless it holds credentials.
func withoutPassword(address string) string {
	if parsed, err := page.ParseURL(withScheme(address)); err == nil && parsed.User == nil {
		return address
	}
	return page.PublicURL(address)
}

// inTime ends work at a caller's timeout, unless that is zero.
func inTime[T any](ctx context.Context, timeout time.Duration, work func(context.Context) (T, error)) (T, error) {
	if timeout == 0 {
		return work(ctx)
	}
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	result, err := work(limited)
	if err != nil && errors.Is(limited.Err(), context.DeadlineExceeded) {
		err = page.Errorf(page.CodeTimeout, "the timeout of %d ms ran out; raise it", timeout.Milliseconds()).Because(err)
	}
	return result, err
}

func (s server) parse(w http.ResponseWriter, r *http.Request) (any, error) {
	body, err := wire.ReadBody(w, r, page.MaxBytes+maxRequestBytes)
	if err != nil {
		return nil, err
	}
	file, err := uploadOf(r.Header.Get("Content-Type"), body)
	if err != nil {
		return nil, err
	}
	p, err := file.options.plan("")
	if err := within("options", cmp.Or(err, file.options.checkForFile(p))); err != nil {
		return nil, err
	}
	scraped, err := inTime(r.Context(), p.timeout, func(ctx context.Context) (service.Scraped, error) {
		return s.Service.ScrapeFile(ctx, file.name, file.contentType, file.data, p.request.ScrapeOptions)
	})
	if err != nil {
		return nil, err
	}
	return documentReply{true, p.document(file.name, scraped)}, nil
}

// checkForFile refuses what only a visit can do.
func (o scrapeOptions) checkForFile(p plan) error {
	const reason = "is for a page that is visited, and this is a file; leave it out"
	switch {
	case len(o.Actions) > 0:
		return invalid("actions", reason)
	case o.WaitFor > 0:
		return invalid("waitFor", reason)
	case len(o.Headers) > 0:
		return invalid("headers", reason)
	case p.request.Locale != "":
		return invalid("location", reason)
	case len(p.stills) > 0:
		return invalid("formats", "has screenshot, which "+reason)
	case p.request.Tracking != nil:
		return invalid("formats", "has changeTracking, which "+reason)
	}
	return nil
}

type upload struct {
	name, contentType string
	data              []byte
	options           scrapeOptions
}

func uploadOf(contentType string, body []byte) (file upload, _ error) {
	errForm := invalid("body", "is not a whole multipart form; send the fields file and options, as curl does with -F file=@FILE")
	_, parameters, _ := mime.ParseMediaType(contentType) // Without a boundary, the first part fails.
	for form := multipart.NewReader(bytes.NewReader(body), parameters["boundary"]); ; {
		part, err := form.NextPart()
		if err == io.EOF { //nolint:errorlint // A form that breaks off wraps it.
			break
		} else if err != nil {
			return file, errForm
		}
		data, err := io.ReadAll(part)
		switch name := part.FormName(); {
		case err != nil:
			return file, errForm
		case name == "file" && file.data == nil:
			file.name, file.contentType, file.data = part.FileName(), part.Header.Get("Content-Type"), data
		case name != "options":
			return file, invalid(name, "is a field too many; send one file, and perhaps options")
		case len(data) > maxRequestBytes:
			return file, invalid(name, "is over the limit of %d bytes", maxRequestBytes)
		default:
			if err := decode(data, &file.options); err != nil {
				return file, within(name, err)
			}
		}
	}
	if len(file.data) == 0 {
		return file, invalid("file", "is missing or empty")
	}
	return file, nil
}
