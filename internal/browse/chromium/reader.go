package chromium

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/dom"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

//go:embed script/*.js
var scripts embed.FS

var (
	probeScript = script("probe")
	// A world keeps its reader, and with it what scrolling has collected.
	readerScript = "globalThis[Symbol.for('reader')] ??= (() => {'use strict';\n" +
		script("dom", "markup", "sight", "layout", "compose", "scroll", "names", "controls", "act", "reader") + "})()"
)

func script(names ...string) string {
	var source strings.Builder
	for _, name := range names {
		text, err := scripts.ReadFile("script/" + name + ".js")
		if err != nil {
			panic(err)
		}
		source.Write(text)
	}
	return source.String()
}

// describeDepth stays within the nesting that a protocol message may have.
const describeDepth = 40

// reader is script/reader.js in one frame. It lives in an isolated world, which
// shares the frame's DOM and none of its scripts' objects.
type reader struct {
	tab    *tab
	world  runtime.ExecutionContextID
	object runtime.RemoteObjectID
}

func (s *session) newReader(ctx context.Context, frame cdp.FrameID) (*reader, error) {
	world, err := cdp.Call(ctx, s.tab, cdppage.CreateIsolatedWorld, cdppage.CreateIsolatedWorldParams{FrameID: frame, WorldName: "reader"})
	if err != nil {
		return nil, err
	}
	reply, err := cdp.Call(ctx, s.tab, runtime.Evaluate, runtime.EvaluateParams{Expression: readerScript, ContextID: world.ExecutionContextID})
	if err != nil {
		return nil, err
	}
	if reply.ExceptionDetails != nil {
		return nil, errScript(reply.ExceptionDetails)
	}
	return &reader{tab: s.tab, world: world.ExecutionContextID, object: reply.Result.ObjectID}, nil
}

// ask calls one of the reader's methods, and decodes what it returns.
func ask[T any](ctx context.Context, r *reader, method string, args ...any) (value T, err error) {
	err = r.askInto(ctx, &value, method, args...)
	return value, err
}

func (r *reader) askInto(ctx context.Context, value any, method string, args ...any) error {
	reply, err := r.call(ctx, method, true, args)
	if err != nil {
		return err
	}
	return decode(reply.Result, reply.ExceptionDetails, value)
}

// handle calls one of the reader's methods, and returns a reference to what it returns.
func (r *reader) handle(ctx context.Context, method string, args ...any) (runtime.RemoteObjectID, error) {
	reply, err := r.call(ctx, method, false, args)
	if err != nil {
		return "", err
	}
	if reply.ExceptionDetails != nil {
		return "", errScript(reply.ExceptionDetails)
	}
	return reply.Result.ObjectID, nil
}

func (r *reader) call(ctx context.Context, method string, byValue bool, args []any) (runtime.CallFunctionOnResult, error) {
	params := runtime.CallFunctionOnParams{
		FunctionDeclaration: "function (...args) { return this." + method + "(...args); }",
		ObjectID:            r.object, ReturnByValue: &byValue, AwaitPromise: new(true), Silent: new(true),
	}
	for _, arg := range args {
		if id, ok := arg.(runtime.RemoteObjectID); ok {
			params.Arguments = append(params.Arguments, &runtime.CallArgument{ObjectID: id})
			continue
		}
		value, err := json.Marshal(arg)
		if err != nil {
			return runtime.CallFunctionOnResult{}, err
		}
		params.Arguments = append(params.Arguments, &runtime.CallArgument{Value: value})
	}
	return cdp.Call(ctx, r.tab, runtime.CallFunctionOn, params)
}

func decode(result *runtime.RemoteObject, thrown *runtime.ExceptionDetails, into any) error {
	if thrown != nil {
		return errScript(thrown)
	}
	if len(result.Value) == 0 {
		return nil
	}
	return jsonv2.Unmarshal(result.Value, into, chromedp.DefaultUnmarshalOptions)
}

func errScript(thrown *runtime.ExceptionDetails) error {
	return fmt.Errorf("the capture script failed: %s", describeException(thrown))
}

// isRefusal reports whether the browser answered a command with an error.
func isRefusal(err error) bool {
	_, ok := errors.AsType[*cdproto.Error](err)
	return ok
}

// hand passes a node to one of the reader's methods, and returns a reference to the node.
func (r *reader) hand(ctx context.Context, method string, node cdp.BackendNodeID, args ...any) (runtime.RemoteObjectID, error) {
	resolved, err := cdp.Call(ctx, r.tab, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node, ExecutionContextID: r.world})
	if err != nil {
		return "", err
	}
	_, err = r.handle(ctx, method, append([]any{resolved.Object.ObjectID}, args...)...)
	return resolved.Object.ObjectID, err
}

// openClosedRoots hands the reader the shadow roots that no script can reach.
// Listing a tree is slow, so a look at its markup first tells whether there are any.
func (r *reader) openClosedRoots(ctx context.Context) error {
	document, err := r.handle(ctx, "document")
	if err != nil {
		return err
	}
	var markup jsonv2.Value
	if err := r.tab.Call(ctx, dom.GetOuterHTML.Method, dom.GetOuterHTMLParams{ObjectID: document, IncludeShadowDOM: new(true)}, &markup); err != nil {
		return err
	}
	if !bytes.Contains(markup, []byte(`shadowrootmode=\"closed\"`)) {
		return nil
	}
	return r.openClosedRootsUnder(ctx, dom.DescribeNodeParams{ObjectID: document})
}

func (r *reader) openClosedRootsUnder(ctx context.Context, top dom.DescribeNodeParams) error {
	top.Depth, top.Pierce = new(int64(describeDepth)), new(true)
	described, err := cdp.Call(ctx, r.tab, dom.DescribeNode, top)
	if err != nil {
		return err
	}
	for nodes := []*cdp.Node{described.Node}; len(nodes) > 0 && err == nil; nodes = nodes[1:] {
		switch node := nodes[0]; {
		case node.ShadowRootType == cdp.ShadowRootTypeUserAgent:
		case node.ChildNodeCount > 0 && len(node.Children) == 0 && node != described.Node:
			err = r.openClosedRootsUnder(ctx, dom.DescribeNodeParams{BackendNodeID: node.BackendNodeID})
		default:
			if node.ShadowRootType == cdp.ShadowRootTypeClosed {
				_, err = r.hand(ctx, "addClosedRoot", node.BackendNodeID)
			}
			nodes = append(append(nodes, node.ShadowRoots...), node.Children...)
		}
	}
	return err
}
