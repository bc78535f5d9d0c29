package launcher

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// ErrNotFound says that no browser is installed.
var ErrNotFound = errors.New("no Chromium or Chrome was found; install chromium-headless-shell, or set SB_CHROME_PATH")

// Find returns the path of an installed browser. The headless shell comes
// first, since it takes a third of a full browser's CPU.
func Find() (string, error) {
	candidates := []string{
		"chromium-headless-shell", "chrome-headless-shell", "headless-shell", "headless_shell",
		"chromium", "chromium-browser", "google-chrome-stable", "google-chrome", "chrome",
	}
	for _, candidate := range append(candidates, installFolders()...) {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", ErrNotFound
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
