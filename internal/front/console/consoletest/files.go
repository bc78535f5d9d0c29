package consoletest

import (
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

// Download presses a button, and returns the content of the file that it saves under a name.
func (tab *Tab) Download(button, name string) (content string) {
	tab.t.Helper()
	folder := tab.t.TempDir()
	_, err := chromedp.CallBrowser(tab.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder})
	require.NoError(tab.t, err)
	tab.Click("button", button)
	tab.eventually("save "+name, func() error {
		data, err := os.ReadFile(filepath.Join(folder, name))
		if content = string(data); err == nil && content == "" {
			return os.ErrNotExist // The name is reserved before the content is moved there.
		}
		return err
	})
	return content
}

// Drop drags a file onto the page.
func (tab *Tab) Drop(name, content string) {
	tab.t.Helper()
	path := filepath.Join(tab.t.TempDir(), name)
	require.NoError(tab.t, os.WriteFile(path, []byte(content), 0o600))
	const mayCopy = 1
	drag := input.DispatchDragEventParams{X: 200, Y: 300, Data: &input.DragData{Items: []*input.DragDataItem{}, Files: []string{path}, DragOperationsMask: mayCopy}}
	for _, drag.Type = range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		_, err := chromedp.Call(tab.ctx, input.DispatchDragEvent, drag)
		require.NoError(tab.t, err)
	}
}
