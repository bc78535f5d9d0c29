package main

import (
	"context"
	_ "embed"
	"fmt"
	"strings"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/model"
	"semantic-browser/internal/read/support"
)

//go:embed torch_driver.py
var torchDriver string

const (
	judgeRounds = 5
	statement   = "The ferry, which was built in Bergen, carries dogs for free and takes about forty minutes to reach the outer island."
	source      = `The ferry was built in Bergen in 2019, to replace a boat that had served the harbour for half a century.
It leaves the north quay every hour from seven in the morning, and calls at Gull Island on request.
The crossing to the outer island takes forty minutes in calm weather, and up to an hour in a gale.
Dogs travel free on every deck, as long as they are kept on a lead and off the seats.
The ferry carries two hundred passengers and thirty bicycles, but no cars.
Tickets for the ferry are sold on board, and a season ticket pays for itself in twenty crossings.`
)

// recorder notes what the model is asked.
type recorder struct {
	*model.Judge
	premises []string
}

func (r *recorder) Infer(ctx context.Context, premise, hypothesis string) (entails, contradicts float64, err error) {
	r.premises = append(r.premises, premise)
	return r.Judge.Infer(ctx, premise, hypothesis)
}

// compareJudge sets a whole check, with all its passes of the model, beside the same passes in PyTorch.
func compareJudge(ctx context.Context, models *model.Models) error {
	judge, err := models.Judge(ctx)
	if err != nil {
		return err
	}
	asked := &recorder{Judge: judge}
	sources := []*support.Source{support.NewSource("", segment.ParseText(strings.ReplaceAll(source, "\n", "\n\n")).Blocks)}
	ours, err := timeOurs(judgeRounds, func() error {
		asked.premises = nil
		_, err := support.Checker{Judge: asked}.Check(ctx, statement, sources)
		return err
	})
	if err != nil {
		return err
	}
	var theirs float64
	for _, premise := range asked.premises {
		tokens, seconds, err := timePeer(torchDriver, model.DefaultJudge, judgeRounds, []string{premise, statement})
		if theirs += seconds; err != nil {
			return err
		}
		fmt.Printf("A pass of %d tokens takes PyTorch %.2f CPU s.\n", tokens, seconds)
	}
	fmt.Printf("The statement takes us %.2f CPU s, %.2f × PyTorch's %.2f for those passes.\n", ours, ours/theirs, theirs)
	return nil
}
