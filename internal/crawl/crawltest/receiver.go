package crawltest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Secret signs the messages to a Receiver.
const Secret = "whsec_aGFyYm91ci1saWdodHMtYXQtZHVzay0xOTA4"

// Receiver is a webhook. It fails the test at a message that the Standard Webhooks library does not verify.
type Receiver struct {
	URL string

	t        testing.TB
	mu       sync.Mutex
	answer   func(Message) int
	attempts []Message
}

// Message is one attempt at a delivery, and the status that it got.
type Message struct {
	Type string `json:"type"`
	Data struct {
		ID, URL, Reason string
		Changes         struct {
			Fields  []struct{ Field, From, To string }
			Changed []struct{ Edits []struct{ From, To string } }
		}
		Diagnostics []string
	} `json:"data"`

	ID     string      `json:"-"`
	Header http.Header `json:"-"`
	Status int         `json:"-"`
}

// NewReceiver takes every message until the test ends.
func NewReceiver(t testing.TB) *Receiver {
	r := &Receiver{t: t}
	r.Answer(http.StatusNoContent)
	server := httptest.NewServer(http.HandlerFunc(r.serve))
	t.Cleanup(server.Close)
	r.URL = server.URL
	return r
}

func (r *Receiver) serve(w http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return // The sender was killed.
	}
	verifier, _ := webhooks.NewWebhook(Secret)
	assert.NoError(r.t, verifier.Verify(body, request.Header))
	message := Message{ID: request.Header.Get(webhooks.HeaderWebhookID), Header: request.Header}
	assert.NoError(r.t, json.Unmarshal(body, &message))
	r.mu.Lock()
	defer r.mu.Unlock()
	message.Status = r.answer(message)
	r.attempts = append(r.attempts, message)
	w.WriteHeader(message.Status)
}

// Answer gives every later message a status.
func (r *Receiver) Answer(status int) { r.AnswerBy(func(Message) int { return status }) }

// AnswerBy gives each later message the status that a function chooses.
func (r *Receiver) AnswerBy(answer func(Message) int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.answer = answer
}

// Attempts returns the messages so far, taken or not.
func (r *Receiver) Attempts() []Message {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.attempts)
}

// Await returns the messages that were taken, once a crawl's end is among them, and forgets all attempts.
func (r *Receiver) Await(crawlID string) []Message {
	const hangTimeout, poll = 3 * time.Minute, 20 * time.Millisecond
	var taken []Message
	require.Eventually(r.t, func() bool {
		taken = slices.DeleteFunc(r.Attempts(), func(m Message) bool { return m.Status >= http.StatusMultipleChoices })
		return slices.ContainsFunc(taken, func(m Message) bool { return m.Data.ID == crawlID })
	}, hangTimeout, poll)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.attempts = nil
	return taken
}
