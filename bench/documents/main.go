// Command documents measures the CPU that PDFs take beside opendataloader-pdf,
// and how the cost of a PDF and of a sheet grows with its size.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"semantic-browser/bench/harness"
	"semantic-browser/tools/corpus"
)

var (
	binary = flag.String("binary", "bin/semantic-browser", "the server")
	peer   = flag.String("peer", "opendataloader-pdf", "the peer's program")
)

func main() {
	log.SetFlags(0)
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: documents [flags] LABELLED_PDF_FOLDER")
	}
	if err := errors.Join(comparePDFs(flag.Arg(0)), compareSizes()); err != nil {
		log.Fatal(err)
	}
}

func comparePDFs(folder string) error {
	labels, err := corpus.Read[struct {
		File   string
		Tables []any
	}](filepath.Join(folder, "labels.jsonl"))
	if err != nil {
		return err
	}
	byTables := map[bool][]string{}
	for _, label := range labels {
		byTables[len(label.Tables) > 0] = append(byTables[len(label.Tables) > 0], filepath.Join(folder, label.File))
	}
	fmt.Println("| PDFs | Files | Ours, CPU s | opendataloader-pdf | Ratio |\n| --- | ---: | ---: | ---: | ---: |")
	for _, group := range []struct {
		name  string
		files []string
	}{{"With no table", byTables[false]}, {"With tables", byTables[true]}} {
		ours, err1 := timeOurs(group.files)
		theirs, err2 := timePeer(group.files)
		if err := errors.Join(err1, err2); err != nil {
			return err
		}
		fmt.Printf("| %s | %d | %.1f | %.1f | %.2f |\n", group.name, len(group.files), ours.Seconds(), theirs.Seconds(), ours.Seconds()/theirs.Seconds())
	}
	return nil
}

func timeOurs(files []string) (_ time.Duration, err error) {
	server, err := harness.StartServer(*binary)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	return harness.CPUOf(server.PID(), func() error {
		for _, name := range files {
			file, err := os.ReadFile(name)
			if err == nil {
				err = server.Upload(filepath.Base(name), file)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		return nil
	})
}

// timePeer starts Java once for all the files. By default the peer calls no server.
func timePeer(files []string) (time.Duration, error) {
	output, err := os.MkdirTemp("", "opendataloader")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(output)
	command := exec.Command(*peer, append([]string{"--quiet", "--format", "markdown", "--image-output", "off", "--output-dir", output}, files...)...)
	if said, err := command.CombinedOutput(); err != nil {
		return 0, fmt.Errorf("%s: %w\n%s", *peer, err, said)
	}
	return command.ProcessState.UserTime() + command.ProcessState.SystemTime(), nil
}
