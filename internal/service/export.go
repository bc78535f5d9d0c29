package service

import (
	"context"
	"encoding/json"
	"strings"

	"semantic-browser/internal/read/export"
)

// Format is a kind of export, and the end of its file's name.
type Format string

// The formats.
const (
	FormatHTML     Format = "snapshot.html"
	FormatText     Format = "snapshot.text"
	FormatAnalysis Format = "analysis.json"
	FormatSummary  Format = "summary.md"
	FormatTables   Format = "tables.csv"
)

const typeCSV = "text/csv"

// File is something to download.
type File struct {
	Name, ContentType string
	Data              []byte
}

// ForExcel begins a CSV file with a byte order mark, without which Excel takes it for the system's legacy charset.
// Other files, and an empty one, stay as they are.
func (f File) ForExcel() File {
	if strings.HasPrefix(f.ContentType, typeCSV) && len(f.Data) > 0 {
		f.Data = append([]byte("\uFEFF"), f.Data...)
	}
	return f
}

// Export returns one artifact of a snapshot, or of a page's latest. A snapshot
// that was never analysed is analysed in the standard mode.
func (s *Service) Export(ctx context.Context, id string, format Format) (File, error) {
	capture, err := s.store.Find(ctx, id)
	if err != nil {
		return File{}, err
	}
	file := func(mediaType string, data []byte) File {
		return File{Name: capture.SnapshotID + "-" + string(format), ContentType: mediaType + "; charset=utf-8", Data: data}
	}
	if format == FormatHTML || format == FormatText {
		snapshot, err := s.store.Snapshot(ctx, capture)
		switch {
		case err != nil:
			return File{}, err
		case format == FormatHTML:
			return file("text/html", []byte(snapshot.Rendered.HTML)), nil
		default:
			return file("text/plain", []byte(snapshot.Rendered.Text)), nil
		}
	}
	analysis, err := s.analysisOf(ctx, capture)
	switch {
	case err != nil:
		return File{}, err
	case format == FormatSummary:
		return file("text/markdown", export.SummaryMarkdown(analysis)), nil
	case format == FormatTables:
		return file(typeCSV, export.TablesCSV(analysis)), nil
	case format == FormatAnalysis:
		data, err := json.Marshal(analysis)
		return file("application/json", data), err
	default:
		return File{}, invalid("format %.40q is unknown", format)
	}
}
