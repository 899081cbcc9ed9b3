package browser

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

// tab is a page with cookies of its own. Its test fails on any error in its console.
type tab struct {
	t    *testing.T
	page *rod.Page
	// inFrame, if set, is the frame of the page that eval looks at.
	inFrame proto.PageFrameID

	mu sync.Mutex
	// refusalsExpected lets requests fail, which the browser reports as errors.
	refusalsExpected bool
	agrees           bool // to a question in a dialog
	questions        int
	blocked          int // frames that a policy kept out
	frames, requests []string
}

func (c chromium) newTab(t *testing.T) *tab {
	t.Helper()
	b := &tab{t: t}
	profile, err := c.Incognito()
	b.must(err)
	b.page, err = profile.Page(proto.TargetCreateTarget{})
	b.must(err)
	b.must(b.page.SetViewport(&proto.EmulationSetDeviceMetricsOverride{Width: 1400, Height: 800, DeviceScaleFactor: 1}))
	b.must(proto.EmulationSetFocusEmulationEnabled{Enabled: true}.Call(b.page))

	ctx, stop := context.WithCancel(context.Background())
	var listening sync.WaitGroup
	listening.Go(b.listen(ctx))
	t.Cleanup(func() {
		stop()
		listening.Wait()
		_ = profile.Close() // the browser may have gone first
	})
	return b
}

func (b *tab) listen(ctx context.Context) (run func()) {
	page := b.page.Context(ctx)
	return page.EachEvent(
		func(e *proto.RuntimeExceptionThrown) {
			b.t.Errorf("a script threw: %s", e.ExceptionDetails.Exception.Description)
		},
		func(e *proto.RuntimeConsoleAPICalled) {
			if e.Type == proto.RuntimeConsoleAPICalledTypeError {
				text := e.Args[0].Value.String()
				b.complain(text, strings.Contains(text, "Failed to fetch"))
			}
		},
		func(e *proto.LogEntryAdded) { // violations of the content security policy come this way
			if e.Entry.Level == proto.LogLogEntryLevelError {
				b.complain(e.Entry.Text+" "+e.Entry.URL, e.Entry.Source == proto.LogLogEntrySourceNetwork)
			}
		},
		func(e *proto.NetworkWebSocketFrameReceived) {
			b.locked(func() { b.frames = append(b.frames, e.Response.PayloadData) })
		},
		func(e *proto.NetworkRequestWillBeSent) {
			b.locked(func() { b.requests = append(b.requests, e.Request.URL) })
		},
		func(*proto.PageJavascriptDialogOpening) {
			b.locked(func() {
				b.questions++
				_ = proto.PageHandleJavaScriptDialog{Accept: b.agrees}.Call(page) // the page may be closing
			})
		},
	)
}

func (b *tab) locked(do func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	do()
}

func (b *tab) complain(text string, aboutRequest bool) {
	b.locked(func() {
		if b.refusalsExpected && strings.Contains(text, "frame-ancestors") {
			b.blocked++
		} else if !aboutRequest || !b.refusalsExpected {
			b.t.Errorf("the console has an error: %s", text)
		}
	})
}

func (b *tab) expectRefusals() { b.locked(func() { b.refusalsExpected = true }) }

// traffic returns the frames received and the URLs requested since it was last called.
func (b *tab) traffic() (frames, requests []string) {
	b.locked(func() { frames, requests, b.frames, b.requests = b.frames, b.requests, nil, nil })
	return frames, requests
}

func (b *tab) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

// eventually waits until look returns want.
func eventually(t *testing.T, what, want string, look func() string) {
	t.Helper()
	deadline := time.Now().Add(webtest.Patience)
	for tick := time.Tick(25 * time.Millisecond); ; <-tick {
		got := look()
		if got == want {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("%s\n got: %.600s\nwant: %s", what, got, want)
		}
	}
}

// eval returns the value of a script's expression as text, or else why it has none yet.
func (b *tab) eval(expression string) string {
	call := proto.RuntimeEvaluate{Expression: "String(" + expression + ")"}
	if b.inFrame != "" {
		world, err := proto.PageCreateIsolatedWorld{FrameID: b.inFrame}.Call(b.page)
		if err != nil {
			return err.Error()
		}
		call.ContextID = world.ExecutionContextID
	}
	result, err := call.Call(b.page)
	switch {
	case err != nil:
		return err.Error()
	case result.ExceptionDetails != nil:
		return result.ExceptionDetails.Exception.Description
	}
	return result.Result.Value.Str()
}

func (b *tab) until(expression, want string) {
	b.t.Helper()
	eventually(b.t, expression, want, func() string { return b.eval(expression) })
}

func find(selector string) string { return fmt.Sprintf("document.querySelector(%q)", selector) }

func cardOf(task wire.Task) string { return fmt.Sprintf("[data-task-id=%q]", task.ID) }

func column(name string) string { return fmt.Sprintf("[data-column=%q]", name) }

func (b *tab) sees(selector, text string) {
	b.t.Helper()
	eventually(b.t, "the text of "+selector, text, func() string {
		shown := b.eval(find(selector) + ".innerText")
		if strings.Contains(shown, text) {
			return text
		}
		return shown
	})
}

func (b *tab) seesNo(selector string) {
	b.t.Helper()
	b.until(find(selector)+"?.checkVisibility() ?? false", "false")
}

func (b *tab) holds(selector, value string) {
	b.t.Helper()
	b.until(find(selector)+".value", value)
}

// shows waits for the board to look like a webtest Picture.
func (b *tab) shows(picture string) {
	b.t.Helper()
	b.until(`[...document.querySelectorAll("[data-column]:has([data-task-id])")].map((column) =>
		[column.dataset.column + ":", ...[...column.querySelectorAll(".card-title")].map((title) => title.textContent)].join(" ")
	).join(" | ")`, picture)
}

func (b *tab) linkIs(state string) {
	b.t.Helper()
	b.until(find("#link")+".dataset.state", state)
}

// visit first lets a navigation that is under way arrive, since one that arrived later would cancel the visit.
// Chromium holds back a script until then.
func (b *tab) visit(url string) {
	b.t.Helper()
	b.until("document.readyState", "complete")
	b.must(b.page.Navigate(url))
	b.until("location.href !== 'about:blank' && document.readyState", "complete")
}

// pointIn returns a point at some fraction of an element's height, once it is on screen and nothing moves.
func (b *tab) pointIn(selector string, down float64) (at proto.Point) {
	b.t.Helper()
	eventually(b.t, "the place of "+selector, "found", func() string {
		place := b.eval(fmt.Sprintf(`((element) => {
			if (document.readyState !== "complete" || document.getAnimations().length || !element.checkVisibility()) return "unsettled";
			element.scrollIntoView({block: "nearest", inline: "nearest"});
			const box = element.getBoundingClientRect();
			return (box.left + box.width / 2) + " " + (box.top + box.height * %v);
		})(%s)`, down, find(selector)))
		if _, err := fmt.Sscan(place, &at.X, &at.Y); err != nil {
			return place
		}
		return "found"
	})
	return at
}

// click first waits until the page would not take it for the second half of a double click.
func (b *tab) click(selector string) {
	b.t.Helper()
	at := b.pointIn(selector, 0.5)
	b.until(fmt.Sprintf(`((last) => !last || Math.hypot(last.x - %v, last.y - %v) > 24 || performance.timeOrigin + performance.now() - last.at > 300)(
		origin !== "null" && JSON.parse(sessionStorage.getItem("planboard  press")))`, at.X, at.Y), "true")
	b.must(b.page.Mouse.MoveTo(b.pointIn(selector, 0.5)))
	b.must(b.page.Mouse.Click(proto.InputMouseButtonLeft, 1))
}

// clickAgain is the second half of a double click, on whatever is under the pointer by now.
func (b *tab) clickAgain() {
	b.t.Helper()
	b.must(b.page.Mouse.Click(proto.InputMouseButtonLeft, 2))
}

func (b *tab) write(text string) {
	b.t.Helper()
	b.must(proto.InputInsertText{Text: text}.Call(b.page))
}

// fill replaces the text of a field.
func (b *tab) fill(selector, text string) {
	b.t.Helper()
	b.click(selector)
	b.until("document.activeElement === "+find(selector), "true")
	b.eval("document.activeElement.select()")
	b.write(text)
}

// press holds the keys down in their order, and lets them go.
func (b *tab) press(keys ...input.Key) {
	b.t.Helper()
	for _, key := range keys {
		b.must(b.page.Keyboard.Press(key))
	}
	for _, key := range slices.Backward(keys) {
		b.must(b.page.Keyboard.Release(key))
	}
}

// lift presses the mouse on a card, and moves far enough to start a drag.
func (b *tab) lift(task wire.Task) {
	b.t.Helper()
	at := b.pointIn(cardOf(task), 0.5)
	b.must(b.page.Mouse.MoveTo(at))
	b.must(b.page.Mouse.Down(proto.InputMouseButtonLeft, 1))
	b.must(b.page.Mouse.MoveLinear(proto.Point{X: at.X + 12, Y: at.Y}, 3))
	b.until("document.body.classList.contains('dragging')", "true")
}

// drop carries the lifted card to some fraction of an element's height, and lets go once the board looks
// like picture.
func (b *tab) drop(selector string, down float64, picture string) {
	b.t.Helper()
	b.must(b.page.Mouse.MoveLinear(b.pointIn(selector, down), 4))
	b.shows(picture)
	b.must(b.page.Mouse.Up(proto.InputMouseButtonLeft, 1))
}

func (b *tab) open(task wire.Task) {
	b.t.Helper()
	b.click(cardOf(task))
	b.until(find("#panel .task")+".dataset.task", task.ID)
}

// save clicks Save, and waits until nothing is unsaved.
func (b *tab) save() {
	b.t.Helper()
	b.click("#save")
	b.seesNo("#save")
}

// pick follows a link in the plan's menu, by the end of its path.
func (b *tab) pick(path string) {
	b.t.Helper()
	b.click("#plan-menu summary")
	b.click(fmt.Sprintf("#plan-menu a[href$=%q]", path))
}
