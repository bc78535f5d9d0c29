package launcher

import (
	"context"
	"fmt"
	"os"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/systeminfo"
)

// KillRenderersOver kills each renderer that holds more than limit bytes, which
// its tab sees as a crash. The heap limit does not count array buffers or the
// DOM; this does. It needs /proc, and does nothing on a system without.
func (p *Process) KillRenderersOver(ctx context.Context, limit int) error {
	processes, err := cdp.Call(ctx, p.browser, systeminfo.GetProcessInfo, cdp.Empty{})
	if err != nil {
		return err
	}
	for _, info := range processes.ProcessInfo {
		if pid := int(info.ID); info.Type == "renderer" && p.owns(pid) && privateBytes(pid) > limit {
			if renderer, err := os.FindProcess(pid); err == nil {
				_ = renderer.Kill() // It may have died by itself.
				_ = renderer.Release()
			}
		}
	}
	return nil
}

// owns guards against a browser in a container of its own, whose process ids are not ours.
func (p *Process) owns(pid int) bool { return groupOf(pid) == p.browser.Process().Pid }

func privateBytes(pid int) int {
	statm, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	if err != nil {
		return 0
	}
	var size, resident, shared int
	if _, err := fmt.Sscan(string(statm), &size, &resident, &shared); err != nil {
		return 0
	}
	return (resident - shared) * os.Getpagesize()
}
