// Command claims trains and evaluates the models that find claims.
//
//	claims STEP DATA VECTORS MODELS
//	claims eval DATA
//
// The steps are verbs, statements, sentences, antecedents and pages. Each is compiled with the models of those before.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "claims:", err)
		os.Exit(1)
	}
}

var steps = map[string]func(trainer) error{
	"verbs":       func(t trainer) error { return listVerbs(t.data, t.models) },
	"statements":  trainer.trainStatements,
	"sentences":   trainer.train,
	"antecedents": trainer.trainAntecedents,
	"pages":       trainer.trainPages,
}

func run(args []string) error {
	switch {
	case len(args) == 4 && steps[args[0]] != nil:
		return steps[args[0]](trainer{folder(filepath.Join(args[1], "text")), filepath.Join(args[1], "pages"), args[2], args[3]})
	case len(args) == 2 && args[0] == "eval":
		return evaluate(folder(filepath.Join(args[1], "text")))
	}
	return errors.New("usage: claims STEP DATA VECTORS MODELS | claims eval DATA")
}
