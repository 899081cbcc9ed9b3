package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/planboard-dev/planboard/wire"
)

// release is the commit that lists are compared with.
const release = "a2ca31f"

func listsAgainstTheRelease(ctx context.Context, r *rig, p plan) (result, error) {
	old, stop, err := r.startRelease(ctx)
	if err != nil {
		return result{}, err
	}
	defer stop()
	now, err := r.listing(ctx, p)
	if err != nil {
		return result{}, err
	}
	then, err := old.listing(ctx, p)
	if err != nil {
		return result{}, err
	}
	figure, baseline, ratio, err := p.compare(now, then)
	return result{
		what: "lists of 100 cards, 16 clients", figure: fmt.Sprintf("%.0f/s", figure), baseline: fmt.Sprintf("%.0f/s by release %s", baseline, release),
		ratio: fmt.Sprintf("%.2f", ratio), target: "2 or more", met: ratio >= 2,
	}, err
}

// listing returns a measurement that reads the pages of a plan of 1,000 cards. One request in 20 is an edit, so that the
// answers keep changing.
func (r *rig) listing(ctx context.Context, p plan) (func() (float64, error), error) {
	b, err := r.newBoard(ctx, 1000)
	if err != nil {
		return nil, err
	}
	first := "/plans/" + b.id + "/tasks?limit=100"
	pages := []string{first}
	for len(pages) < 10 {
		var page wire.List[wire.Task]
		if err := r.call(ctx, http.MethodGet, pages[len(pages)-1], nil, &page); err != nil {
			return nil, err
		}
		pages = append(pages, first+"&cursor="+page.Next)
	}
	const oneIn = 20
	return func() (float64, error) {
		rate, err := r.saturate(r.url, p.turn, func(_ int, random *rand.Rand) (route, body string) {
			if random.IntN(oneIn) == 0 {
				return b.rename(random)
			}
			return "GET /api/v1" + pages[random.IntN(len(pages))], ""
		})
		return rate * (oneIn - 1) / oneIn, err
	}, r.settle(ctx)
}

// startRelease builds the release from the checkout's history, and returns a rig with it on a database of its own.
func (r *rig) startRelease(ctx context.Context) (old *rig, stop func(), err error) {
	dir := filepath.Join(r.dir, release)
	if err := os.Mkdir(dir, 0o700); err != nil {
		return nil, nil, err
	}
	archive := filepath.Join(dir, "source.tar")
	for _, command := range [][]string{
		{"git", "archive", "--output", archive, release},
		{"tar", "-x", "-f", archive, "-C", dir},
		{"go", "-C", dir, "build", "./cmd/planboard"},
	} {
		if out, err := exec.CommandContext(ctx, command[0], command[1:]...).CombinedOutput(); err != nil {
			return nil, nil, fmt.Errorf("build release %s: %w: %s", release, err, out)
		}
	}
	if _, err := r.plain.ExecContext(ctx, `CREATE DATABASE release`); err != nil {
		return nil, nil, err
	}
	address, err := url.Parse(r.postgres.URL())
	if err != nil {
		return nil, nil, err
	}
	address.Path = "/release"
	old = &rig{dir: dir, http: r.http}
	if err := old.open(ctx, address.String()); err != nil {
		return nil, nil, err
	}
	if _, err := old.serve(dir, address.String()); err != nil {
		old.close()
		return nil, nil, err
	}
	return old, old.close, nil
}
