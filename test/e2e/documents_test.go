package e2e_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/client"
)

func TestAnUploadIsAPageWithAHistory(t *testing.T) {
	t.Parallel()
	c := start(t)
	const route = "POST /v1/documents?name=fares.csv&index=true"
	first := ok[client.ReadReply](c, route, "\uFEFFRoute;Fare\r\nHarbour;4,20\r\nAirport;9,80\r\n")
	assert.Equal(t, "urn:upload:fares.csv", first.URL)
	assert.Contains(t, first.Markdown, "| Airport | 9,80 |")
	assert.Contains(t, c.send("GET /v1/tables?q=airport", nil).body, "9,80")
	assert.Contains(t, c.send("POST /v1/citations", object{"pageId": first.PageID, "quotes": []string{"Airport 9,80"}}).body, `"verified":true`)

	second := ok[client.ReadReply](c, route, "Route;Fare\nHarbour;4,20\nAirport;10,50\n")
	require.Equal(t, first.PageID, second.PageID)
	changes := c.send("GET /v1/pages/"+first.PageID+"/changes", nil).body
	assert.Contains(t, changes, `"row":"Airport"`)
	assert.Contains(t, changes, `"column":"Fare"`)
}

func TestABadUploadNamesItsCause(t *testing.T) {
	t.Parallel()
	c := start(t)
	assert.Contains(t, c.refused("POST /v1/documents?name=a.docx", "PK\x03\x04cut", http.StatusUnprocessableEntity, "unsupported_content"), "cut")
	assert.Contains(t, c.refused("POST /v1/documents?name=a.txt&include=p[", "Words.", http.StatusBadRequest, "invalid_request"), "p[")
}

func TestAnAmbiguousUploadIsReadRightOrSaysSo(t *testing.T) {
	t.Parallel()
	c := start(t)
	assert.Contains(t, ok[client.ReadReply](c, "POST /v1/documents?name=a.csv", "amount\n1,200\n3,400\n").Markdown, "1,200")
	assert.Contains(t, c.send("POST /v1/documents?name=a.tsv", "id\ttext\n1\t\"Hello\n2\tplain\n3\tbye\"\n").body, "csv_lines_joined")
	assert.Contains(t, c.send("POST /v1/documents?name=a.txt&maxChar=3", "Words.").body, "field_ignored: maxChar")
}
