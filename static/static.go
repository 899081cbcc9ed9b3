// Package static holds the styles, scripts and images of the pages, and serves them from the binary.
package static

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"fmt"
	"io/fs"
	"net/http"
	"runtime/debug"
	"strings"
	"sync"
)

//go:embed css js libraries icon.svg icon-192.png icon-512.png manifest.json
var files embed.FS

// version is one hash for all the files, so that modules can import each other by relative paths.
var version = sync.OnceValue(func() string {
	hash := sha256.New()
	_ = fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, _ error) error { // embedded files always read
		content, _ := files.ReadFile(name)
		hash.Write([]byte(name))
		hash.Write(content)
		return nil
	})
	return hex.EncodeToString(hash.Sum(nil)[:6])
})

// Path returns where a file is served, such as /static/0123456789ab/css/base.css.
func Path(name string) string { return "/static/" + version() + "/" + name }

// Serve answers a request for path, which is what follows /static/. It reports whether there is such a file.
func Serve(w http.ResponseWriter, r *http.Request, path string) bool {
	asked, name, _ := strings.Cut(path, "/")
	if info, err := fs.Stat(files, name); err != nil || info.IsDir() {
		return false
	}
	// During an upgrade a page may come from another version. It gets our file, but must not keep it.
	caching := "no-store"
	if asked == version() {
		caching = "public, max-age=31536000, immutable"
	}
	w.Header().Set("Cache-Control", caching)
	w.Header().Set("Access-Control-Allow-Origin", "*") // a share in a sandboxed frame loads its modules across origins
	send(w, r, name)
	return true
}

// ServeStable serves a file at an address that other sites keep, and that therefore has no version in it.
func ServeStable(w http.ResponseWriter, r *http.Request, name string) {
	w.Header().Set("Cache-Control", "public, max-age=3600")
	w.Header().Set("Access-Control-Allow-Origin", "*")
	send(w, r, name)
}

// Build names this program, so that a page which stays open can tell that it has been upgraded.
var Build = sync.OnceValue(func() string {
	info, _ := debug.ReadBuildInfo()
	sum := sha256.Sum256(fmt.Append(nil, version(), info))
	return hex.EncodeToString(sum[:6])
})
