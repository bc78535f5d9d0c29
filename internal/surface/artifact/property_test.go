package artifact_test

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"semantic-browser/internal/page"
	"semantic-browser/internal/surface/artifact"
)

// trickyText is made of the protocol's own pieces.
var trickyText = rapid.Custom(func(t *rapid.T) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{
		"]", "]]>", ">", "<", "<![CDATA[", "<goose_file path='a'>", "</goose_file>", "<goose_thought>", "</goose_thought>", "<goose_", end,
		"```", "\n", "\r\n", " ", "&amp;", "é", "😀", "\xff", "\x00", `"`,
	}), 0, 12).Draw(t, "pieces"), "")
})

func chunked(t *rapid.T, stream string) []string {
	var chunks []string
	for stream != "" {
		size := rapid.IntRange(1, min(len(stream), 20)).Draw(t, "size")
		chunks, stream = append(chunks, stream[:size]), stream[size:]
	}
	return chunks
}

func TestFilesSurviveAnyChunking(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want, stream := map[string]string{"index.html": "<p>hi</p>"}, "Here it is:\n"+open+index
		for i, content := range rapid.SliceOfN(trickyText, 1, 4).Draw(t, "contents") {
			path := fmt.Sprintf("dossié/%d.js", i)
			want[path] = content
			stream += fmt.Sprintf("<goose_file path=%q>\n<![CDATA[%s]]>\n</goose_file>", path, strings.ReplaceAll(content, "]]>", "]]]]><![CDATA[>"))
		}
		got := parse(chunked(t, stream+end)...)
		require.NoError(t, got.err)
		require.Equal(t, want, contents(got.artifact))
	})
}

func TestDamagedStreamsReadTheSameInAnyChunking(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		at := rapid.IntRange(0, len(chatty)).Draw(t, "at")
		stream := chatty[:at] + trickyText.Draw(t, "damage") + chatty[at:]
		require.Equal(t, parse(stream), parse(chunked(t, stream)...))
	})
}

func TestReasoningIsSkippedInAnyChunking(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		stream := "<think>" + trickyText.Draw(t, "reasoning") + "</think>" + open + index + end
		got := parse(chunked(t, stream)...)
		require.NoError(t, got.err)
		require.Equal(t, parse(stream), got)
	})
}

func TestNoCutStreamIsAccepted(t *testing.T) {
	for length := range strings.Index(chatty, end) + len(end) {
		require.Equal(t, page.CodeArtifactRejected, page.CodeOf(parse(chatty[:length]).err), chatty[:length])
	}
}

func FuzzParser(f *testing.F) {
	f.Add(chatty, uint(100))
	f.Add(open+"<goose_file path=index.html>\n```\na\n```\n</goose_file>"+end, uint(30))
	f.Fuzz(func(t *testing.T, stream string, cut uint) {
		cut %= uint(len(stream) + 1)
		got := parse(stream)
		require.Equal(t, got, parse(stream[:cut], stream[cut:]))
		if got.err != nil {
			require.Equal(t, page.CodeArtifactRejected, page.CodeOf(got.err))
			return
		}
		files := contents(got.artifact)
		require.Contains(t, files, artifact.EntryPoint)
		require.Len(t, files, len(got.artifact.Files))
		for path := range files {
			require.True(t, fs.ValidPath(path), path)
		}
	})
}

// BenchmarkParser shows that time is linear: MB/s holds as the stream grows to its limit.
func BenchmarkParser(b *testing.B) {
	for _, tc := range []struct{ name, prefix, unit, suffix string }{
		{"Code", "<![CDATA[", "for (i = 0; i < a[b[0]]; i++) f(i);\n", "]]>"},
		{"NearMarkers", "<![CDATA[]]>", "<goose_fil]]]><![CDAT", "]]>"},
		{"NoCDATA", "", "a &lt; b\n", ""},
	} {
		for _, size := range []int{artifact.MaxStreamBytes / 16, artifact.MaxStreamBytes} {
			stream := open + index
			for i := range 8 {
				stream += fmt.Sprintf("<goose_file path=%d>%s%s%s</goose_file>", i, tc.prefix, strings.Repeat(tc.unit, (size/8-100)/len(tc.unit)), tc.suffix)
			}
			b.Run(fmt.Sprintf("%s/%dKiB", tc.name, size>>10), func(b *testing.B) {
				b.SetBytes(int64(len(stream)))
				for b.Loop() {
					require.NoError(b, parse(stream, end).err)
				}
			})
		}
	}
}
