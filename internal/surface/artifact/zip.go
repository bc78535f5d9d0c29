package artifact

import (
	"archive/zip"
	"fmt"
	"io"
	"time"
)

// zipEpoch is the earliest time that a zip can hold. A fixed time gives equal files equal zips.
var zipEpoch = time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC)

// Zip writes the files as a zip archive, in which none is executable.
func Zip(w io.Writer, files []File) error {
	archive := zip.NewWriter(w)
	for _, file := range files {
		header := &zip.FileHeader{Name: file.Path, Method: zip.Deflate, Modified: zipEpoch}
		header.SetMode(0o644)
		entry, err := archive.CreateHeader(header)
		if err == nil {
			_, err = entry.Write(file.Content)
		}
		if err != nil {
			return fmt.Errorf("artifact: zipping %s: %w", file.Path, err)
		}
	}
	return archive.Close()
}
