// Package launcher finds, starts and ends a browser process, and leaves nothing of it behind.
package launcher

import (
	"context"
	"crypto/x509"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"
)

// launchTimeout allows for a first start from a cold disk on a busy machine.
const launchTimeout = 60 * time.Second

// Process is a running browser. It has no way out to the network but the proxy
// that each of its contexts is given.
type Process struct {
	ctx     context.Context
	browser *chromedp.Browser
	// UserAgent is what the browser calls itself.
	UserAgent string
	// Dir is its profile, which goes when it does.
	Dir    string
	closed chan struct{}
	cancel context.CancelFunc
}

// Launch starts the browser at path, which trusts the authorities beside its
// own. It runs until ctx ends, Close is called, or it dies.
func Launch(ctx context.Context, path string, authorities ...*x509.Certificate) (*Process, error) {
	sweepProfiles()
	profile, err := newProfile()
	if err != nil {
		return nil, fmt.Errorf("creating a browser profile: %w", err)
	}
	trusting, err := profile.trust(ctx, authorities)
	if err != nil {
		profile.remove()
		return nil, fmt.Errorf("giving the browser the authorities of SB_CA_FILE: %w", err)
	}
	var command *exec.Cmd
	options := append(flags(),
		chromedp.ExecPath(path), chromedp.UserDataDir(profile.dir),
		chromedp.NoInheritEnv, chromedp.Env(append(environment(profile.dir), trusting...)...),
		chromedp.ModifyCmdFunc(func(cmd *exec.Cmd) { command = cmd; contain(cmd) }))
	ctx, cancel := context.WithCancel(ctx)
	allocator, release := chromedp.NewExecAllocator(ctx, options...)
	root, _ := chromedp.NewContext(allocator)
	process := &Process{ctx: root, Dir: profile.dir, cancel: cancel, closed: make(chan struct{})}

	giveUp := time.AfterFunc(launchTimeout, cancel)
	err = process.connect()
	if !giveUp.Stop() {
		err = fmt.Errorf("no answer within %s", launchTimeout)
	}
	context.AfterFunc(root, func() {
		release()
		if command != nil && command.Process != nil {
			endDescendants(command.Process.Pid)
		}
		profile.remove()
		close(process.closed)
	})
	if err != nil {
		process.Close()
		return nil, fmt.Errorf("starting %s: %w", path, err)
	}
	return process, nil
}

// Advice says how to mend an error of Launch.
func Advice(err error) string {
	if strings.Contains(strings.ToLower(err.Error()), "sandbox") {
		return "its sandbox needs unprivileged user namespaces or the chromium-sandbox package"
	}
	return "check that it runs, or set SB_CHROME_PATH to one that does"
}

// connect allocates the browser itself, since running an action would attach to a first tab that nobody uses.
func (p *Process) connect() error {
	state := chromedp.FromContext(p.ctx)
	// chromedp's complaints can quote a message whole, cookies and all, so they are not logged.
	connection, err := state.Allocator.Allocate(p.ctx, chromedp.WithBrowserLogf(func(string, ...any) {}))
	if err != nil {
		return err
	}
	state.Browser, p.browser = connection, connection
	version, err := cdp.Call(p.ctx, connection, browser.GetVersion, cdp.Empty{})
	p.UserAgent = version.UserAgent
	return err
}

// Context is the parent of the process's tabs. It ends when the process does.
func (p *Process) Context() context.Context { return p.ctx }

// Session takes the commands that are for the whole browser.
func (p *Process) Session() cdp.Session { return p.browser }

// Ping fails unless the browser answers.
func (p *Process) Ping(ctx context.Context) error {
	_, err := cdp.Call(ctx, p.browser, browser.GetVersion, cdp.Empty{})
	return err
}

// Alive reports whether the process is still connected.
func (p *Process) Alive() bool {
	select {
	case <-p.browser.LostConnection:
		return false
	default:
		return p.ctx.Err() == nil
	}
}

// Close ends the process and its children, and waits until they and the profile are gone.
func (p *Process) Close() {
	p.cancel()
	<-p.closed
}

// inherited are the prefixes of the variables that a browser needs. The rest may hold the service's keys.
var inherited = []string{
	"PATH=", "HOME=", "USER=", "LANG", "LC_", "TZ=", "XDG_", "FONTCONFIG_", "LD_LIBRARY_PATH=", "CHROME_DEVEL_SANDBOX=", "TMPDIR=",
	"SYSTEMROOT=", "SYSTEMDRIVE=", "WINDIR=", "USERPROFILE=", "APPDATA=", "LOCALAPPDATA=", "PROGRAMFILES", "PROGRAMDATA=", "TEMP=", "TMP=",
}

// maxSocketDir leaves room, within the 104 bytes of a Unix socket's path, for the one that Chromium binds in TMPDIR.
const maxSocketDir = 55

func inheritedEnvironment() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return !slices.ContainsFunc(inherited, func(prefix string) bool { return strings.HasPrefix(strings.ToUpper(variable), prefix) })
	})
}

func environment(profile string) []string {
	kept := inheritedEnvironment()
	if len(profile) <= maxSocketDir {
		kept = append(kept, "TMPDIR="+profile) // What a killed browser leaves there then goes with the profile.
	}
	return kept
}
