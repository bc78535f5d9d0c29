package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"semantic-browser/internal/app"
	"semantic-browser/internal/service"
)

type supporter struct {
	request service.SupportRequest
	sources []string
	asJSON  bool
}

func supportCommand(settings *app.Settings) *cobra.Command {
	var s supporter
	command := &cobra.Command{
		Use:   "support [ANSWER_FILE|-]",
		Short: "Judge an answer, or statements, by their sources",
		Long: "Judge each sentence of a Markdown answer, or each --statement, by its sources. Without --source, the\n" +
			"answer's links are loaded. A verdict is a model's opinion. It needs no server and keeps nothing.",
		Example: "  semantic-browser support answer.md\n" +
			"  semantic-browser support --source report.pdf --statement 'Sales rose by 4% in 2024.'",
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if len(args) == 1 {
				if s.request.Answer, err = readText(args[0]); err != nil {
					return err
				}
			}
			return s.run(command.Context(), *settings)
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&s.request.Statements, "statement", nil, "a `sentence` to judge, in place of an answer; may be repeated")
	flags.StringArrayVar(&s.sources, "source", nil, "a `URL or file` to judge by; may be repeated")
	flags.StringVar((*string)(&s.request.Render), "render", "always", "use the browser for a URL: always, never or auto")
	flags.BoolVar(&s.asJSON, "json", false, "print the reply of /v1/support")
	return command
}

func (s supporter) run(ctx context.Context, settings app.Settings) error {
	if err := checkRender(s.request.Render); err != nil {
		return err
	}
	for _, source := range s.sources {
		if isURL(source) {
			if err := allowTyped(&settings, source); err != nil {
				return err
			}
		}
	}
	return withScratchApp(ctx, settings, func(program *app.App) error {
		for _, source := range s.sources {
			ref := service.SourceRef{URL: source}
			if !isURL(source) {
				read, err := reader{}.read(ctx, program.Service, source)
				if err != nil {
					return fmt.Errorf("%s: %w", source, err)
				}
				ref = service.SourceRef{SnapshotID: read.SnapshotID}
			}
			s.request.Sources = append(s.request.Sources, ref)
		}
		reply, err := program.Service.Support(ctx, s.request)
		if err != nil {
			return err
		} else if s.asJSON {
			return printIndented(reply)
		}
		printJudgements(reply)
		return nil
	})
}

func printJudgements(reply service.SupportReply) {
	for _, diagnostic := range reply.Diagnostics {
		fmt.Fprintln(os.Stderr, diagnostic)
	}
	for _, result := range reply.Results {
		fmt.Printf("%-12s %.2f  %s\n", result.Verdict, result.Confidence, result.Statement)
		if len(result.Missing) > 0 {
			fmt.Println("  not borne out:", strings.Join(result.Missing, "; "))
		}
		for _, evidence := range result.Evidence {
			fmt.Printf("  > %s\n    %s\n", evidence.Text, evidence.URL)
		}
	}
}
