package crawl

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"semantic-browser/internal/page"
	"semantic-browser/internal/read/diff"
	"semantic-browser/internal/service"
	"semantic-browser/internal/store"
)

const (
	// deliveryTimeout is the least that the Standard Webhooks spec recommends.
	deliveryTimeout = 15 * time.Second
	// maxChangesBytes keeps a message under the 100 KB that Express takes by default.
	maxChangesBytes = 90_000
	// maxAnswerBytes is worth reading to keep the connection.
	maxAnswerBytes = 4 << 10

	secretPrefix = "whsec_"
)

var errReceiverGone = page.Errorf(page.CodeTargetUnreachable, "the receiver answered 410 Gone, so it wants no more")

func (w Webhook) check(types []string) error {
	if w.URL == "" && w.Secret == "" && len(w.Headers)+len(w.Events) == 0 {
		return nil
	}
	if err := CheckURL(w.URL); err != nil {
		return invalid("webhook.url is %.200q: %s", withoutUser(w.URL), err)
	}
	if err := (page.Visit{URL: w.URL, Headers: w.Headers}).Validate(page.RenderNever); err != nil {
		return invalid("webhook.headers: %s", err)
	}
	for i, event := range w.Events {
		if !slices.Contains(types, event) {
			return invalid("webhook.events[%d] is %.40q; give one of %s", i, event, strings.Join(types, ", "))
		}
	}
	if _, isRaw := w.signer(); isRaw && strings.HasPrefix(w.Secret, secretPrefix) {
		return invalid("webhook.secret must have base64 after %s; `openssl rand -base64 32` makes some", secretPrefix)
	}
	return nil
}

// signer is nil without a secret. One that is not base64 is its own key.
func (w Webhook) signer() (signer *webhooks.Webhook, isRaw bool) {
	signer, err := webhooks.NewWebhook(w.Secret)
	if err != nil && w.Secret != "" {
		signer, _ = webhooks.NewWebhookRaw([]byte(w.Secret)) // It fails only without a secret.
		return signer, true
	}
	return signer, false
}

func (w Webhook) advice() (diagnostics page.Diagnostics) {
	if _, isRaw := w.signer(); isRaw {
		diagnostics.Add("webhook_secret_raw", "the secret is not base64, so its own bytes are the key; "+
			"give a Standard Webhooks library their base64")
	}
	return diagnostics
}

// checkReceiver refuses at once an address that the guard would refuse at each delivery.
func (m *Manager) checkReceiver(ctx context.Context, address string) error {
	if address == "" {
		return nil
	}
	if err := m.guard.Check(ctx, address); page.CodeOf(err) == page.CodeDestinationRefused {
		refusal := *page.Public(err)
		refusal.Message = fmt.Sprintf("webhook.url is %.200q, and %s", address, refusal.Message)
		return &refusal
	}
	return nil
}

// send makes one attempt. It follows no redirect, as the spec says.
func (m *Manager) send(ctx context.Context, request *Request, n *notice) error {
	body, header, err := m.message(ctx, request, n)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, deliveryTimeout)
	defer cancel()
	address, err := page.ParseURL(request.Webhook.URL)
	if err != nil {
		return err
	}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, address.String(), bytes.NewReader(body))
	if err != nil {
		return err
	}
	post.Header.Set("User-Agent", product)
	post.Header.Set("Content-Type", "application/json")
	for name, value := range request.Webhook.Headers {
		post.Header.Set(name, value)
	}
	maps.Copy(post.Header, header)
	answer, err := m.guard.Transport().RoundTrip(post)
	if err != nil {
		return explainUnsent(err)
	}
	defer answer.Body.Close()
	_, _ = io.CopyN(io.Discard, answer.Body, maxAnswerBytes) // The status is all that counts.
	switch status := answer.StatusCode; {
	case status == http.StatusGone:
		return errReceiverGone
	case status >= http.StatusMultipleChoices:
		return page.Errorf(page.CodeTargetUnreachable, "the receiver answered %d %s", status, http.StatusText(status))
	}
	return nil
}

func explainUnsent(err error) error {
	switch {
	case page.CodeOf(err) != page.CodeInternal:
		return err
	case errors.Is(err, context.DeadlineExceeded):
		return page.Errorf(page.CodeTimeout, "the receiver did not answer within %s", deliveryTimeout)
	}
	return page.Errorf(page.CodeTargetUnreachable, "the connection to the receiver failed: %.200s", err)
}

// message returns a notice's body, and the headers that sign it, by the Standard Webhooks spec.
func (m *Manager) message(ctx context.Context, request *Request, n *notice) (body []byte, header http.Header, err error) {
	if request.isScrape() {
		return m.scrapeMessage(ctx, request, n)
	}
	var data any = n.Crawl
	if n.Page != nil {
		if data, err = m.describePage(ctx, n); err != nil {
			return nil, nil, err
		}
	}
	body = []byte(encode(struct {
		Type      string    `json:"type"`
		Timestamp time.Time `json:"timestamp"`
		Data      any       `json:"data"`
	}{n.Type, n.At, data}))

	now, header := time.Now(), http.Header{}
	header.Set(webhooks.HeaderWebhookID, n.ID)
	header.Set(webhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	if signer, _ := request.Webhook.signer(); signer != nil {
		signature, err := signer.Sign(n.ID, now, body)
		if err != nil {
			return nil, nil, err
		}
		header.Set(webhooks.HeaderWebhookSignature, signature)
	}
	return body, header, nil
}

type pageMessage struct {
	*pageNotice
	Changes     *service.Changes `json:"changes,omitempty"`
	Diagnostics page.Diagnostics `json:"diagnostics,omitempty"`
}

// describePage adds what changed, or says why it cannot.
func (m *Manager) describePage(ctx context.Context, n *notice) (pageMessage, error) {
	const code = "changes_omitted"
	message := pageMessage{pageNotice: n.Page}
	if n.Type != pageChanged {
		return message, nil
	}
	ctx, done := m.memory.Track(ctx)
	defer done()
	changes, err := m.service.Changes(ctx, n.Page.PageID, n.Page.PreviousSnapshotID, n.Page.SnapshotID)
	if page.CodeOf(err) == page.CodeNotFound || errors.Is(err, store.ErrDamaged) {
		message.Diagnostics.Add(code, "one of the two snapshots can no longer be read")
		return message, nil
	} else if err != nil {
		return pageMessage{}, err
	}
	message.Changes = &changes
	if len(encode(changes)) > maxChangesBytes {
		message.Diagnostics.Add(code, "there are too many for a message; GET /v1/pages/%s/changes?from=%s&to=%s has all",
			n.Page.PageID, changes.From, changes.To)
		changes.Added, changes.Removed, changes.Changed = []page.Block{}, []page.Block{}, []diff.Change{}
	}
	if len(encode(changes)) > maxChangesBytes { // Not even its fields fit.
		message.Changes = nil
	}
	return message, nil
}
