package apptest

import (
	"archive/zip"
	"bytes"
	"io"
)

// Zip returns an archive of texts by name, with no compression, such as a run's contents.
func Zip(entries map[string]string) []byte {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for name, text := range entries {
		file, _ := w.CreateHeader(&zip.FileHeader{Name: name}) // it writes to memory
		_, _ = io.WriteString(file, text)
	}
	_ = w.Close()
	return archive.Bytes()
}
