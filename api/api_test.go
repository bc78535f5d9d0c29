package api_test

import (
	"maps"
	"reflect"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/api"
	"semantic-browser/internal/crawl"
	"semantic-browser/internal/crawl/runevent/projection"
	"semantic-browser/internal/index"
	"semantic-browser/internal/page"
	"semantic-browser/internal/service"
)

// The server reads and writes the service's own types, so nothing else ties their fields to the contract.
func TestContractNamesEveryField(t *testing.T) {
	spec, err := openapi3.NewLoader().LoadFromData(api.Spec)
	require.NoError(t, err)
	require.NoError(t, spec.Validate(t.Context()))
	for name, value := range map[string]any{
		"BrowseRequest": service.BrowseRequest{}, "BrowseReply": service.BrowseReply{},
		"AnalyzeRequest": service.AnalyzeRequest{}, "IndexRequest": service.IndexRequest{},
		"ReadRequest": service.ReadRequest{}, "ReadReply": service.ReadReply{},
		"CitationsRequest": service.CitationsRequest{}, "CitationsReply": service.CitationsReply{},
		"ContractRequest": service.ContractRequest{}, "ContractReply": service.ContractReply{},
		"DeriveRequest": service.DeriveRequest{}, "DeriveReply": service.DeriveReply{},
		"TabRequest": service.TabRequest{}, "ActRequest": service.ActRequest{}, "Tab": service.TabReply{}, "ActionFailure": page.ActionFailure{},
		"History": service.History{}, "Changes": service.Changes{}, "Artifact": service.Artifact{}, "Readiness": service.Readiness{},
		"PageHits": index.Results[index.PageDoc]{}, "SegmentHits": index.Results[index.SegmentDoc]{},
		"EntityHits": index.Results[index.EntityDoc]{}, "TableHits": index.Results[index.TableDoc]{},
		"CrawlList": crawl.List{}, "CrawlPageList": crawl.PageList{}, "RunView": projection.View{},
		"ScheduleList": crawl.ScheduleList{}, "CrawlDocument": crawl.Document{}, "MapRequest": crawl.MapRequest{}, "SiteMap": crawl.SiteMap{},
	} {
		compare(t, name, reflect.TypeOf(value), spec.Components.Schemas[name].Value)
	}
}

func compare(t *testing.T, path string, goType reflect.Type, schema *openapi3.Schema) {
	properties := propertiesOf(schema)
	switch kind := goType.Kind(); {
	case kind == reflect.Pointer:
		compare(t, path, goType.Elem(), schema)
	case kind == reflect.Slice && schema.Items != nil:
		compare(t, path+"[]", goType.Elem(), schema.Items.Value)
	case kind == reflect.Struct && len(properties) > 0:
		for _, field := range reflect.VisibleFields(goType) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name == "" || name == "-" {
				continue
			}
			if property, listed := properties[name]; listed {
				compare(t, path+"."+name, field.Type, property.Value)
			} else {
				assert.NotNil(t, schema.AdditionalProperties.Has, "%s.%s is not in the contract", path, name)
			}
			delete(properties, name)
		}
		delete(properties, "diagnostics") // the front end adds them to any reply
		assert.Empty(t, properties, "%s lacks fields of the contract", path)
	}
}

func propertiesOf(schema *openapi3.Schema) openapi3.Schemas {
	properties := openapi3.Schemas{}
	maps.Copy(properties, schema.Properties)
	for _, part := range schema.AllOf {
		maps.Copy(properties, propertiesOf(part.Value))
	}
	return properties
}
