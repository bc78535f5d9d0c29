// Command claims trains and evaluates the models that find claims.
//
//	claims verbs DATA MODELS
//	claims train DATA VECTORS MODELS
//	claims eval DATA
package main

import (
	"errors"
	"fmt"
	"os"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "claims:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 3 && args[0] == "verbs":
		return listVerbs(folder(args[1]), args[2])
	case len(args) == 4 && args[0] == "train":
		return trainer{folder(args[1]), args[2], args[3]}.train()
	case len(args) == 2 && args[0] == "eval":
		return evaluate(folder(args[1]))
	}
	return errors.New("usage: claims verbs DATA MODELS | claims train DATA VECTORS MODELS | claims eval DATA")
}
