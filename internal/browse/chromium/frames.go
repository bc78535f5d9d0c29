package chromium

import (
	"context"
	"strconv"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"semantic-browser/internal/page"
)

// maxControls is more than the longest reference pages have links, and about 200 kB of a reply.
const maxControls = 2000

// frame is a document of a live page.
type frame struct {
	*reader
	parent *frame
	// owner is the element of parent that holds it.
	owner runtime.RemoteObjectID
	// children are by their number in the reader. One that is not on show is missing.
	children map[int]*frame
}

// adopt hands a reader the closed shadow roots and the frames of its document.
// It returns each frame's element, or "" for one that has gone.
func (r *reader) adopt(ctx context.Context, tree *cdppage.FrameTree) (owners []runtime.RemoteObjectID, _ error) {
	if err := r.openClosedRoots(ctx); err != nil {
		return nil, err
	}
	owners = make([]runtime.RemoteObjectID, len(tree.ChildFrames))
	for number, child := range tree.ChildFrames {
		owner, err := cdp.Call(ctx, r.tab, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: child.Frame.ID})
		if err == nil {
			owners[number], err = r.hand(ctx, "addFrame", owner.BackendNodeID, number)
		}
		if err != nil && !isRefusal(err) { // A frame may go at any moment.
			return nil, err
		}
	}
	return owners, nil
}

// frames returns the main frame, and after it those that are on show.
func (s *session) frames(ctx context.Context) (all []*frame, _ error) {
	tree, err := cdp.Call(ctx, s.tab, cdppage.GetFrameTree, cdp.Empty{})
	if err != nil {
		return nil, err
	}
	var enter func(*frame, *cdppage.FrameTree) error
	enter = func(f *frame, tree *cdppage.FrameTree) (err error) {
		if f.reader, err = s.newReader(ctx, tree.Frame.ID); err != nil {
			return err
		}
		if err := s.giveRefs(ctx, f.reader); err != nil {
			return err
		}
		owners, err := f.adopt(ctx, tree)
		if err != nil {
			return err
		}
		all, f.children = append(all, f), map[int]*frame{}
		for number, child := range tree.ChildFrames {
			if owners[number] == "" || len(all) > maxFrames || child.Frame.UnreachableURL != "" {
				continue
			}
			inner := &frame{parent: f, owner: owners[number]}
			if shown, _ := ask[bool](ctx, f.reader, "showsFrame", inner.owner); shown && enter(inner, child) == nil {
				f.children[number] = inner
			}
		}
		return ctx.Err()
	}
	err = enter(&frame{}, tree.FrameTree)
	return all, err
}

// giveRefs offers a document the next prefix. One that may have been taken is never offered again.
func (s *session) giveRefs(ctx context.Context, r *reader) error {
	taken, err := ask[bool](ctx, r, "claimRefs", refPrefix(s.past.documents))
	if taken || err != nil {
		s.past.documents++
	}
	return err
}

// refPrefix counts in letters: a, b, … z, ba, bb.
func refPrefix(number int) string {
	digits := []byte(strconv.FormatInt(int64(number), 26))
	for i, digit := range digits {
		if digit <= '9' {
			digits[i] = digit - '0' + 'a'
		} else {
			digits[i] = digit + 10
		}
	}
	return string(digits)
}

// controls lists those of the whole page in its order, and counts those that the limit left out.
func (s *session) controls(ctx context.Context) (controls []page.Control, unlisted int, _ error) {
	frames, err := s.frames(ctx)
	if err != nil {
		return nil, 0, err
	}
	var list func(*frame) error
	list = func(f *frame) error {
		found, err := ask[struct {
			Entries []struct {
				Control *page.Control `json:"control"`
				Frame   int           `json:"frame"`
			} `json:"entries"`
			Unlisted int `json:"unlisted"`
		}](ctx, f.reader, "listControls", &page.Secrets, maxControls)
		unlisted += found.Unlisted
		for _, entry := range found.Entries {
			switch {
			case entry.Control != nil && len(controls) == maxControls:
				unlisted++
			case entry.Control != nil:
				controls = append(controls, *entry.Control)
			case f.children[entry.Frame] != nil:
				_ = list(f.children[entry.Frame]) // The composition says which frames could not be read.
			}
		}
		return err
	}
	err = list(frames[0])
	s.past.remember(controls)
	return controls, unlisted, err
}
