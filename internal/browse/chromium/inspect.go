package chromium

import (
	"context"
	"encoding/json"
	"strconv"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"golang.org/x/sync/errgroup"

	"semantic-browser/internal/page"
	"semantic-browser/internal/surface/contract"
)

const (
	// maxHookElements is a few seconds of asking for names.
	maxHookElements = 5000
	// namesAtOnce hides the round trips, without crowding out other tabs.
	namesAtOnce = 16
)

// inspect reads the elements that have a data-testid, in the document and its shadow roots.
func (s *session) inspect(ctx context.Context) (contract.Page, error) {
	nav := s.navigation()
	seen := contract.Page{URL: nav.front().url, Status: nav.front().status}
	var found notes
	if nav.file == nil {
		reader, err := s.mainReader(ctx)
		if err != nil {
			return seen, err
		}
		if seen.Version, err = ask[string](ctx, reader, "contractVersion"); err != nil {
			return seen, err
		}
		if seen.Elements, err = reader.hooks(ctx); err != nil {
			return seen, err
		}
	}
	redactor := s.redactor()
	seen.URL = redactor.address(seen.URL)
	for i, element := range seen.Elements {
		seen.Elements[i].Name = redactor.text(element.Name)
	}
	s.requests(ctx, &found)
	seen.Diagnostics = s.diagnostics(&found)
	redactor.diagnostics(seen.Diagnostics)
	return seen, nil
}

func (r *reader) hooks(ctx context.Context) ([]contract.Element, error) {
	if err := r.openClosedRoots(ctx); err != nil {
		return nil, err
	}
	list, err := r.handle(ctx, "hookElements")
	if err != nil {
		return nil, err
	}
	elements, err := ask[[]contract.Element](ctx, r, "describeHooks", list)
	if err != nil {
		return nil, err
	}
	if len(elements) > maxHookElements {
		return nil, page.Errorf(page.CodeTooLarge, "the page has %d elements with a data-testid; the limit is %d", len(elements), maxHookElements)
	}
	items, err := cdp.Call(ctx, r.tab, runtime.GetProperties, runtime.GetPropertiesParams{ObjectID: list, OwnProperties: new(true)})
	if err != nil {
		return nil, err
	}
	objects := make([]runtime.RemoteObjectID, len(elements))
	for _, item := range items.Result {
		if i, err := strconv.Atoi(item.Name); err == nil {
			objects[i] = item.Value.ObjectID
		}
	}
	// With the domain on, the browser keeps its tree between questions.
	if err := command(r.tab, accessibility.Enable, cdp.Empty{})(ctx); err != nil {
		return nil, err
	}
	if err := r.name(ctx, elements, objects); err != nil {
		return nil, err
	}
	// What is hidden for now, like a Stop button between replies, has no name until it is shown.
	if shown, err := ask[bool](ctx, r, "showHooks", list); err != nil || !shown {
		return elements, err
	}
	return elements, r.name(ctx, elements, objects)
}

// name gives each element that has no name yet its name in the accessibility tree.
func (r *reader) name(ctx context.Context, elements []contract.Element, objects []runtime.RemoteObjectID) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(namesAtOnce)
	for i, object := range objects {
		if elements[i].Name != "" {
			continue
		}
		group.Go(func() error {
			tree, err := cdp.Call(ctx, r.tab, accessibility.GetPartialAXTree, accessibility.GetPartialAXTreeParams{ObjectID: object, FetchRelatives: new(false)})
			if err != nil || len(tree.Nodes) == 0 || tree.Nodes[0].Name == nil || len(tree.Nodes[0].Name.Value) == 0 {
				return err
			}
			return json.Unmarshal(tree.Nodes[0].Name.Value, &elements[i].Name)
		})
	}
	return group.Wait()
}
