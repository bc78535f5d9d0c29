package crawl_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/crawl"
	"semantic-browser/internal/crawl/crawltest"
	"semantic-browser/internal/page"
)

const poll = 20 * time.Millisecond

func newWebhook(t *testing.T) (*crawltest.Receiver, crawl.Webhook) {
	receiver := crawltest.NewReceiver(t)
	return receiver, crawl.Webhook{URL: receiver.URL + "/hook", Secret: crawltest.Secret}
}

// told lists messages as their types and paths.
func (h *harness) told(messages []crawltest.Message) (lines []string) {
	for _, message := range messages {
		lines = append(lines, strings.TrimSpace(message.Type+" "+strings.TrimPrefix(message.Data.URL, h.URL)))
	}
	return lines
}

// awaitDeliveries spares the test the rests between attempts.
func (h *harness) awaitDeliveries(id string, until func(crawl.Deliveries) bool) (current crawl.Crawl) {
	require.Eventually(h.t, func() bool {
		var err error
		if current, err = h.manager.Get(h.t.Context(), id); err != nil || until(current.Deliveries) {
			return assert.NoError(h.t, err)
		}
		crawltest.Hasten(h.t, h.store, "webhook")
		return false
	}, hangTimeout, poll)
	return current
}

func nonePending(deliveries crawl.Deliveries) bool { return deliveries.Pending == 0 }

func TestAWebhookIsToldWhatChanged(t *testing.T) {
	h := crawled(t, "/a", "/b", "/c")
	receiver, webhook := newWebhook(t)
	webhook.Headers = map[string]string{"Authorization": "Bearer door"}
	h.Page("/", "/a", "/b", "/c", "/d")
	h.File("/a", strings.Replace(crawltest.Article("/a", ""), "twice", "once", 1))
	h.Handle("/b", nil)
	h.Page("/d")

	id := h.crawl(crawl.Request{Webhook: webhook, Prune: true}).ID
	messages := receiver.Await(id)

	require.Len(t, messages, 4)
	assert.ElementsMatch(t, []string{"page.changed /a", "page.added /d", "page.removed /b"}, h.told(messages[:3]))
	assert.Equal(t, "crawl.completed", messages[3].Type)
	for _, message := range messages {
		assert.Equal(t, "Bearer door", message.Header.Get("Authorization"))
		if message.Type == "page.changed" {
			require.Len(t, message.Data.Changes.Changed, 1)
			assert.Equal(t, []struct{ From, To string }{{"twice", "once"}}, message.Data.Changes.Changed[0].Edits)
		}
	}
	assert.Equal(t, crawl.Deliveries{Delivered: 4}, h.awaitDeliveries(id, nonePending).Deliveries)

	webhook.Events = []string{"crawl.completed"}
	h.Page("/a")
	assert.Equal(t, []string{"crawl.completed"}, h.told(receiver.Await(h.crawl(crawl.Request{Webhook: webhook}).ID)))
}

func TestChangesThatAreTooManyForAMessageAreLeftOut(t *testing.T) {
	h := crawled(t)
	receiver, webhook := newWebhook(t)
	h.File("/", crawltest.Article("home", "<p>"+strings.Join(crawltest.Numbered("The tide turned at buoy ", 1000), ".<p>")))

	changed := receiver.Await(h.crawl(crawl.Request{Webhook: webhook}).ID)[0].Data

	assert.True(t, page.Diagnostics(changed.Diagnostics).Has("changes_omitted"), changed.Diagnostics)
	assert.Equal(t, []struct{ Field, From, To string }{{"title", "/", "home"}}, changed.Changes.Fields)
}

func TestAFailedDeliveryIsShownAndTriedAgain(t *testing.T) {
	h := newHarness(t)
	h.Page("/")
	receiver, webhook := newWebhook(t)
	receiver.Answer(http.StatusFound)

	id := h.crawl(crawl.Request{Webhook: webhook}).ID
	failing := h.awaitDeliveries(id, func(d crawl.Deliveries) bool { return d.FailedAttempts > 0 })
	assert.Equal(t, page.Diagnostics{"webhook_failed: a message will be sent again: the receiver answered 302 Found"}, failing.Diagnostics)
	receiver.Answer(http.StatusOK)
	mended := h.awaitDeliveries(id, nonePending)

	assert.Equal(t, 2, mended.Deliveries.Delivered)
	assert.Contains(t, mended.Deliveries.LastError, "302")
	assert.Empty(t, mended.Diagnostics)
	refused, taken := receiver.Attempts()[0], receiver.Await(id)
	assert.Equal(t, []string{"page.added /", "crawl.completed"}, h.told(taken))
	assert.Equal(t, refused.ID, taken[0].ID, "a receiver can tell a repeat")
}

func TestAMessageThatAlwaysFailsLetsTheOthersPass(t *testing.T) {
	h := newHarness(t)
	h.Page("/")
	receiver, webhook := newWebhook(t)
	receiver.AnswerBy(func(m crawltest.Message) int {
		return map[string]int{"page.added": http.StatusInternalServerError, "crawl.completed": http.StatusOK}[m.Type]
	})
	id := h.crawl(crawl.Request{Webhook: webhook}).ID

	passed := h.awaitDeliveries(id, func(d crawl.Deliveries) bool { return d.Delivered > 0 })
	assert.Equal(t, 1, passed.Deliveries.Pending)

	receiver.Answer(http.StatusGone)
	given := h.awaitDeliveries(id, nonePending)
	assert.Equal(t, 1, given.Deliveries.Abandoned)
	assert.Contains(t, strings.Join(given.Diagnostics, ""), "given up")
}

func TestMessagesAreGivenUpWhenAttemptsHaveFailedForDays(t *testing.T) {
	h := newHarness(t)
	h.Page("/")
	receiver, webhook := newWebhook(t)
	receiver.Answer(http.StatusServiceUnavailable)
	id := h.crawl(crawl.Request{Webhook: webhook}).ID
	assert.Zero(t, h.awaitDeliveries(id, func(d crawl.Deliveries) bool { return d.FailedAttempts > 1 }).Deliveries.Abandoned)

	_, err := h.store.DB().ExecContext(t.Context(), `UPDATE crawls SET data = replace(data, '"failingSince":"2', '"failingSince":"1')`)
	require.NoError(t, err)
	given := h.awaitDeliveries(id, nonePending)

	assert.Equal(t, page.Diagnostics{"webhook_failed: 2 messages were given up: the receiver answered 503 Service Unavailable"}, given.Diagnostics)
	assert.Equal(t, 2, given.Deliveries.Abandoned)
	assert.Zero(t, given.Deliveries.NextAttemptAt)
}

func TestARefusedWebhookIsNamed(t *testing.T) {
	h := newHarness(t)
	_, err := h.manager.Start(t.Context(), crawl.Request{URL: h.URL, Webhook: crawl.Webhook{URL: "http://127.0.0.2:9/hook"}})
	assert.Equal(t, page.CodeDestinationRefused, page.CodeOf(err))
	assert.ErrorContains(t, err, `webhook.url is "http://127.0.0.2:9/hook"`)
}
