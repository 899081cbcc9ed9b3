package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"

	"github.com/planboard-dev/planboard/wire"
)

// tab opens a page in a browser of its own, signed in as a new person. quit ends that browser.
func (r *rig) tab(ctx context.Context) (page *rod.Page, quit func(), err error) {
	path, found := launcher.LookPath()
	if path = cmp.Or(os.Getenv("PLANBOARD_TEST_CHROMIUM"), path); path == "" && !found {
		return nil, nil, errors.New("this row needs Chromium or Chrome: install one, or set PLANBOARD_TEST_CHROMIUM to its path")
	}
	process := launcher.New().Bin(path).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("disable-gpu").Set("no-proxy-server").Set("disable-component-update")
	address, err := process.Launch()
	if err != nil {
		return nil, nil, err
	}
	quit = func() { process.Kill(); process.Cleanup() }
	browser := rod.New().Context(ctx).ControlURL(address).NoDefaultDevice()
	if err = browser.Connect(); err == nil {
		page, err = browser.Page(proto.TargetCreateTarget{})
	}
	if err == nil {
		err = errors.Join(r.signIn(ctx, page), page.SetViewport(&proto.EmulationSetDeviceMetricsOverride{Width: 1400, Height: 800, DeviceScaleFactor: 1}))
	}
	if err != nil {
		quit()
	}
	return page, quit, err
}

func (r *rig) signIn(ctx context.Context, page *rod.Page) error {
	session, err := r.newPerson(ctx)
	if err != nil {
		return err
	}
	return page.SetCookies([]*proto.NetworkCookieParam{{Name: session.Name, Value: session.Value, URL: r.url}})
}

// newPerson makes a member's account, and returns the cookie of its session.
func (r *rig) newPerson(ctx context.Context) (*http.Cookie, error) {
	var invitation wire.Invitation
	if err := r.post(ctx, "/invitations", wire.NewInvitation{Role: wire.RoleMember}, &invitation); err != nil {
		return nil, err
	}
	_, code, _ := strings.Cut(invitation.URL, "code=")
	name := fmt.Sprint("bench-", time.Now().UnixNano())
	form := url.Values{"code": {code}, "name": {name}, "email": {name + "@example.com"}, "password": {code}}
	browser := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	res, err := browser.PostForm(r.url+"/invitation", form)
	if err != nil {
		return nil, err
	}
	defer res.Body.Close()
	if cookies := res.Cookies(); len(cookies) > 0 {
		return cookies[0], nil
	}
	return nil, fmt.Errorf("accept an invitation: %s", res.Status)
}

// usable loads a board, and returns the page's own time at the first frame after it went live.
func (r *rig) usable(page *rod.Page, b board) (time.Duration, error) {
	return r.timeUntil(page, "/plans/"+b.id, `document.getElementById("link")?.dataset.state === "live"`)
}

// timeUntil loads a page, and returns its own time at the first frame in which a script's condition holds.
func (r *rig) timeUntil(page *rod.Page, route, condition string) (time.Duration, error) {
	page = page.Timeout(time.Minute)
	defer page.CancelTimeout()
	if err := page.Navigate(r.url + route); err != nil {
		return 0, err
	}
	at, err := page.Eval(`async () => {
		do await new Promise(requestAnimationFrame); while (!(` + condition + `));
		return performance.now();
	}`)
	if err != nil {
		return 0, err
	}
	return time.Duration(at.Value.Num() * float64(time.Millisecond)), nil
}

// inChromium gives measure a tab, and a plan of each size.
func (r *rig) inChromium(ctx context.Context, sizes []int, measure func(*rod.Page, []board) (result, error)) (result, error) {
	var boards []board
	for _, size := range sizes {
		b, err := r.newBoard(ctx, size)
		if err != nil {
			return result{}, err
		}
		boards = append(boards, b)
	}
	page, quit, err := r.tab(ctx)
	if err != nil {
		return result{}, err
	}
	defer quit()
	return measure(page, boards)
}

func chromiumUsable(ctx context.Context, r *rig, p plan) (result, error) {
	return r.inChromium(ctx, []int{10_000, 100}, func(page *rod.Page, boards []board) (result, error) {
		load := func(b board) func() (float64, error) {
			return p.medianTime(func() (time.Duration, error) { return r.usable(page, b) })
		}
		return p.atMost(2, "a board of 10,000 cards becomes usable in Chromium", load(boards[0]), "for 100", load(boards[1]))
	})
}

func (r *rig) weigh(page *rod.Page, b board, entries string) (float64, error) {
	if _, err := r.usable(page, b); err != nil {
		return 0, err
	}
	sum, err := page.Eval(`() => ` + entries + `.reduce((sum, entry) => sum + entry.encodedBodySize, 0)`)
	if err != nil {
		return 0, err
	}
	return sum.Value.Num() / 1024, nil
}

func chromiumFirstPage(ctx context.Context, r *rig, _ plan) (result, error) {
	return r.inChromium(ctx, []int{10_000, 100}, func(page *rod.Page, boards []board) (result, error) {
		const document = `performance.getEntriesByType("navigation")`
		large, errLarge := r.weigh(page, boards[0], document)
		small, err := r.weigh(page, boards[1], document)
		return result{
			what: "the first page of 10,000 cards, in Chromium", figure: fmt.Sprintf("%.0f kB", large), baseline: fmt.Sprintf("%.0f kB for 100", small),
			ratio: fmt.Sprintf("%.2f", large/small), target: "3 at most", met: large <= 3*small,
		}, errors.Join(errLarge, err)
	})
}

func chromiumAssets(ctx context.Context, r *rig, _ plan) (result, error) {
	return r.inChromium(ctx, []int{100}, func(page *rod.Page, boards []board) (result, error) {
		size, err := r.weigh(page, boards[0], `performance.getEntriesByType("resource").filter(({name}) => /\.(js|css)$/.test(name))`)
		return result{what: "the board's scripts and styles, as sent", figure: fmt.Sprintf("%.0f kB", size), target: "under 120 kB", met: size < 120}, err
	})
}
