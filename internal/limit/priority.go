package limit

import "context"

// Priority says who goes first. It travels in a context, so that the same code serves all of them.
type Priority int

// The priorities, highest first.
const (
	// Foreground is a caller's request. It waits only so long, and then fails with busy.
	Foreground Priority = iota
	// Background is a crawl. It waits for as long as it takes, and never makes a request busy.
	Background
	// Idle runs only on what the others leave free.
	Idle

	priorities = iota
)

type priorityKey struct{}

// WithPriority marks the work of ctx. Unmarked work is Foreground.
func WithPriority(ctx context.Context, priority Priority) context.Context {
	return context.WithValue(ctx, priorityKey{}, priority)
}

// PriorityOf returns the priority of the work of ctx.
func PriorityOf(ctx context.Context) Priority {
	priority, _ := ctx.Value(priorityKey{}).(Priority)
	return priority
}
