//go:build unix

package embedded

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"time"

	embeddedpostgres "github.com/fergusstrange/embedded-postgres/v2"
	"github.com/schollz/progressbar/v3"
)

// releases are the builds whose SHA-256 the download provider knows.
var releases = map[int]embeddedpostgres.PostgresVersion{
	15: embeddedpostgres.V15,
	16: embeddedpostgres.V16,
	17: embeddedpostgres.V17,
	18: embeddedpostgres.V18,
}

// cacheDir is where downloads go. Root's cannot stay in its home: Postgres finds its libraries by their real path,
// so its unprivileged user must be able to walk all of it.
func cacheDir(dataDir string) string {
	if os.Geteuid() == 0 {
		return "/var/cache/planboard"
	}
	if dir, err := os.UserCacheDir(); err == nil {
		return filepath.Join(dir, "planboard")
	}
	return filepath.Join(dataDir, "downloads")
}

// download returns the bin folder of a published build, from the cache if it is there.
func (s sources) download(ctx context.Context, want int, as account, progress io.Writer) (string, error) {
	major := cmp.Or(want, NewestVersion)
	release, ok := releases[major]
	if !ok {
		return "", fmt.Errorf("there is no download of version %d", major)
	}
	provider := embeddedpostgres.DownloadProvider{
		CacheDir: s.cache,
		BaseURL:  s.mirror,
		Client: &http.Client{
			Timeout:   30 * time.Minute,
			Transport: meter{out: progress, title: fmt.Sprintf("Downloading Postgres %d", major)},
		},
	}
	build, err := provider.Acquire(ctx, embeddedpostgres.BinaryRequest{
		Version: release, GOOS: runtime.GOOS, GOARCH: runtime.GOARCH,
	})
	if err != nil {
		return "", fmt.Errorf("cannot download it: %w", err)
	}
	// The lease only guards against pruning, which nothing does to this cache.
	defer func() { _ = build.Release() }()
	if as.borrowed {
		if err := publish(s.cache, filepath.Dir(build.Dir)); err != nil {
			return "", fmt.Errorf("cannot share the download with user %d: %w", as.uid, err)
		}
	}
	return filepath.Join(build.Dir, "bin"), nil
}

// publish lets every user read and run one entry of the cache, which the provider unpacks for its owner alone.
func publish(cache, entry string) error {
	root, err := os.OpenRoot(cache)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.Chmod(".", 0o755); err != nil {
		return err
	}
	return fs.WalkDir(root.FS(), filepath.Base(entry), func(name string, file fs.DirEntry, err error) error {
		if err != nil || file.Type() == fs.ModeSymlink {
			return err
		}
		info, err := file.Info()
		if err != nil {
			return err
		}
		if info.Mode()&0o100 != 0 {
			return root.Chmod(name, 0o755)
		}
		return root.Chmod(name, 0o644)
	})
}

// A meter is an HTTP transport that draws a progress bar as a body is read.
type meter struct {
	out   io.Writer
	title string
}

func (m meter) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.Response == nil { // not a redirect
		_, _ = fmt.Fprintf(m.out, "%s from %s\n", m.title, req.URL.Host)
	}
	res, err := http.DefaultTransport.RoundTrip(req)
	if err != nil || res.StatusCode != http.StatusOK {
		return res, err
	}
	res.Body = meteredBody{ReadCloser: res.Body, out: m.out, bar: progressbar.NewOptions64(res.ContentLength,
		progressbar.OptionSetWriter(m.out),
		progressbar.OptionShowBytes(true),
		progressbar.OptionShowCount(),
		progressbar.OptionThrottle(200*time.Millisecond),
		progressbar.OptionSetSpinnerChangeInterval(0), // else it draws from a goroutine of its own
	)}
	return res, nil
}

type meteredBody struct {
	io.ReadCloser
	out io.Writer
	bar *progressbar.ProgressBar
}

func (b meteredBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	_ = b.bar.Add(n)
	return n, err
}

func (b meteredBody) Close() error {
	_, _ = fmt.Fprintln(b.out)
	return b.ReadCloser.Close()
}
