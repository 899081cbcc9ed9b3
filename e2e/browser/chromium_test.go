package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/launcher/flags"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/web/webtest"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func findChromium() (string, error) {
	if path := os.Getenv("PLANBOARD_TEST_CHROMIUM"); path != "" {
		return exec.LookPath(path)
	}
	for _, name := range []string{
		"chromium-headless-shell", // the same engine with no windows, for half the CPU time
		"chromium", "google-chrome", "chromium-browser", "google-chrome-stable",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", "/Applications/Chromium.app/Contents/MacOS/Chromium",
	} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("these tests need Chromium or Chrome: install one, or set PLANBOARD_TEST_CHROMIUM to its path")
}

// chromium is one running browser.
type chromium struct {
	*rod.Browser
	process *launcher.Launcher
}

func launch(t *testing.T) chromium {
	t.Helper()
	path, err := findChromium()
	if err != nil {
		t.Fatal(err)
	}
	starting, stop := context.WithTimeout(context.Background(), 2*webtest.Patience)
	defer stop()
	process := launcher.New().Context(starting).Bin(path).Leakless(false).NoSandbox(os.Geteuid() == 0)
	for _, flag := range []flags.Flag{
		"disable-gpu", "disable-quic", "no-first-run", "disable-background-networking", "disable-component-update",
		"disable-sync", "no-proxy-server",
	} {
		process.Set(flag)
	}
	// Each window would otherwise render its own toolbar as web pages, which costs more than most tests do.
	process.Append("disable-features", "WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "InitialWebUI", "PreloadTopChromeWebUI", "WebUIReloadButton")
	// Under either of these, a tab gets a new frame for each page of the same site, and Chromium may never answer
	// input that it was sent during the change.
	process.Append("disable-features", "RenderDocument", "BackForwardCache")
	address, err := process.Launch()
	if err != nil {
		t.Fatalf("start %s: %v", path, err)
	}
	browser, err := connect(starting, address)
	if err != nil {
		process.Kill()
		t.Fatalf("connect to %s: %v", path, err)
	}
	return chromium{browser, process}
}

func connect(ctx context.Context, address string) (*rod.Browser, error) {
	client, err := cdp.StartWithURL(ctx, address, nil)
	if err != nil {
		return nil, err
	}
	browser := rod.New().Client(boundedClient{client}).NoDefaultDevice()
	return browser, browser.Connect()
}

// boundedClient carries every command, those that rod sends by itself included. Rod alone would wait for ever.
type boundedClient struct{ *cdp.Client }

func (c boundedClient) Call(ctx context.Context, session, method string, params any) ([]byte, error) {
	unanswered := fmt.Errorf("%s had no answer from Chromium within %s", method, webtest.Patience)
	ctx, stop := context.WithTimeoutCause(ctx, webtest.Patience, unanswered)
	defer stop()
	answer, err := c.Client.Call(ctx, session, method, params)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, context.Cause(ctx)
	}
	return answer, err
}

func (c chromium) quit(t *testing.T) {
	t.Helper()
	overdue := time.AfterFunc(webtest.Patience, c.process.Kill)
	_ = c.Close() // it may exit before it answers
	c.process.Cleanup()
	if !overdue.Stop() {
		t.Logf("Chromium did not quit within %s, and was killed", webtest.Patience)
	}
}

// shared is the browser of every test that is running. The last of them to end closes it.
var shared struct {
	sync.Mutex
	chromium
	users int
}

func sharedChromium(t *testing.T) chromium {
	t.Helper()
	shared.Lock()
	defer shared.Unlock()
	if shared.users == 0 {
		shared.chromium = launch(t)
	}
	shared.users++
	t.Cleanup(func() {
		shared.Lock()
		defer shared.Unlock()
		if shared.users--; shared.users == 0 {
			shared.quit(t)
		}
	})
	return shared.chromium
}
