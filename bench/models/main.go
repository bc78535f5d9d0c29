// Command models times embedding and reranking on one core, beside ONNX Runtime.
// The reranker has the embedder's shape, so the peer runs that one model for both.
package main

import (
	"context"
	_ "embed"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"semantic-browser/bench/harness"
	"semantic-browser/internal/model"
)

//go:embed onnx_driver.py
var onnxDriver string

var (
	python   = flag.String("python", "python3", "a Python that has the peer")
	forJudge = flag.Bool("judge", false, "time the entailment model beside PyTorch instead")
)

// The three take turns, so that all meet the same noise.
const turns, rounds = 3, 60

const query = "how do I stop a query that hangs"

var passage = strings.Repeat("The server cancels the statement that the session is running, and reports this to its client. ", 7)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	models := model.Open(model.Options{Dir: os.Getenv("SB_MODELS_DIR")})
	if *forJudge {
		return compareJudge(ctx, models)
	}
	embedder, err := models.Embedder(ctx)
	if err != nil {
		return err
	}
	reranker, err := models.Reranker(ctx)
	if err != nil {
		return err
	}
	fmt.Println("| Work | Tokens | Ours, CPU ms | ONNX float | ONNX int8 | Our speed, × float |\n| --- | ---: | ---: | ---: | ---: | ---: |")
	for _, work := range []struct {
		name  string
		texts []string
		ours  func() error
	}{
		{"Embed a passage", []string{passage}, func() error { _, err := embedder.EmbedPassages(ctx, []string{passage}); return err }},
		{"Embed a query", []string{query}, func() error { _, err := embedder.EmbedQuery(ctx, query); return err }},
		{"Rerank a passage", []string{query, passage}, func() error { _, err := reranker.Rerank(ctx, query, []string{passage}); return err }},
	} {
		if err := compare(work.name, work.texts, work.ours); err != nil {
			return err
		}
	}
	return nil
}

func compare(name string, texts []string, work func() error) (err error) {
	var tokens int
	var ours, float, quantized [turns]float64
	for turn := range turns {
		if ours[turn], err = timeOurs(rounds, work); err != nil {
			return err
		}
		if tokens, float[turn], err = timePeer(onnxDriver, "onnx/model.onnx", rounds, texts); err != nil {
			return err
		}
		if _, quantized[turn], err = timePeer(onnxDriver, "onnx/model_quantized.onnx", rounds, texts); err != nil {
			return err
		}
	}
	median := func(seconds [turns]float64) float64 { return 1000 * slices.Sorted(slices.Values(seconds[:]))[turns/2] }
	fmt.Printf("| %s | %d | %.1f | %.1f | %.1f | %.2f |\n", name, tokens, median(ours), median(float), median(quantized), median(float)/median(ours))
	return nil
}

func timeOurs(rounds int, work func() error) (seconds float64, err error) {
	spent, err := harness.CPUOf(os.Getpid(), func() (err error) {
		for i := 0; i < rounds && err == nil; i++ {
			err = work()
		}
		return err
	})
	return spent.Seconds() / float64(rounds), err
}

func timePeer(driver, file string, rounds int, texts []string) (tokens int, seconds float64, err error) {
	command := exec.Command(*python, append([]string{"-c", driver, file, strconv.Itoa(rounds)}, texts...)...)
	command.Env, command.Stderr = append(os.Environ(), "HF_HUB_VERBOSITY=error", "HF_HUB_DISABLE_TELEMETRY=1"), os.Stderr
	output, err := command.Output()
	if err == nil {
		_, err = fmt.Sscan(string(output), &tokens, &seconds)
	}
	return tokens, seconds, err
}
