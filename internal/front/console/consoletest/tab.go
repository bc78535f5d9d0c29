// Package consoletest drives the console in a real browser, and sets up each of its states.
package consoletest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/browse/chromium" //nolint:depguard // Tests drive the browser that the server would find.
)

const (
	// patience is met only by a failure, even on a busy machine.
	patience = time.Minute
	// pollInterval is a few frames.
	pollInterval = 50 * time.Millisecond
)

// Tab is a browser tab that finds controls as a screen reader does.
type Tab struct {
	t   testing.TB
	ctx context.Context
}

// NewTab starts a browser that lasts as long as the test. An uncaught exception
// or a breach of the content security policy fails the test.
func NewTab(t testing.TB) *Tab {
	t.Helper()
	path, err := chromium.FindChrome()
	require.NoError(t, err)
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.NoSandbox, chromedp.WindowSize(1280, 900),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	})
	allocator, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(allocator)

	messages, faults := chromedp.Console(ctx), make(chan []string)
	go func() {
		var found []string
		for message, err := range messages {
			isRefusal := err == nil && (message.Source == "network" || strings.Contains(message.Text, "blocked by CORS policy"))
			if err == nil && (message.IsException() || message.Type == "error" && !isRefusal) {
				found = append(found, message.Text)
			}
		}
		faults <- found
	}()
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		assert.Empty(t, <-faults, "errors in the browser's console")
	})
	return &Tab{t, ctx}
}

// For returns the same tab, reporting to a subtest.
func (tab *Tab) For(t testing.TB) *Tab { return &Tab{t, tab.ctx} }

// Context is the tab's, for commands that Tab does not wrap.
func (tab *Tab) Context() context.Context { return tab.ctx }

// Do runs actions.
func (tab *Tab) Do(actions ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	require.NoError(tab.t, chromedp.Do(tab.ctx, actions...))
}

// Open loads a URL afresh, even if only its fragment is new.
func (tab *Tab) Open(url string) {
	tab.t.Helper()
	tab.Do(chromedp.Navigate("about:blank"), chromedp.Navigate(url))
}

// aim returns the centre of an element, and leaves window.aiming set until a click lands on it.
// A live page may move the element meanwhile, so a click that lands elsewhere is swallowed.
const aim = `function () {
	this.scrollIntoView({block: "center"});
	const {x, y, width, height} = this.getClientRects()[0];
	const centre = [x + width / 2, y + height / 2];
	if (!this.contains(document.elementFromPoint(...centre))) throw new Error("it is covered");
	window.aiming?.abort();
	window.aiming = new AbortController();
	addEventListener("click", (event) => {
		if (this.contains(event.target)) return window.aiming = null;
		event.preventDefault();
		event.stopPropagation();
	}, {capture: true, once: true, signal: window.aiming.signal});
	return centre;
}`

// Click presses the mouse on the first element with a role and an accessible name.
func (tab *Tab) Click(role, name string) {
	tab.t.Helper()
	tab.eventually(fmt.Sprintf("click on the %s %q", role, name), func() error {
		centre, err := callOn[[]float64](tab, role, name, aim)
		if err != nil {
			return err
		}
		tab.Do(chromedp.MouseClickXY(centre[0], centre[1]))
		if Eval[bool](tab, "!!window.aiming") {
			return errors.New("it moved")
		}
		return nil
	})
}

// Type types over the text of a field.
func (tab *Tab) Type(role, name, text string) {
	tab.t.Helper()
	tab.selectText(role, name)
	tab.Press(text)
}

// Paste puts a text in place of a field's at once.
func (tab *Tab) Paste(role, name, text string) {
	tab.t.Helper()
	tab.selectText(role, name)
	_, err := chromedp.Call(tab.ctx, input.InsertText, input.InsertTextParams{Text: text})
	require.NoError(tab.t, err)
}

func (tab *Tab) selectText(role, name string) {
	tab.t.Helper()
	tab.eventually(fmt.Sprintf("focus the %s %q", role, name), func() error {
		_, err := callOn[bool](tab, role, name, `function () { this.focus(); this.select(); return true }`)
		return err
	})
}

// Press sends keys to whatever has the focus.
func (tab *Tab) Press(keys string) {
	tab.t.Helper()
	tab.Do(chromedp.KeyEvent(keys))
}

// Await waits for an element that matches a selector.
func (tab *Tab) Await(selector string) {
	tab.t.Helper()
	tab.Until(fmt.Sprintf("document.querySelector(%q)", selector))
}

// AwaitInSight waits for the first element that matches a selector to be on the screen, with nothing over it.
func (tab *Tab) AwaitInSight(selector string) {
	tab.t.Helper()
	tab.Await(selector)
	tab.Until(fmt.Sprintf(`((element) => {
		const {x, y, width, height} = element.getClientRects()[0];
		return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
	})(document.querySelector(%q))`, selector))
}

// Until waits for an expression to be truthy.
func (tab *Tab) Until(expression string) {
	tab.t.Helper()
	tab.eventually("see "+expression, func() error {
		if holds, err := chromedp.Run(tab.ctx, chromedp.Evaluate[bool]("!!("+expression+")")); holds || err != nil {
			return err
		}
		return fmt.Errorf("the page says: %.1000s", tab.says())
	})
}

// Texts waits for elements that match a selector, and returns the text of each.
func (tab *Tab) Texts(selector string) []string {
	tab.t.Helper()
	tab.Await(selector)
	return Eval[[]string](tab, fmt.Sprintf("[...document.querySelectorAll(%q)].map((e) => e.textContent)", selector))
}

// Eval returns the value of an expression, or of the promise that it gives.
func Eval[T any](tab *Tab, expression string) T {
	tab.t.Helper()
	value, err := chromedp.Run(tab.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	require.NoError(tab.t, err)
	return value
}

// Hook is the selector of a data-testid.
func Hook(testID string) string { return "[data-testid=" + testID + "]" }

// says returns the page's text for a failure's message, and nothing while the page is being replaced.
func (tab *Tab) says() string {
	text, _ := chromedp.Run(tab.ctx, chromedp.Evaluate[string]("document.body.innerText"))
	return text
}

func (tab *Tab) eventually(goal string, try func() error) {
	tab.t.Helper()
	deadline := time.Now().Add(patience)
	for err := try(); err != nil; err = try() {
		if time.Now().After(deadline) {
			tab.t.Fatalf("could not %s: %v", goal, err)
		}
		time.Sleep(pollInterval)
	}
}

// callOn calls a function on the first element with a role and a name in the accessibility tree.
func callOn[T any](tab *Tab, role, name, function string) (result T, err error) {
	root, err := chromedp.Call(tab.ctx, runtime.Evaluate, runtime.EvaluateParams{Expression: "document"})
	if err != nil {
		return result, err
	}
	query := accessibility.QueryAXTreeParams{ObjectID: root.Result.ObjectID, Role: role, AccessibleName: name}
	found, err := chromedp.Call(tab.ctx, accessibility.QueryAXTree, query)
	if err != nil {
		return result, err
	}
	i := slices.IndexFunc(found.Nodes, func(node *accessibility.Node) bool { return !node.Ignored })
	if i < 0 {
		return result, fmt.Errorf("there is none, and the page says: %.1000s", tab.says())
	}
	element, err := chromedp.Call(tab.ctx, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: found.Nodes[i].BackendDOMNodeID})
	if err != nil {
		return result, err
	}
	return chromedp.Run(tab.ctx, chromedp.CallFunctionOn[T](function, func(params *runtime.CallFunctionOnParams) {
		params.ObjectID = element.Object.ObjectID
	}))
}
