package chromium_test

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"semantic-browser/internal/page"
)

func withHeader(name, value string, then http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set(name, value)
		then(w, r)
	}
}

func TestCapture_KeepsRepeatedRobotsHeadersApart(t *testing.T) {
	site := serve(t, routes{"/": func(w http.ResponseWriter, r *http.Request) {
		w.Header()["X-Robots-Tag"] = []string{"googlebot: nofollow", "noindex"}
		w.Header()["Content-Language"] = []string{"en", "cy"}
		html("Tides")(w, r)
	}})
	got := capture(t, page.Visit{URL: site + "/"})

	assert.Equal(t, map[string]string{"x-robots-tag": "googlebot: nofollow\nnoindex", "content-language": "en, cy"}, got.Page.Headers)
}

func TestCapture_FollowsRedirectsOfEveryKind(t *testing.T) {
	site := serve(t, routes{
		"/":         redirect("/meta"),
		"/meta":     html(`<meta http-equiv=refresh content="1; url=/header">Moved`),
		"/header":   withHeader("Refresh", "1; url=/script", html("Moved")),
		"/script":   html(`Moved<script>onload = () => setTimeout(() => location = '/last', 200)</script>`),
		"/last":     redirect("/dir/gone"),
		"/dir/gone": withHeader("ETag", `"7"`, status(http.StatusGone, `<a href=next>Gone</a>`)),
	})
	got := capture(t, page.Visit{URL: site + "/"})

	assert.Equal(t, site+"/", got.Page.URI)
	assert.Equal(t, site+"/dir/gone", got.Page.FinalURL)
	assert.Equal(t, http.StatusGone, got.Page.Status)
	assert.Equal(t, map[string]string{"etag": `"7"`}, got.Page.Headers)
	assert.Equal(t, []page.Redirect{
		{URL: site + "/", Status: 302},
		{URL: site + "/meta", Status: 200},
		{URL: site + "/header", Status: 200},
		{URL: site + "/script", Status: 200},
		{URL: site + "/last", Status: 302},
	}, got.Page.Redirects)
	assert.Equal(t, []string{site + "/dir/next"}, got.Links)
}

func TestCapture_ReportsTheAddressThatAScriptSet(t *testing.T) {
	site := serve(t, routes{"/": html(`<script>history.replaceState(null, '', '/app#/inbox')</script>`)})
	assert.Equal(t, site+"/app#/inbox", capture(t, page.Visit{URL: site}).Page.FinalURL)
}

func TestCapture_StatusIsData(t *testing.T) {
	for name, test := range map[string]struct {
		page       http.HandlerFunc
		status     int
		text, note string
	}{
		"NoContent":    {status(204, ""), 204, "", ""},
		"EmptyFailure": {status(404, ""), 404, "", ""},
		"ServerError":  {status(500, "Sorry"), 500, "Sorry", ""},
		"BasicAuth":    {withHeader("WWW-Authenticate", `Basic realm="x"`, status(401, "")), 401, "", page.DiagnosticLoginWall},
		"Challenge":    {status(403, "<title>Just a moment...</title>Wait"), 403, "Wait", page.DiagnosticBotChallenge},
	} {
		t.Run(name, func(t *testing.T) {
			got := capture(t, page.Visit{URL: serve(t, routes{"/": test.page})})
			assert.Equal(t, test.status, got.Page.Status)
			assert.Equal(t, test.text, got.Text)
			code, _, _ := strings.Cut(got.notes, ":")
			assert.Equal(t, test.note, code)
		})
	}
}

func TestCapture_Fails(t *testing.T) {
	closed := serveOn(t, "127.0.0.1", nil)
	closed.Close()
	for name, test := range map[string]struct {
		page http.HandlerFunc
		code page.Code
	}{
		"RedirectLoop":   {redirect("/"), page.CodeTargetUnreachable},
		"ScriptLoop":     {html("<script>location.reload()</script>"), page.CodeTargetUnreachable},
		"ClosedPort":     {redirect(closed.URL), page.CodeTargetUnreachable},
		"HangUp":         {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, page.CodeTargetUnreachable},
		"OtherScheme":    {redirect("file:///no/such/file"), page.CodeDestinationRefused},
		"Picture":        {reply("image/png", "\x89PNG"), page.CodeUnsupportedContent},
		"Archive":        {reply("application/octet-stream", "PK\x03\x04"), page.CodeUnsupportedContent},
		"DeclaredTooBig": {withHeader("Content-Length", strconv.Itoa(page.MaxBytes+1), unending("text/html", "<p>")), page.CodeTooLarge},
		"StreamedTooBig": {reply("text/html", "<!--"+strings.Repeat("x", page.MaxBytes)), page.CodeTooLarge},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := shared.Capture(t.Context(), page.Visit{URL: serve(t, routes{"/": test.page}), Wait: page.Wait{MaxWaitMs: 60_000}})
			requireCode(t, test.code, err)
		})
	}
}

// pdf is the smallest file that pdftotext reads: it rebuilds the missing cross-references.
func pdf(text string) string {
	content := "BT /F 12 Tf 72 720 Td (" + text + ") Tj ET"
	return fmt.Sprintf(`%%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length %d>> stream
%s
endstream endobj
trailer <</Root 1 0 R>>`, len(content), content)
}

func TestCapture_ReadsFiles(t *testing.T) {
	attached := func(file http.HandlerFunc) http.HandlerFunc {
		return withHeader("Content-Disposition", "attachment", file)
	}
	for name, test := range map[string]struct {
		file              http.HandlerFunc
		contentType, text string
	}{
		"PDF":            {attached(reply("application/pdf", pdf("Annual report"))), "application/pdf", "Annual report"},
		"Text":           {reply("text/plain", "<b>Plain</b> é"), "text/plain", "<b>Plain</b> é"},
		"Markdown":       {reply("text/markdown", "# Title"), "text/markdown", "Title"},
		"JSON":           {reply("application/json", `{"answer":42}`), "application/json", "answer"},
		"XHTML":          {reply("application/xhtml+xml", `<html xmlns="http://www.w3.org/1999/xhtml"><body><script/><p>Strict</p></body></html>`), "application/xhtml+xml", "Strict"},
		"UnlabelledHTML": {attached(reply("application/octet-stream", "<html><script>document.write('Ren' + 'dered')</script>")), "text/html", "Rendered"},
	} {
		t.Run(name, func(t *testing.T) {
			site := serve(t, routes{"/": redirect("/file"), "/file": test.file})
			got := capture(t, page.Visit{URL: site})
			assert.Equal(t, site+"/file", got.Page.FinalURL)
			assert.Equal(t, http.StatusOK, got.Page.Status)
			assert.Equal(t, test.contentType, got.Page.ContentType)
			assert.Contains(t, got.Text, test.text)
		})
	}
}

func TestCapture_KeepsAPageThatStartsADownload(t *testing.T) {
	site := serve(t, routes{
		"/leaves": html(`Thank you<script>onload = () => location = '/setup'</script>`), "/setup": reply("application/zip", "PK"),
		// The timer keeps the page from settling before the file has answered.
		"/saves":     html(`Thank you<a id=a href=/ports.csv download></a><script>a.click(); setTimeout(() => {}, 1000)</script>`),
		"/ports.csv": reply("text/csv", "port,minutes\nMull,50\n"),
	})
	for _, path := range []string{"/leaves", "/saves"} {
		got := capture(t, page.Visit{URL: site + path})
		assert.Equal(t, "Thank you", got.Text, path)
		assert.Contains(t, got.notes, "download_skipped", path)
	}
}

func TestCapture_DecodesAsABrowserDoes(t *testing.T) {
	const japaneseText, frenchText = "これは日本語のページです。文字化けしないことを確かめます。", "Un café, s’il vous plaît : déjà vu à Noël."
	for name, test := range map[string]struct {
		encoding                encoding.Encoding
		contentType, head, text string
	}{
		"Header":         {japanese.ShiftJIS, "text/html; charset=Shift_JIS", "", japaneseText},
		"Meta":           {japanese.EUCJP, "text/html", "<meta charset=euc-jp>", japaneseText},
		"Undeclared":     {japanese.ShiftJIS, "text/html", "", japaneseText},
		"UndeclaredUTF8": {unicode.UTF8, "text/html", "", frenchText},
		"Undeclared1252": {charmap.Windows1252, "text/html", "", frenchText},
		"ByteOrderMark":  {unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "text/html", "", japaneseText},
		"PlainText":      {japanese.ShiftJIS, "text/plain; charset=shift_jis", "", japaneseText},
	} {
		t.Run(name, func(t *testing.T) {
			body, err := test.encoding.NewEncoder().String(test.head + test.text)
			require.NoError(t, err)
			got := capture(t, page.Visit{URL: serve(t, routes{"/": reply(test.contentType, body)})})
			assert.Equal(t, test.text, got.Text)
			assert.NotContains(t, got.Rendered.HTML, "euc-jp")
		})
	}
}

func TestCapture_DismissesDialogs(t *testing.T) {
	got := captureHTML(t, `<script>alert('Hello'); document.write(confirm('Sure?'), ' ', prompt('Name?')); print()</script>`)
	assert.Equal(t, "false null", got.Text)
	assert.Contains(t, got.notes, `dialog_dismissed: alert "Hello"`)
}

func TestCapture_ReportsWhatALocalPageLacks(t *testing.T) {
	got := capture(t, page.Visit{URL: localOrigin})
	assert.Equal(t, "Rendered inside", got.Text)
	assert.ElementsMatch(t, []string{
		"script_error: ReferenceError: missing is not defined (" + localOrigin + "/, line 2)",
		"resource_failed: " + localOrigin + "/gone.css answered 404 Not Found",
		"resource_failed: " + localOrigin + "/gone.png answered 404 Not Found",
	}, got.Snapshot.Diagnostics)
}

func TestCapture_CapsDiagnostics(t *testing.T) {
	got := captureHTML(t, `<script>for (let i = 0; i < 50; i++) Promise.reject(new Error(i + 'x'.repeat(5000)))</script>`)
	assert.Len(t, got.Snapshot.Diagnostics, 11)
	assert.Contains(t, got.notes, "script_error: 40 more are not listed")
	assert.Less(t, len(got.notes), 5000)
}

func TestCapture_ListsRequests(t *testing.T) {
	site := serve(t, routes{
		"/":          html(`<img src=/photo.jpg><script>(async () => { for (const url of ['/moved', '/long', '/binary']) await (await fetch(url)).text() })()</script>`),
		"/photo.jpg": func(http.ResponseWriter, *http.Request) { t.Error("a picture was loaded") },
		"/moved":     redirect("/data"),
		"/data":      reply("application/json", `{"é":1}`),
		"/long":      reply("text/plain", strings.Repeat("x", 1<<20)),
		"/binary":    reply("application/octet-stream", "\x00\x01"),
	})
	got := capture(t, page.Visit{URL: site})

	assert.Subset(t, got.Network.Requests, []page.Request{
		{URL: site + "/", Method: "GET", Type: "Document", Status: 200},
		{URL: site + "/photo.jpg", Method: "GET", Type: "Image", Error: "skipped: images, fonts and media load only for a screenshot"},
		{URL: site + "/moved", Method: "GET", Type: "Fetch", Status: 302},
		{URL: site + "/data", Method: "GET", Type: "Fetch", Status: 200, Body: `{"é":1}`},
		{URL: site + "/binary", Method: "GET", Type: "Fetch", Status: 200},
	})
	i := slices.IndexFunc(got.Network.Requests, func(r page.Request) bool { return r.BodyTruncated })
	require.Positive(t, i)
	assert.Equal(t, 256<<10, len(got.Network.Requests[i].Body))
}
