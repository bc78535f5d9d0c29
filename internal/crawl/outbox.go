package crawl

import (
	"context"
	"errors"
	"time"

	"go.uber.org/zap"

	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
)

const (
	// The rest after a failed delivery doubles from firstRest, which a receiver that restarts needs, to longestRest.
	firstRest, longestRest = 2 * time.Second, 30 * time.Minute
	// patience is how long a receiver may fail without a break. It spans a weekend.
	patience = 72 * time.Hour
	// failuresBeforePassing is how often a message may fail before the next ones are tried. The fault may be its own.
	failuresBeforePassing = 6
	// deliveriesPerJob lets other jobs have the worker now and then, and fits the job's time.
	deliveriesPerJob = 20

	codeWebhookFailed = "webhook_failed"
)

// outbox is the state of a crawl's stored notices. One job at a time sends them, in order,
// so a receiver that is down gets one attempt now and then, and not one for each page.
type outbox struct {
	// Last is the position of the newest notice.
	Last int64 `json:"last"`
	// Failures counts the attempts in a row that failed, from FailingSince.
	Failures     int       `json:"failures,omitempty"`
	FailingSince time.Time `json:"failingSince,omitzero"`
}

// deliveryJob sends a crawl's next notices. At is the crawl's NextAttemptAt.
type deliveryJob struct {
	Crawl string    `json:"crawl"`
	At    time.Time `json:"at"`
}

func (deliveryJob) Kind() string     { return "webhook" }
func (j deliveryJob) due() time.Time { return j.At }

// post stores the transaction's notices, and sees that a job will send them.
func (c *change) post() error {
	rows := make([]store.Notice, len(c.notices))
	for i, notice := range c.notices {
		c.Outbox.Last++
		rows[i] = store.Notice{Position: c.Outbox.Last, Data: encode(notice)}
	}
	if c.Deliveries.Pending += len(rows); c.Deliveries.Pending > 0 && c.Deliveries.NextAttemptAt.IsZero() {
		c.Deliveries.NextAttemptAt = time.Now().UTC().Add(c.Outbox.rest())
		c.jobs = append(c.jobs, deliveryJob{Crawl: c.ID, At: c.Deliveries.NextAttemptAt})
	}
	return c.tx.AddNotices(c.ctx, rows)
}

func (o outbox) rest() time.Duration {
	const maxDoublings = 20 // Far past longestRest, and far from an overflow.
	if o.Failures == 0 {
		return 0
	}
	return min(firstRest<<min(o.Failures-1, maxDoublings), longestRest)
}

// deliver sends notices until one fails. Those that it sent before a crash are sent again.
func (m *Manager) deliver(ctx context.Context, job deliveryJob) (time.Duration, error) {
	record, err := m.record(ctx, job.Crawl)
	if err != nil || !record.Deliveries.NextAttemptAt.Equal(job.At) {
		return 0, err
	}
	rows, err := m.store.Notices(ctx, job.Crawl, deliveriesPerJob)
	if err != nil {
		return 0, err
	}
	sent, failed, fault := m.sendAll(ctx, job.Crawl, rows)
	if ctx.Err() != nil {
		return 0, ctx.Err()
	}
	return 0, m.change(ctx, job.Crawl, func(c *change) error {
		if !c.Deliveries.NextAttemptAt.Equal(job.At) { // The job ran twice, and the other was first.
			return nil
		}
		c.Deliveries.NextAttemptAt = time.Time{}
		if err := c.noteDelivered(rows[:sent]); err != nil || fault == nil {
			return err
		}
		if page.CodeOf(fault) == page.CodeInternal {
			m.retryLogger.Error("a webhook's message could not be made", zap.String("crawl", c.ID), zap.Error(fault))
		}
		return c.noteUndelivered(rows[sent].Position, failed, fault)
	})
}

// sendAll returns how many notices it sent. With an error it returns the next one, if that could be read.
func (m *Manager) sendAll(ctx context.Context, id string, rows []store.Notice) (sent int, failed *notice, err error) {
	if len(rows) == 0 {
		return 0, nil, nil
	}
	request, err := m.requestOf(ctx, id)
	if err != nil {
		return 0, nil, err
	}
	for i, row := range rows {
		next, err := decode[notice](row.Data)
		if err == nil {
			err = m.send(ctx, &request, next)
		}
		if err != nil {
			return i, next, err
		}
	}
	return len(rows), nil, nil
}

func (c *change) noteDelivered(rows []store.Notice) error {
	if len(rows) == 0 {
		return nil
	}
	c.Outbox = outbox{Last: c.Outbox.Last}
	if c.Deliveries.Abandoned == 0 {
		c.dropDiagnostic(codeWebhookFailed)
	}
	delivered, err := c.takeNotices(rows[len(rows)-1].Position)
	c.Deliveries.Delivered += delivered
	return err
}

// noteUndelivered shows the failure on the crawl. It leaves the notice for the next attempt, unless all are given up.
func (c *change) noteUndelivered(position int64, failed *notice, fault error) error {
	if c.Outbox.Failures++; c.Outbox.Failures == 1 {
		c.Outbox.FailingSince = time.Now()
	}
	c.Deliveries.FailedAttempts++
	c.Deliveries.LastError = page.Public(fault).Message
	c.dropDiagnostic(codeWebhookFailed)
	if errors.Is(fault, errReceiverGone) || time.Since(c.Outbox.FailingSince) > patience {
		abandoned, err := c.takeNotices(c.Outbox.Last)
		c.Deliveries.Abandoned += abandoned
		c.Diagnostics.Add(codeWebhookFailed, "%d messages were given up: %s", c.Deliveries.Abandoned, c.Deliveries.LastError)
		return err
	}
	c.Diagnostics.Add(codeWebhookFailed, "a message will be sent again: %s", c.Deliveries.LastError)
	if c.Outbox.Failures < failuresBeforePassing || failed == nil {
		return nil
	}
	c.notices = append(c.notices, *failed)
	_, err := c.takeNotices(position)
	return err
}

// takeNotices takes the notices up to a position out of the outbox, and returns their number.
func (c *change) takeNotices(through int64) (int, error) {
	taken, err := c.tx.DeleteNotices(c.ctx, through)
	c.Deliveries.Pending -= taken
	return taken, err
}
