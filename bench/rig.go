package main

import (
	"bufio"
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/db/embedded"
	"github.com/planboard-dev/planboard/web"
)

// rig is a real server process, on a private Postgres with its usual durability.
type rig struct {
	dir      string
	postgres *embedded.Server
	db       *db.DB
	plain    *sql.DB // with none of planboard's settings
	version  string
	bareURL  string
	large    board
	server   *exec.Cmd
	url      string
	token    string // a stored one, so that each request pays for authentication
	http     *http.Client
	log      bytes.Buffer // the servers', once they have been closed
	undo     []func()
	longLogs map[int]string // plans, by the length of their log
}

func (r *rig) start(ctx context.Context) (err error) {
	r.longLogs = map[int]string{}
	if r.dir, err = os.MkdirTemp("", "planboard-bench-"); err != nil {
		return err
	}
	r.undo = append(r.undo, func() { _ = os.RemoveAll(r.dir) })

	binary := filepath.Join(r.dir, "planboard")
	if out, err := exec.CommandContext(ctx, "go", "build", "-o", binary, "github.com/planboard-dev/planboard/cmd/planboard").CombinedOutput(); err != nil {
		return fmt.Errorf("build the server: %w: %s", err, out)
	}
	if r.postgres, err = embedded.Start(ctx, embedded.Options{Dir: r.dir, Log: slog.Default()}); err != nil {
		return err
	}
	r.undo = append(r.undo, func() { _ = r.postgres.Stop() })

	if err := r.open(ctx, r.postgres.URL()); err != nil {
		return err
	}
	if _, err := r.db.Find(ctx, &r.version, `SELECT 'Postgres ' || split_part(current_setting('server_version'), ' ', 1)`); err != nil {
		return err
	}
	r.http = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 2 * clients}}
	self, err := os.Executable()
	if err == nil {
		r.bareURL, _, err = r.launch(exec.Command(self, "-bare", r.postgres.URL()))
	}
	return err
}

// open connects the rig to its database.
func (r *rig) open(ctx context.Context, databaseURL string) (err error) {
	if r.db, err = db.Open(ctx, databaseURL); err != nil {
		return err
	}
	r.undo = append(r.undo, func() { _ = r.db.Close() })
	if r.plain, err = sql.Open("postgres", databaseURL); err != nil {
		return err
	}
	r.undo = append(r.undo, func() { _ = r.plain.Close() })
	return nil
}

// measure runs one benchmark on a new server, so that no row inherits another's memory.
func (r *rig) measure(ctx context.Context, b benchmark, p plan) (_ result, err error) {
	stop, err := r.serve(r.dir, r.postgres.URL())
	if err != nil {
		return result{}, err
	}
	defer stop()
	return b(ctx, r, p)
}

// serve starts the planboard that is in a folder, and makes it the rig's server.
func (r *rig) serve(dir, databaseURL string, flags ...string) (stop func(), err error) {
	r.server = exec.Command(filepath.Join(dir, "planboard"),
		"serve", "--addr", "127.0.0.1:0", "--rate-limit", "0", "--data-dir", dir, "--database-url", databaseURL)
	r.server.Args = append(r.server.Args, flags...)
	if r.url, stop, err = r.launch(r.server); err != nil {
		return nil, err
	}
	token, err := os.ReadFile(filepath.Join(dir, web.AdminTokenFile))
	r.token = strings.TrimSpace(string(token))
	return stop, err
}

// launch starts a server, and returns the address that it prints.
func (r *rig) launch(server *exec.Cmd) (url string, stop func(), err error) {
	log := new(bytes.Buffer)
	server.Stderr = log
	out, err := server.StdoutPipe()
	if err != nil {
		return "", nil, err
	}
	if err := server.Start(); err != nil {
		return "", nil, err
	}
	stop = sync.OnceFunc(func() {
		_, _ = server.Process.Signal(os.Interrupt), server.Wait()
		r.log.Write(log.Bytes())
	})
	r.undo = append(r.undo, stop)
	for lines := bufio.NewScanner(out); url == "" && lines.Scan(); {
		_, url, _ = strings.Cut(lines.Text(), "is running at ")
	}
	if url == "" {
		return "", nil, errors.New("the server did not start")
	}
	return url, stop, nil
}

func (r *rig) close() {
	for _, undo := range slices.Backward(r.undo) {
		undo()
	}
}

func (r *rig) post(ctx context.Context, path string, body, answer any) error {
	return r.call(ctx, http.MethodPost, path, body, answer)
}

// call calls the API, and decodes its answer into answer unless that is nil.
func (r *rig) call(ctx context.Context, method, path string, body, answer any) error {
	data, err := json.Marshal(body)
	if err != nil {
		return err
	}
	return r.request(ctx, method, r.url+"/api/v1"+path, data, answer)
}

func (r *rig) request(ctx context.Context, method, url string, body []byte, answer any) error {
	req, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.Header.Set("Authorization", "Bearer "+r.token)
	res, err := r.http.Do(req)
	if err != nil {
		return err
	}
	defer res.Body.Close()
	switch {
	case res.StatusCode/100 != 2 || res.Request.URL.Path != req.URL.Path:
		text, _ := io.ReadAll(res.Body)
		return fmt.Errorf("%s %s: %d %.500s", method, url, res.StatusCode, text)
	case answer != nil:
		err = json.NewDecoder(res.Body).Decode(answer)
	}
	_, rest := io.Copy(io.Discard, res.Body)
	return errors.Join(err, rest)
}
