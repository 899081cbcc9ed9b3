package browser

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/planboard-dev/planboard/web/webtest"
)

// rounds is enough for a Chromium that drops commands to drop one on nearly every run.
const rounds = 12

// formPages serves a page whose button posts a form, and which then comes again with the next number.
func formPages(t *testing.T) (url string) {
	t.Helper()
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{number}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store") // as on planboard's pages
		fmt.Fprintf(w, `<!DOCTYPE html><h1>%s</h1><input autofocus><form method="post"><button>Next</button></form>`, r.PathValue("number"))
	})
	routes.HandleFunc("POST /{number}", func(w http.ResponseWriter, r *http.Request) {
		number, _ := strconv.Atoi(r.PathValue("number"))
		http.Redirect(w, r, fmt.Sprint("/", number+1), http.StatusSeeOther)
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return server.URL
}

// A test must be able to go on at once from a click that leaves the page. This fails if a new Chromium no longer
// knows the features that launch turns off.
func TestInputIsAnsweredWhileThePageChanges(t *testing.T) {
	t.Parallel()
	b := sharedChromium(t).newTab(t)
	b.visit(formPages(t) + "/0")
	var arrivals atomic.Int64
	listening, stop := b.page.WithCancel()
	defer stop()
	go listening.EachEvent(func(*proto.PageFrameNavigated) { arrivals.Add(1) })()

	for round := range int64(rounds) {
		b.click("button")
		deadline := time.Now().Add(webtest.Patience)
		for arrivals.Load() == round && time.Now().Before(deadline) {
			b.write("x")
		}
		b.sees("h1", fmt.Sprint(round+1))
	}
}
