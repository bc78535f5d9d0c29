package firecrawl

import (
	"fmt"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"semantic-browser/internal/service"
)

type change struct {
	PreviousScrapeAt *time.Time `json:"previousScrapeAt"`
	// PreviousSnapshotID is ours, for /v1/pages/{id}/changes.
	PreviousSnapshotID string    `json:"previousSnapshotId,omitzero"`
	Status             string    `json:"changeStatus"`
	Visibility         string    `json:"visibility"`
	Diff               *lineDiff `json:"diff,omitzero"`
}

func changeOf(scraped service.Scraped, withDiff bool) *change {
	tracked, result := scraped.Change, &change{Status: "new", Visibility: "visible"}
	if tracked.PreviousID == "" {
		return result
	}
	result.PreviousScrapeAt, result.PreviousSnapshotID = &tracked.PreviousAt, tracked.PreviousID
	switch {
	case tracked.IsGone:
		result.Status = "removed"
	case tracked.PreviousMarkdown == scraped.Markdown:
		result.Status = "same"
	case withDiff:
		result.Diff = diffOf(tracked.PreviousMarkdown, scraped.Markdown)
		fallthrough
	default:
		result.Status = "changed"
	}
	return result
}

// lineDiff is a unified diff, as text and in the shape that the parse-diff package gives it.
type lineDiff struct {
	Text string `json:"text"`
	JSON struct {
		Files []diffFile `json:"files"`
	} `json:"json"`
}

type diffFile struct {
	From   string  `json:"from"`
	To     string  `json:"to"`
	Chunks []chunk `json:"chunks"`
}

type chunk struct {
	Content string     `json:"content"`
	Changes []diffLine `json:"changes"`
}

// diffLine has its number as Line if it was added or deleted, and otherwise one for each side.
type diffLine struct {
	Type    string `json:"type"`
	Normal  bool   `json:"normal,omitzero"`
	Add     bool   `json:"add,omitzero"`
	Del     bool   `json:"del,omitzero"`
	Line    int    `json:"ln,omitzero"`
	Before  int    `json:"ln1,omitzero"`
	After   int    `json:"ln2,omitzero"`
	Content string `json:"content"`
}

func diffOf(before, after string) *lineDiff {
	ended := func(text string) string { return strings.TrimSuffix(text, "\n") + "\n" }
	before, after = ended(before), ended(after)
	unified, _ := udiff.ToUnifiedDiff("previous", "current", before, udiff.Lines(before, after), udiff.DefaultContextLines) // the edits are this text's
	file := diffFile{From: unified.From, To: unified.To}
	shift := 0
	for _, hunk := range unified.Hunks {
		piece, grown := chunkOf(hunk.Lines, hunk.FromLine, hunk.FromLine+shift)
		file.Chunks, shift = append(file.Chunks, piece), shift+grown
	}
	var text strings.Builder
	fmt.Fprintf(&text, "--- %s\n+++ %s\n", file.From, file.To)
	for _, piece := range file.Chunks {
		text.WriteString(piece.Content + "\n")
		for _, line := range piece.Changes {
			text.WriteString(line.Content + "\n")
		}
	}
	result := &lineDiff{Text: text.String()}
	result.JSON.Files = []diffFile{file}
	return result
}

// chunkOf numbers a hunk's lines, and says by how many it makes the text grow.
func chunkOf(lines []udiff.Line, from, to int) (piece chunk, grown int) {
	old, fresh := 0, 0
	for _, line := range lines {
		content := strings.TrimSuffix(line.Content, "\n")
		switch line.Kind {
		case udiff.Delete:
			piece.Changes = append(piece.Changes, diffLine{Type: "del", Del: true, Line: from + old, Content: "-" + content})
			old++
		case udiff.Insert:
			piece.Changes = append(piece.Changes, diffLine{Type: "add", Add: true, Line: to + fresh, Content: "+" + content})
			fresh++
		default:
			piece.Changes = append(piece.Changes, diffLine{Type: "normal", Normal: true, Before: from + old, After: to + fresh, Content: " " + content})
			old, fresh = old+1, fresh+1
		}
	}
	piece.Content = fmt.Sprintf("@@ -%d,%d +%d,%d @@", from, old, to, fresh)
	return piece, fresh - old
}
