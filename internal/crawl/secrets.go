package crawl

import (
	"context"
	"errors"

	"semantic-browser/internal/crawl/seal"
	"semantic-browser/internal/page"
)

var errSealed = page.Errorf(page.CodeInternal,
	"the crawl's secrets were stored under another key; set SB_SECRET_KEY back, or start the crawl anew")

// secrets are the parts of a request that are never shown, and are stored only when sealed.
type secrets struct {
	Headers        map[string]string `json:"headers,omitempty"`
	Cookies        []page.Cookie     `json:"cookies,omitempty"`
	WebhookSecret  string            `json:"webhookSecret,omitempty"`
	WebhookHeaders map[string]string `json:"webhookHeaders,omitempty"`
	Scrape         *Scrape           `json:"scrape,omitempty"`
}

// swapSecrets gives a request other secrets, and returns those that it had.
func (r *Request) swapSecrets(other secrets) secrets {
	own := secrets{r.Headers, r.Cookies, r.Webhook.Secret, r.Webhook.Headers, r.Scrape}
	r.Headers, r.Cookies, r.Webhook.Secret, r.Webhook.Headers = other.Headers, other.Cookies, other.WebhookSecret, other.WebhookHeaders
	r.Scrape = other.Scrape
	return own
}

// sealedRequest is a request as it is stored. Its Summary still has the URLs.
type sealedRequest struct {
	Summary
	Secrets []byte `json:"secrets,omitempty"`
}

func (s *sealedRequest) summary() Summary {
	summary := s.Summary
	summary.URLs = nil
	return summary
}

func (m *Manager) seal(ctx context.Context, request Request) (_ *sealedRequest, err error) {
	sealed := &sealedRequest{Summary: Summary{Request: request, URLCount: len(request.URLs), Credentials: request.hasCredentials()}}
	if plain := encode(sealed.swapSecrets(secrets{})); plain != encode(secrets{}) {
		sealed.Secrets, err = m.box.Seal(ctx, []byte(plain))
	}
	return sealed, err
}

// requestOf returns a crawl's whole request. It fails with not_found, or errSealed.
func (m *Manager) requestOf(ctx context.Context, id string) (Request, error) {
	data, err := m.store.CrawlRequest(ctx, id)
	if err != nil {
		return Request{}, err
	}
	sealed, err := decode[sealedRequest](data)
	if err != nil {
		return Request{}, err
	}
	if sealed.Secrets == nil {
		return sealed.Request, nil
	}
	plain, err := m.box.Open(ctx, sealed.Secrets)
	if errors.Is(err, seal.ErrWrongKey) {
		return Request{}, errSealed
	} else if err != nil {
		return Request{}, err
	}
	opened, err := decode[secrets](string(plain))
	if err != nil {
		return Request{}, err
	}
	sealed.swapSecrets(*opened)
	return sealed.Request, nil
}
