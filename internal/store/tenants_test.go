package store_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/page"
)

func (r rig) tenant(name string) rig {
	require.NoError(r.t, r.AddTenant(r.t.Context(), name))
	opened, err := r.OpenTenant(r.t.Context(), name)
	require.NoError(r.t, err)
	r.t.Cleanup(func() { assert.NoError(r.t, opened.Close()) })
	r.Store = opened
	return r
}

func TestTenantsKeepTheSameIDsApart(t *testing.T) {
	root := newRig(t)
	first, second := root.tenant("a"), root.tenant("a-2")
	first.save(visit("p", "s1", 0))
	second.save(visit("p", "s2", 0))
	assert.Equal(t, []string{"s1"}, first.history("p"))
	assert.Equal(t, []string{"s2"}, second.history("p"))
	_, err := root.Find(t.Context(), "p")
	assert.Equal(t, page.CodeNotFound, page.CodeOf(err))

	unlock, err := first.Lock(t.Context(), "index")
	require.NoError(t, err)
	unlockOther, err := second.Lock(t.Context(), "index")
	require.NoError(t, err)
	unlock()
	unlockOther()

	erased := first.find("s1")
	require.NoError(t, root.EraseTenant(t.Context(), "a", func() error { return nil }))
	_, err = root.tenant("a").Snapshot(t.Context(), erased)
	assert.Error(t, err, "its artifact is gone too")
	_, err = second.Snapshot(t.Context(), second.find("s2"))
	assert.NoError(t, err)
}

func TestATenantsNameCannotLeaveItsFolder(t *testing.T) {
	_, err := newRig(t).OpenTenant(t.Context(), "../a")
	assert.Equal(t, page.CodeInvalidRequest, page.CodeOf(err))
}

func TestARefusedCallerDoesNotHoldUpAnErasure(t *testing.T) {
	root, ctx := newRig(t), t.Context()
	require.NoError(t, root.AddTenant(ctx, "a"))
	require.ErrorIs(t, root.EraseTenant(ctx, "a", func() error { return assert.AnError }), assert.AnError)
	held, err := root.LeaseTenant(ctx, "a", "late", time.Hour, time.Now())
	require.NoError(t, err)
	assert.False(t, held)

	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	assert.NoError(t, root.EraseTenant(ctx, "a", func() error { return nil }))
}
