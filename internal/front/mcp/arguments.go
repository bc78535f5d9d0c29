package mcp

import (
	"context"
	"regexp"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// quotedArgument finds the value in the SDK's refusal of an argument's type.
var quotedArgument = regexp.MustCompile(`(?s)^(validating "arguments": .*?: type:) .* (has type "\w+", want .*)$`)

// withholdArguments keeps such a value out of the reply. It may be a PIN that was sent as a number, or all the actions as one string.
func withholdArguments(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, request)
		if called, ok := result.(*mcp.CallToolResult); ok && called != nil && called.IsError {
			for _, content := range called.Content {
				if text, ok := content.(*mcp.TextContent); ok {
					text.Text = quotedArgument.ReplaceAllString(text.Text, "$1 the value $2")
				}
			}
		}
		return result, err
	}
}
