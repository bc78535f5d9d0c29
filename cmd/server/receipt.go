package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/go-jose/go-jose/v4"
	"github.com/spf13/cobra"

	"semantic-browser/internal/app"
	"semantic-browser/internal/page"
	"semantic-browser/internal/receipt"
)

func receiptCommand(settings *app.Settings) *cobra.Command {
	var keysFile, textFile string
	verify := &cobra.Command{
		Use:   "verify RECEIPT|FILE|-",
		Short: "Check a receipt's signature offline, and print what it says",
		Example: "  curl -s https://HOST/.well-known/jwks.json >keys.json\n" +
			"  semantic-browser receipt verify quote.jws --jwks keys.json --text snapshot.txt",
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return verifyReceipt(args[0], keysFile, textFile) },
	}
	verify.Flags().StringVar(&keysFile, "jwks", "", "`file` of the signer's /.well-known/jwks.json")
	verify.Flags().StringVar(&textFile, "text", "", "`file` of the snapshot's text, to check its hash and the span too")
	rotate := &cobra.Command{
		Use:   "rotate",
		Short: "Sign with a new key from now on; old receipts still verify",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return withDefaultTenant(command.Context(), *settings, func(program *app.App) error {
				err := program.Service.Notary().Rotate(command.Context())
				if err == nil {
					fmt.Println("Every server on this store now signs with a new key.")
				}
				return err
			}, app.ShareIndex, app.LeaveIndex)
		},
	}
	return groupCommand("receipt", "Verify receipts, and rotate their key", verify, rotate)
}

func verifyReceipt(compact, keysFile, textFile string) error {
	if keysFile == "" {
		return page.Errorf(page.CodeInvalidRequest, "give the signer's public keys with --jwks")
	}
	keysText, err := readText(keysFile)
	if err != nil {
		return err
	}
	var keys jose.JSONWebKeySet
	if err := json.Unmarshal([]byte(keysText), &keys); err != nil {
		return fmt.Errorf("%s is no JWK set: %w", keysFile, err)
	}
	const encodedBrace = "eyJ"
	if !strings.HasPrefix(compact, encodedBrace) {
		if compact, err = readText(compact); err != nil {
			return err
		}
	}
	// A mail may have wrapped it, and jq may have left its quotes.
	signed, err := receipt.Verify(strings.Trim(strings.Join(strings.Fields(compact), ""), `"`), keys)
	if err != nil {
		return err
	}
	verdict := "The signature is right."
	if textFile != "" {
		text, err := os.ReadFile(textFile)
		if err == nil {
			err = signed.CheckText(string(text))
		}
		if err != nil {
			return err
		}
		verdict = "The signature is right, and the text has these words at that span."
	}
	if signed.Source.FetchedBy == page.FetchedByCaller {
		verdict += " The page was posted or uploaded, so this does not show what a site said."
	}
	fmt.Fprintln(os.Stderr, verdict)
	return printIndented(signed)
}
