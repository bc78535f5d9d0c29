package sitemap_test

import (
	"compress/gzip"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"semantic-browser/internal/crawl/sitemap"
)

const urlset = `<?xml version="1.0" encoding="ISO-8859-1"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:image="i">
  <url><loc> http://a.test/?a=1&amp;b=2&c=3 </loc><image:image><image:loc>http://a.test/p.png</image:loc></image:image></url>
  <url><lastmod>2020-01-01</lastmod><loc><![CDATA[http://a.test/b]]></loc></url>
</urlset>`

func gzipped(text string) string {
	var packed strings.Builder
	writer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = io.WriteString(writer, text)
	writer.Close()
	return packed.String()
}

func TestParse(t *testing.T) {
	both := sitemap.Sitemap{Pages: []string{"http://a.test/?a=1&b=2&c=3", "http://a.test/b"}}
	justA := sitemap.Sitemap{Pages: []string{"/a"}}
	for _, test := range []struct {
		name, data string
		want       sitemap.Sitemap
		fault      string
	}{
		{"XML", urlset, both, ""},
		{"MarkAndBlankLines", "\ufeff\r\n" + urlset, both, ""},
		{"Gzip", gzipped(urlset), both, ""},
		{"Text", strings.Join(both.Pages, "\r\n\r\n"), both, ""},
		{"Index", "<sitemapindex><sitemap><loc>/s.xml</loc></sitemap></sitemapindex>", sitemap.Sitemap{Sitemaps: []string{"/s.xml"}}, ""},
		{"RSS", `<rss><channel><link>/</link><image><link>/logo</link></image><item><link>/a</link><guid>/b</guid></item></channel></rss>`, justA, ""},
		{"RSS1", `<rdf:RDF><channel><link>/</link></channel><item><link>/a</link></item></rdf:RDF>`, justA, ""},
		{"Atom", `<feed><link href="/"/><entry><link href="/e" rel="edit"/><link href="/a"/></entry></feed>`, justA, ""},
		{"CutShort", strings.TrimSuffix(urlset, "</urlset>"), both, "damaged"},
		{"DamagedGzip", gzipped(urlset)[:40], sitemap.Sitemap{}, "damaged"},
		{"LargeOnceUnpacked", gzipped(strings.Repeat(" ", sitemap.MaxBytes+1)), sitemap.Sitemap{}, "limit"},
		{"Page", "<!doctype html><html><p>Not found", sitemap.Sitemap{}, "not a sitemap"},
		{"Words", "Not found", sitemap.Sitemap{}, "not a sitemap"},
	} {
		t.Run(test.name, func(t *testing.T) {
			got, err := sitemap.Parse([]byte(test.data))
			assert.Equal(t, test.want, got)
			if test.fault == "" {
				assert.NoError(t, err)
			} else {
				assert.ErrorContains(t, err, test.fault)
			}
		})
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(urlset))
	f.Add([]byte(gzipped("http://a.test/")))
	f.Fuzz(func(t *testing.T, data []byte) {
		got, _ := sitemap.Parse(data)
		assert.NotContains(t, append(got.Pages, got.Sitemaps...), "")
	})
}
