package mcp

import (
	"context"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// listPlainTypes lists each argument with one type. A slice or a pointer is also
// null, which calls may still send, but Gemini refuses every request while any
// tool has a list of types.
func listPlainTypes(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, request)
		if listed, ok := result.(*mcp.ListToolsResult); ok && listed != nil {
			for i, tool := range listed.Tools {
				plain := *tool
				plain.InputSchema = withoutNull(tool.InputSchema.(*jsonschema.Schema).CloneSchemas())
				listed.Tools[i] = &plain
			}
		}
		return result, err
	}
}

func withoutNull(schema *jsonschema.Schema) *jsonschema.Schema {
	if schema == nil {
		return nil
	}
	if i := slices.IndexFunc(schema.Types, func(name string) bool { return name != "null" }); i >= 0 {
		schema.Type, schema.Types = schema.Types[i], nil
	}
	withoutNull(schema.Items)
	withoutNull(schema.AdditionalProperties)
	for _, property := range schema.Properties {
		withoutNull(property)
	}
	return schema
}
