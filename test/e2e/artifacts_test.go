package e2e_test

import (
	"archive/zip"
	"bufio"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/client"
)

const (
	streamStart = "Sure! Here is your app:\n```xml\n" + `<goose_artifact id="counter">
<goose_file path="index.html"><![CDATA[<!doctype html><link rel="stylesheet" href="style.css"><script src="gone.js"></script>
<body data-ui-contract="1"><main><p id="out"></p><p class="unseen">Unseen.</p><button data-testid="add">Add one</button></main>
<script type="module" src="js/app.js"></script>]]></goose_file>
`
	streamEnd = `<goose_thought>Keep it small.</goose_thought>
<goose_file path="style.css"><![CDATA[.unseen { display: none }]]></goose_file>
<goose_file path="js/app.js"><![CDATA[out.textContent = "Zähler: " + 6 * 7; missingFunction();]]></goose_file>
<goose_action type="shell">npm install</goose_action>
</goose_artifact>` + "\n```\nEnjoy!"
)

func TestArtifact(t *testing.T) {
	t.Parallel()
	api := start(t)
	created := ok[client.Artifact](api, "POST /v1/artifacts", streamStart+streamEnd)
	require.Len(t, created.Files, 3)
	assert.NotEmpty(t, created.Issues)
	assert.Equal(t, "npm install", created.Actions[0].Command)
	route := "/v1/artifacts/" + created.ArtifactID
	assert.Equal(t, created, ok[client.Artifact](api, "GET "+route, nil))

	page := ok[client.ReadReply](api, "POST /v1/read", object{"url": created.PreviewURL})
	assert.Contains(t, page.Markdown, "Zähler: 42")
	assert.NotContains(t, page.Markdown, "Unseen")
	assert.Contains(t, strings.Join(page.Diagnostics, "\n"), "missingFunction")
	assert.Contains(t, strings.Join(page.Diagnostics, "\n"), "gone.js")

	checked := ok[client.ContractReply](api, "POST /v1/contracts/check", object{"url": created.PreviewURL, "contract": object{
		"version": "1", "hooks": []object{{"testId": "add", "tag": "button", "name": "Add {count}"}, {"testId": "reset"}},
	}})
	require.Len(t, checked.Violations, 1)
	assert.Equal(t, "reset", checked.Violations[0].TestID)

	download := api.send("GET "+route+"/zip", nil).body
	archive, err := zip.NewReader(strings.NewReader(download), int64(len(download)))
	require.NoError(t, err)
	assert.Len(t, archive.File, 3)

	assert.Equal(t, http.StatusNoContent, api.send("DELETE "+route, nil).status)
	api.refused("GET "+route, nil, http.StatusNotFound, "not_found")
	assert.Equal(t, http.StatusNotFound, ok[client.ReadReply](api, "POST /v1/read", object{"url": created.PreviewURL}).Status)

	assert.Contains(t, api.refused("POST /v1/artifacts", streamStart, http.StatusUnprocessableEntity, "artifact_rejected"), "goose_artifact")
	assert.Contains(t, api.send("GET /v1/artifacts/prompt", nil).body, "<goose_file")
}

func TestArtifactReportsFilesWhileItStreams(t *testing.T) {
	t.Parallel()
	body, model := io.Pipe()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, start(t).url+"/v1/artifacts", body)
	require.NoError(t, err)
	request.Header.Set("Accept", "text/event-stream")
	go func() { _, _ = io.WriteString(model, streamStart) }()
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()

	var events []string
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		name, isEvent := strings.CutPrefix(lines.Text(), "event: ")
		if !isEvent {
			continue
		}
		// The rest is written only once the first file has been reported.
		if events = append(events, name); len(events) == 1 {
			_, err := io.WriteString(model, streamEnd)
			require.NoError(t, err)
			require.NoError(t, model.Close())
		}
	}
	assert.Equal(t, []string{"file", "thought", "file", "file", "action", "artifact"}, events)
}
