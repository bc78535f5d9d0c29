package artifact_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/page"
	"semantic-browser/internal/surface/artifact"
)

const (
	open  = `<goose_artifact id="app">`
	index = `<goose_file path="index.html"><![CDATA[<p>hi</p>]]></goose_file>`
	end   = `</goose_artifact>`
)

const chatty = "Sure! Here is the app.\n```xml\n" + `<goose_thought>A counter, in three files.</goose_thought>
<goose_artifact id="counter" title="1 > 0">
  <goose_file path="index.html">
    <![CDATA[<p id=n>&amp; 日本語</p>]]>
  </goose_file>
  <goose_file path="./js/app.js"><![CDATA[if (a[b[0]]]]>
    <![CDATA[>1) say("</goose_file>");]]></goose_file>
  <goose_file path="empty.css"/>
  <goose_action type="shell" cwd="js">npm i &amp;&amp; npm start</goose_action>
</goose_artifact>
` + "```\nEnjoy!"

// parsed is all that a parser tells.
type parsed struct {
	artifact *artifact.Artifact
	events   []artifact.Event
	err      error
}

func parse(chunks ...string) parsed {
	var got parsed
	parser := artifact.NewParser(func(e artifact.Event) { got.events = append(got.events, e) })
	for _, chunk := range chunks {
		_, _ = parser.Write([]byte(chunk)) // Finish repeats the error.
	}
	got.artifact, got.err = parser.Finish()
	return got
}

func mustParse(t require.TestingT, stream string) *artifact.Artifact {
	got := parse(stream)
	require.NoError(t, got.err)
	return got.artifact
}

func issues(a *artifact.Artifact) string {
	var listed []string
	for _, issue := range a.Issues {
		listed = append(listed, fmt.Sprintf("%s@%d", issue.Code, issue.Line))
	}
	return strings.Join(listed, " ")
}

func contents(a *artifact.Artifact) map[string]string {
	files := map[string]string{}
	for _, file := range a.Files {
		files[file.Path] = string(file.Content)
	}
	return files
}

func TestParser(t *testing.T) {
	a := mustParse(t, chatty)
	assert.Equal(t, "counter", a.Name)
	assert.Equal(t, map[string]string{
		"index.html": "<p id=n>&amp; 日本語</p>", "js/app.js": `if (a[b[0]]>1) say("</goose_file>");`, "empty.css": "",
	}, contents(a))
	assert.Equal(t, 27, a.Files[0].Bytes)
	assert.Equal(t, "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855", a.Files[2].SHA256)
	assert.Equal(t, []string{"A counter, in three files."}, a.Thoughts)
	assert.Equal(t, []artifact.Action{{Type: "shell", Command: "npm i && npm start", Attributes: map[string]string{"cwd": "js"}}}, a.Actions)
	assert.Equal(t, "prose_dropped@1 fence_dropped@2 fence_dropped@13 prose_dropped@14", issues(a))
}

func TestParserReportsEachPartAsItCloses(t *testing.T) {
	var types []artifact.EventType
	parser := artifact.NewParser(func(e artifact.Event) { types = append(types, e.Type) })
	for i, part := range []string{"<goose_thought>a</goose_thought>", open + index, "<goose_action>ls</goose_action>"} {
		_, err := parser.Write([]byte(part))
		require.NoError(t, err)
		require.Len(t, types, i+1)
	}
	assert.Equal(t, []artifact.EventType{artifact.EventThought, artifact.EventFile, artifact.EventAction}, types)
}

func TestParserToleratesSlips(t *testing.T) {
	for name, tc := range map[string]struct{ before, tag, body, want, issues string }{
		"ByteOrderMark":     {before: "\uFEFF", body: "<![CDATA[\r\n a\xff\r\n]]>\r\n", want: "\r\n a\xff\r\n"},
		"UpperCase":         {tag: "<GOOSE_FILE\n PATH = 'index.html' >", body: "<![CDATA[a]]>", want: "a"},
		"BareAttribute":     {tag: "<goose_file filePath=index.html>", body: "<![CDATA[a]]>", want: "a"},
		"TagInProse":        {before: "I use `<goose_file>` tags.", body: "<![CDATA[a]]>", want: "a", issues: "prose_dropped@1"},
		"TagInReasoning":    {before: "\uFEFF\n<Think>One <goose_artifact>, with a <goose_file path='a</THINK>", body: "<![CDATA[a]]>", want: "a", issues: "prose_dropped@2"},
		"DraftInReasoning":  {before: "<thinking></think>" + open + index + end + "</thinking>", body: "<![CDATA[a]]>", want: "a", issues: "prose_dropped@1"},
		"ThinkInProse":      {before: "No <think> here.", body: "<![CDATA[<think>]]>", want: "<think>", issues: "prose_dropped@1"},
		"TagInThought":      {before: "<goose_thought>One <goose_file> in <![CDATA[ will do.</goose_thought>", body: "<![CDATA[a]]>", want: "a"},
		"FenceAroundCDATA":  {body: "\n```html\n<![CDATA[a]]>\n```\n", want: "a", issues: "fence_dropped@2 fence_dropped@4"},
		"FenceInCDATA":      {body: "<![CDATA[```\na\n```]]>", want: "```\na\n```", issues: "fence_kept@1"},
		"NoCDATA":           {body: "<p>&lt;</p>", want: "<p>&lt;</p>", issues: "missing_cdata@1"},
		"NoCDATAButEscaped": {body: "&lt;p&gt;&amp;lt;", want: "<p>&lt;", issues: "missing_cdata@1"},
		"NoCDATAButFenced":  {body: "\n```html\n<p>\n```\n", want: "<p>\n", issues: "missing_cdata@1 fence_dropped@2"},
		"OwnCDATA":          {body: "<svg><![CDATA[a]]></svg>", want: "<svg><![CDATA[a]]></svg>", issues: "missing_cdata@1"},
		"UnescapedEnd":      {body: "<![CDATA[a[b[0]]>1 <b>]]>", want: "a[b[0]]>1 <b>", issues: "unescaped_cdata_end@1"},
		"DoubledEnd":        {body: "<![CDATA[a]]>]]>", want: "a", issues: "unescaped_cdata_end@1"},
		"SwallowedFile": {
			body: "<![CDATA[a</goose_file><goose_file path='b'><![CDATA[b]]>", want: "a</goose_file><goose_file path='b'><![CDATA[b",
			issues: "possibly_unclosed_cdata@1",
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := mustParse(t, tc.before+open+cmp.Or(tc.tag, `<goose_file path="index.html">`)+tc.body+"</goose_file >"+end)
			assert.Equal(t, map[string]string{"index.html": tc.want}, contents(a))
			assert.Equal(t, tc.issues, issues(a))
		})
	}
}

func TestParserRejects(t *testing.T) {
	file := func(path string) string { return `<goose_file path="` + path + `"/>` }
	var many strings.Builder
	for i := range artifact.MaxFiles {
		many.WriteString(file(fmt.Sprint(i)))
	}
	// The fault is on line 2 of each stream.
	for cause, stream := range map[string]string{
		"has no <goose_artifact>":         "Sorry,\nno.",
		"ends inside <goose_artifact>":    "\n" + open + index,
		"ends inside the CDATA section":   open + "\n<goose_file path='a'><![CDATA[\n</goose_file>" + end,
		"ends inside <think>":             "\n<think>\n" + open + index + end,
		"ends inside <goose_thought>":     open + index + end + "\n<goose_thought>\n",
		"ends inside the <goose_action>":  open + index + end + "\n<goose_action type='she",
		"is not closed before the <goose": open + "\n<goose_file path='a'><![CDATA[]]>\n" + index + end,
		"is not closed before the </goos": open + index + "\n<goose_action>ls\n" + end,
		"<goose_thought> is not closed":   open + "\n<goose_thought>a" + index + "<goose_thought>b</goose_thought>" + end,
		"closes nothing":                  open + index + "\n</goose_file>" + end,
		"stands outside":                  open + end + "\n" + index,
		"a second <goose_artifact>":       open + index + end + "\n" + open + end,
		"tag does not end":                open + "\n<goose_file path='a' <![CDATA[",
		"text outside its CDATA":          open + "<goose_file path='a'><![CDATA[a]]>\nDone!</goose_file>",
		"has no index.html":               open + file("app/index.html") + file("Index.html") + "\n" + end,
		"has no path":                     open + "\n<goose_file>",
		"is absolute":                     open + "\n" + file("/etc/passwd"),
		`has ".."`:                        open + "\n" + file("a/&#46;./b"),
		"not as a JSON string":            open + "\n" + `<goose_file path=\"a.js\">`,
		"has a backslash":                 open + "\n" + file(`..\a`),
		"has one of":                      open + "\n" + file("C:/a"),
		"has an empty":                    open + "\n" + file("a/"),
		"cannot be printed":               open + "\n" + file("a\u202e.js"),
		"lies in .git":                    open + "\n" + file(".Git/config"),
		"Windows cannot store":            open + "\n" + file("nul.txt"),
		"is too long":                     open + "\n" + file(strings.Repeat("a", 256)),
		`repeats "index.html" from line`:  open + index + "\n" + file("./INDEX.html"),
		"a file and a folder":             open + file("js/a/b") + "\n" + file("js"),
		"more than 200 files":             open + many.String() + "\n" + index,
		"more than 1000 thoughts":         strings.Repeat("<goose_thought/>", artifact.MaxNotes) + "\n<goose_action/>",
		"larger than 2 MiB":               open + "\n<goose_file path='a'><![CDATA[" + strings.Repeat("a", artifact.MaxFileBytes+1) + "]]></goose_file>",
		"longer than 8 MiB":               open + index + end + "\n" + strings.Repeat(" ", artifact.MaxStreamBytes),
	} {
		t.Run(cause, func(t *testing.T) {
			got := parse(stream)
			require.Equal(t, page.CodeArtifactRejected, page.CodeOf(got.err))
			assert.Nil(t, got.artifact)
			assert.ErrorContains(t, got.err, cause)
			assert.Equal(t, 2, page.Public(got.err).Details["line"])
		})
	}
}

func TestIssuesAreBounded(t *testing.T) {
	a := mustParse(t, strings.Repeat("so<goose_thought/>", 500)+open+index+end)
	require.Len(t, a.Issues, 101)
	assert.Equal(t, artifact.TooManyIssues, a.Issues[100].Code)
}

func TestPromptShowsAValidStreamAndTheLimits(t *testing.T) {
	example := artifact.Prompt[strings.Index(artifact.Prompt, "<goose_thought>"):strings.Index(artifact.Prompt, "Rules:")]
	a := mustParse(t, example)
	assert.Len(t, a.Files, 2)
	assert.Empty(t, a.Issues)
	assert.Contains(t, artifact.Prompt, fmt.Sprintf("%d files, %d MiB a file and %d MiB", artifact.MaxFiles, artifact.MaxFileBytes>>20, artifact.MaxStreamBytes>>20))
}
