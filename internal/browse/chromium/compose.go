package chromium

import (
	"cmp"
	"context"
	"fmt"
	"html"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"

	"semantic-browser/internal/page"
)

const (
	// MaxDepth is the deepest that a page may nest. Chromium's parser stops at 512, so only a script gets here.
	MaxDepth = 1000
	// keptDepth is the nesting that is written out, which leaves a parser's limit of 512 some room.
	keptDepth = 400
	// maxFrames bounds the time spent on a page of advertisements.
	maxFrames = 50
	// frameFence is on both sides of a frame's place in a part's HTML.
	frameFence = "\x00"
)

// limits are the arguments of script/compose.js.
type limits struct {
	MaxSize    int `json:"maxSize"`
	MaxDepth   int `json:"maxDepth"`
	KeptDepth  int `json:"keptDepth"`
	StartDepth int `json:"startDepth"`
	// Open is the parser state around a frame.
	Open    int              `json:"open"`
	Secrets *page.SecretRule `json:"secrets"`
	// Live marks the controls, and leaves out the rows that a list has dropped.
	Live bool `json:"live"`
}

var pageLimits = limits{MaxSize: page.MaxBytes, MaxDepth: MaxDepth, KeptDepth: keptDepth, Secrets: &page.Secrets}

// part is what script/compose.js makes of one frame.
type part struct {
	URL         string        `json:"url"`
	Base        string        `json:"base"`
	HTML        string        `json:"html"`
	TooLarge    string        `json:"tooLarge"`
	Flattened   bool          `json:"flattened"`
	Veiled      int           `json:"veiled"`
	Secrets     []fieldSecret `json:"secrets"`
	ShowsSecret bool          `json:"showsSecret"`
}

// composition is a page with its frames inlined.
type composition struct {
	*session
	found   *notes
	url     string
	html    strings.Builder
	secrets []string
	frames  int
	// live is set for a view, which must not move the page. showsSecret says that a field draws a typed secret in the clear.
	live, showsSecret bool
}

func (s *session) compose(ctx context.Context, found *notes, live bool) (*composition, error) {
	reader, err := s.mainReader(ctx)
	if err != nil {
		return nil, err
	}
	if s.scrolled && !live {
		if err := s.keepScrolledRows(ctx, reader, found); err != nil {
			return nil, err
		}
	}
	tree, err := cdp.Call(ctx, s.tab, cdppage.GetFrameTree, cdp.Empty{})
	if err != nil {
		return nil, err
	}
	c := &composition{session: s, found: found, live: live}
	main, err := c.readPart(ctx, reader, tree.FrameTree, pageLimits)
	if err == nil && main.Veiled > 0 && !live && s.reveal(ctx, reader, found) {
		main, err = c.readPart(ctx, reader, tree.FrameTree, pageLimits)
	}
	if err != nil {
		return nil, err
	}
	c.url = main.URL
	c.html.WriteString("<!DOCTYPE html>")
	return c, c.write(ctx, main, tree.FrameTree)
}

func (c *composition) readPart(ctx context.Context, reader *reader, frame *cdppage.FrameTree, within limits) (part, error) {
	if _, err := reader.adopt(ctx, frame); err != nil {
		return part{}, err
	}
	within.Live = c.live
	read, err := ask[part](ctx, reader, "compose", within)
	switch read.TooLarge {
	case "size":
		return part{}, errTooLarge()
	case "depth":
		return part{}, page.Errorf(page.CodeTooLarge, "the page nests elements more than %d deep, which is the limit; set render to never", MaxDepth)
	}
	return read, err
}

// write adds a part, with each of its frames in its place.
func (c *composition) write(ctx context.Context, read part, frame *cdppage.FrameTree) error {
	if read.Flattened {
		c.found.add("depth_flattened", "elements nested more than %d deep lost their tags, and kept their text", keptDepth)
	}
	c.showsSecret = c.showsSecret || read.ShowsSecret
	for _, field := range read.Secrets {
		if field.isSecret() {
			c.secrets = append(c.secrets, field.Value)
		}
	}
	for i, piece := range strings.Split(read.HTML, frameFence) {
		if i%2 == 0 {
			c.html.WriteString(piece)
			continue
		}
		number, within := 0, pageLimits
		if _, err := fmt.Sscan(piece, &number, &within.StartDepth, &within.Open); err != nil || number >= len(frame.ChildFrames) {
			continue
		}
		if err := c.writeFrame(ctx, frame.ChildFrames[number], within); err != nil {
			return err
		}
	}
	if c.html.Len() > page.MaxBytes {
		return errTooLarge()
	}
	return nil
}

func (c *composition) writeFrame(ctx context.Context, frame *cdppage.FrameTree, within limits) error {
	skip := func(why string) error {
		c.found.add("frame_skipped", "%s: %s", clip(cmp.Or(frame.Frame.UnreachableURL, frame.Frame.URL, "a frame")), why)
		return ctx.Err()
	}
	switch c.frames++; {
	case c.frames > maxFrames:
		return skip(fmt.Sprintf("only the first %d frames are read", maxFrames))
	case frame.Frame.UnreachableURL != "":
		return skip("it could not be loaded, or forbids framing")
	case frame.Frame.URL == "" || frame.Frame.URL == ":":
		return skip("it had not loaded, or is no web page")
	}
	reader, err := c.newReader(ctx, frame.Frame.ID)
	if err != nil {
		return skip("it went away while it was read")
	}
	within.StartDepth++
	read, err := c.readPart(ctx, reader, frame, within)
	if page.CodeOf(err) == page.CodeTooLarge {
		return err
	} else if err != nil {
		return skip("it could not be read")
	}
	fmt.Fprintf(&c.html, `<div %s="%s">`, page.AttrFrame, html.EscapeString(withoutUserInfo(read.Base)))
	defer c.html.WriteString("</div>")
	return c.write(ctx, read, frame)
}
