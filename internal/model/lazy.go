package model

import (
	"context"
	"errors"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"
)

// retryPause keeps a stream of requests from each reading a damaged model, or calling a server that is down.
const retryPause = time.Second

// lazy is a model that is loaded once, for all who are waiting.
type lazy[T any] struct {
	load   func(context.Context) (T, error)
	flight singleflight.Group

	mu       sync.Mutex
	value    T
	loaded   bool
	failure  error
	failedAt time.Time
}

func (l *lazy[T]) get(ctx context.Context) (value T, err error) {
	select {
	case <-ctx.Done():
		return value, ctx.Err()
	// The loading outlives a caller who leaves, since the next one needs it too.
	case result := <-l.flight.DoChan("", func() (any, error) { return l.ensure(context.WithoutCancel(ctx)) }):
		return result.Val.(T), result.Err
	}
}

func (l *lazy[T]) ensure(ctx context.Context) (T, error) {
	l.mu.Lock()
	value, loaded, err, failedAt := l.value, l.loaded, l.failure, l.failedAt
	l.mu.Unlock()
	if loaded {
		return value, nil
	}
	if err != nil && !errors.Is(err, ErrMissing) && time.Since(failedAt) < retryPause {
		return value, err
	}

	value, err = l.load(ctx)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.value, l.loaded, l.failure, l.failedAt = value, err == nil, err, time.Now()
	return value, err
}

// report records how the latest use of the model went. One that was replaced is loaded again.
func (l *lazy[T]) report(err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.failure = err
	if errors.Is(err, errReplaced) {
		l.loaded = false
	}
}

func (l *lazy[T]) state() (loaded bool, failure error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.loaded, l.failure
}
