//go:build firefox

package firefox

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/web/webtest"
)

type object = map[string]any

// preferences turn off the services that Firefox calls by itself, and its look-ups of names.
var preferences = object{
	"app.update.disabledForTesting":              true,
	"app.normandy.enabled":                       false,
	"browser.region.update.enabled":              false,
	"browser.region.network.url":                 "",
	"browser.safebrowsing.update.enabled":        false,
	"browser.newtabpage.enabled":                 false,
	"datareporting.healthreport.uploadEnabled":   false,
	"datareporting.policy.dataSubmissionEnabled": false,
	"datareporting.usage.uploadEnabled":          false,
	"dom.push.connection.enabled":                false,
	"extensions.update.enabled":                  false,
	"extensions.systemAddon.update.enabled":      false,
	"media.gmp-manager.updateEnabled":            false,
	"network.captive-portal-service.enabled":     false,
	"network.connectivity-service.enabled":       false,
	"network.dns.disabled":                       true,
	"network.trr.mode":                           5,
	"services.settings.server":                   "data:,#remote-settings-dummy/v1",
	"toolkit.telemetry.enabled":                  false,
}

// tab is a page of a Firefox of its own, driven by WebDriver BiDi. Its test fails on any error in its console.
type tab struct {
	t       *testing.T
	socket  *websocket.Conn
	lastID  int
	context string
}

func launch(t *testing.T) *tab {
	b := &tab{t: t}
	socket, res, err := websocket.DefaultDialer.Dial(start(t)+"/session", nil)
	b.must(err)
	b.must(res.Body.Close())
	t.Cleanup(func() { _ = socket.Close() })
	b.socket = socket
	b.call("session.new", object{"capabilities": object{}}, nil)
	b.call("session.subscribe", object{"events": []string{"log.entryAdded"}}, nil)
	var made struct{ Context string }
	b.call("browsingContext.create", object{"type": "tab"}, &made)
	b.context = made.Context
	b.call("browsingContext.setViewport", object{"context": b.context, "viewport": object{"width": 1400, "height": 800}}, nil)
	return b
}

// start runs Firefox until the test ends, and returns the address at which it listens.
func start(t *testing.T) string {
	program, _ := exec.LookPath("firefox")
	esr, _ := exec.LookPath("firefox-esr")
	if program = cmp.Or(os.Getenv("PLANBOARD_TEST_FIREFOX"), program, esr); program == "" {
		t.Fatal("this test needs Firefox: install it, or set PLANBOARD_TEST_FIREFOX to its path")
	}
	profile := t.TempDir()
	var lines strings.Builder
	for name, value := range preferences {
		fmt.Fprintf(&lines, "user_pref(%q, %#v);\n", name, value)
	}
	apptest.Done(os.WriteFile(filepath.Join(profile, "user.js"), []byte(lines.String()), 0o600)).OK(t)

	process := exec.Command(program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0", "about:blank")
	process.Env = append(os.Environ(), "HOME="+profile, "MOZ_CRASHREPORTER_DISABLE=1", "MOZ_REMOTE_SETTINGS_DEVTOOLS=1")
	said := apptest.Try(process.StderrPipe()).OK(t)
	apptest.Done(process.Start()).OK(t)
	ended := make(chan struct{})
	t.Cleanup(func() {
		_ = process.Process.Kill()
		<-ended // once its children have let go of the profile too
		_ = process.Wait()
	})
	address := make(chan string, 1)
	go func() {
		defer close(ended)
		defer close(address)
		for lines := bufio.NewScanner(said); lines.Scan(); {
			if _, found, ok := strings.Cut(lines.Text(), "WebDriver BiDi listening on "); ok {
				address <- found
				_, _ = io.Copy(io.Discard, said)
				return
			}
		}
	}()
	select {
	case found := <-address:
		if found != "" {
			return found
		}
	case <-time.After(4 * webtest.Patience):
	}
	t.Fatalf("%s did not start listening", program)
	return ""
}

func (b *tab) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *tab) call(method string, params object, result any) {
	b.t.Helper()
	b.must(b.try(method, params, result))
}

// try sends a command, and reads events until its answer comes.
func (b *tab) try(method string, params object, result any) error {
	b.t.Helper()
	b.lastID++
	b.must(b.socket.WriteJSON(object{"id": b.lastID, "method": method, "params": params}))
	b.must(b.socket.SetReadDeadline(time.Now().Add(4 * webtest.Patience)))
	for {
		var message struct {
			ID             int
			Error, Message string
			Result         json.RawMessage
			Params         struct{ Level, Text string }
		}
		b.must(b.socket.ReadJSON(&message))
		switch {
		case message.Params.Level == "error":
			b.t.Errorf("the console has an error: %s", message.Params.Text)
		case message.ID != b.lastID:
		case message.Error != "":
			return fmt.Errorf("%s: %s: %s", method, message.Error, message.Message)
		case result == nil:
			return nil
		default:
			return json.Unmarshal(message.Result, result)
		}
	}
}

// eval returns the value of a script's expression as text, or else why it has none yet.
func (b *tab) eval(expression string) string {
	b.t.Helper()
	var answer struct {
		Result           struct{ Value string }
		ExceptionDetails struct{ Text string }
	}
	params := object{"expression": "String(" + expression + ")", "target": object{"context": b.context}, "awaitPromise": false}
	if err := b.try("script.evaluate", params, &answer); err != nil {
		return err.Error()
	}
	return cmp.Or(answer.ExceptionDetails.Text, answer.Result.Value)
}

// until waits for the value of an expression to have a text in it, and returns the value.
func (b *tab) until(expression, text string) string {
	b.t.Helper()
	deadline := time.Now().Add(webtest.Patience)
	for tick := time.Tick(25 * time.Millisecond); ; <-tick {
		got := b.eval(expression)
		if strings.Contains(got, text) {
			return got
		}
		if time.Now().After(deadline) {
			b.photograph("failure")
			b.t.Fatalf("%s\n got: %.600s\nwant: %s", expression, got, text)
		}
	}
}

func find(selector string) string { return fmt.Sprintf("document.querySelector(%q)", selector) }

func (b *tab) sees(selector, text string) {
	b.t.Helper()
	b.until(find(selector)+`?.innerText ?? ""`, text)
}

func (b *tab) visit(url string) {
	b.t.Helper()
	b.call("browsingContext.navigate", object{"context": b.context, "url": url, "wait": "complete"}, nil)
}

func (b *tab) act(device string, actions ...object) {
	b.t.Helper()
	b.call("input.performActions", object{"context": b.context, "actions": []object{{"type": device, "id": device, "actions": actions}}}, nil)
}

// moveTo brings the mouse to the middle of an element, or so many pixels right of it, once nothing moves.
func (b *tab) moveTo(selector string, right int) {
	b.t.Helper()
	place := b.until(fmt.Sprintf(`((element) => {
		if (document.readyState !== "complete" || document.getAnimations().length || !element?.checkVisibility()) return "unsettled";
		element.scrollIntoView({block: "nearest", inline: "nearest"});
		const box = element.getBoundingClientRect();
		return "at: " + Math.round(box.left + box.width / 2) + " " + Math.round(box.top + box.height / 2);
	})(%s)`, find(selector)), "at: ")
	var x, y int
	_, err := fmt.Sscanf(place, "at: %d %d", &x, &y)
	b.must(err)
	b.act("pointer", object{"type": "pointerMove", "x": x + right, "y": y, "duration": 100})
}

var (
	mouseDown = object{"type": "pointerDown", "button": 0}
	mouseUp   = object{"type": "pointerUp", "button": 0}
)

func (b *tab) click(selector string) {
	b.t.Helper()
	b.moveTo(selector, 0)
	b.act("pointer", mouseDown, mouseUp)
}

// enter is the key, as WebDriver writes it.
const enter = "\ue007"

// fill types over the text of a field.
func (b *tab) fill(selector, keys string) {
	b.t.Helper()
	b.click(selector)
	b.until("document.activeElement === "+find(selector), "true")
	b.eval("document.activeElement.select()")
	var presses []object
	for _, key := range keys {
		presses = append(presses, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	b.act("key", presses...)
}

// photograph saves the page in the test's artifacts, which "go test -artifacts" keeps.
func (b *tab) photograph(name string) {
	b.t.Helper()
	var picture struct{ Data []byte }
	b.call("browsingContext.captureScreenshot", object{"context": b.context}, &picture)
	b.must(os.WriteFile(filepath.Join(b.t.ArtifactDir(), name+".png"), picture.Data, 0o600))
}
