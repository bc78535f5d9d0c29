package launcher

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// versionTimeout is long for a program that only fails. One that takes longer is a browser on a slow machine.
const versionTimeout = 5 * time.Second

// ErrNotFound says that no browser is installed.
var ErrNotFound = errors.New("no Chromium or Chrome was found; install chromium-headless-shell, or set SB_CHROME_PATH")

// Find returns the path of an installed browser. The headless shell comes
// first, since it takes a third of a full browser's CPU.
func Find() (string, error) {
	candidates := []string{
		"chromium-headless-shell", "chrome-headless-shell", "headless-shell", "headless_shell",
		"chromium", "chromium-browser", "google-chrome-stable", "google-chrome", "chrome",
	}
	var broken []string
	for _, candidate := range append(candidates, installFolders()...) {
		if path, err := exec.LookPath(candidate); err == nil {
			if runs(path) {
				return path, nil
			}
			broken = append(broken, path)
		}
	}
	if broken != nil {
		return "", fmt.Errorf("%w (%s does not run)", ErrNotFound, strings.Join(broken, ", "))
	}
	return "", ErrNotFound
}

// runs tells a browser from a stub, such as Ubuntu's chromium-browser, which only asks for its snap.
func runs(path string) bool {
	if runtime.GOOS == "windows" { // There --version opens a window.
		return true
	}
	ctx, cancel := context.WithTimeout(context.Background(), versionTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, path, "--version")
	command.Env = inheritedEnvironment()
	return command.Run() == nil || ctx.Err() != nil
}

// installFolders lists where installers put a browser without adding it to PATH.
func installFolders() []string {
	var paths []string
	switch runtime.GOOS {
	case "darwin":
		for _, root := range []string{"/", os.Getenv("HOME")} {
			for _, name := range []string{"Chromium", "Google Chrome", "Microsoft Edge"} {
				paths = append(paths, filepath.Join(root, "Applications", name+".app", "Contents", "MacOS", name))
			}
		}
	case "windows":
		for _, program := range []string{`Chromium\Application\chrome.exe`, `Google\Chrome\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`} {
			for _, root := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				paths = append(paths, filepath.Join(os.Getenv(root), program))
			}
		}
	}
	return paths
}
