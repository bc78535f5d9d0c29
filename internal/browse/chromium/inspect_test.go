package chromium_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/page"
	"semantic-browser/internal/surface/contract"
)

func TestInspect(t *testing.T) {
	got, err := shared.Inspect(t.Context(), page.Visit{URL: serve(t, routes{"/": html(`<body data-ui-contract=3>
		<label>Email <input data-testid=email required></label>
		<span id=caption>Send message</span><button data-testid=send aria-labelledby=caption>➤</button>
		<div hidden><button data-testid=stop>Stop <span aria-hidden=true>■</span></button></div>
		<div data-testid=status role=status>Idle</div><div id=host></div>
		<script>setTimeout(() => host.attachShadow({ mode: 'closed' }).innerHTML = '<a data-testid=home href=/><img alt=Home src=home.png></a>', 100)</script>`)})})
	require.NoError(t, err)

	assert.Equal(t, "3", got.Version)
	for i := range got.Elements {
		got.Elements[i].Name = strings.TrimSpace(got.Elements[i].Name)
	}
	assert.Equal(t, []contract.Element{
		{TestID: "email", Tag: "input", Name: "Email", Attrs: []string{"data-testid", "required"}},
		{TestID: "send", Tag: "button", Name: "Send message", Attrs: []string{"data-testid", "aria-labelledby"}},
		{TestID: "stop", Tag: "button", Name: "Stop", Attrs: []string{"data-testid"}},
		{TestID: "status", Tag: "div", Attrs: []string{"data-testid", "role"}},
		{TestID: "home", Tag: "a", Name: "Home", Attrs: []string{"data-testid", "href"}},
	}, got.Elements)
}
