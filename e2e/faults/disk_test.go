//go:build faults

package faults_test

import (
	"database/sql"
	"flag"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/web"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

var smallDisk = flag.String("small-disk", "", "an empty folder on a disk of its own, of 200 MB or so, which the tests of a full disk fill")

// onSmallDisk returns a data folder on the disk that may be filled.
func onSmallDisk(t *testing.T) string {
	t.Helper()
	if *smallDisk == "" {
		t.Fatal("name a folder that may be filled with -small-disk; scripts/faults mounts one")
	}
	dir := filepath.Join(*smallDisk, "data")
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

func fillDisk(t *testing.T) (free func()) {
	t.Helper()
	ballast := must(os.Create(filepath.Join(*smallDisk, "ballast")))(t)
	defer ballast.Close()
	free = func() { _ = os.Remove(ballast.Name()) }
	t.Cleanup(free)
	for written, zeros := 0, make([]byte, 4096); written < 1<<30; written += len(zeros) {
		if _, err := ballast.Write(zeros); err != nil {
			return free
		}
	}
	t.Fatalf("%s has over 1 GB free; name a smaller disk", *smallDisk)
	return nil
}

// exhaustLog has the write-ahead log need a new file, for which there is no room. That stops Postgres.
func exhaustLog(t *testing.T, databaseURL string) {
	t.Helper()
	pool := must(sql.Open("postgres", databaseURL))(t)
	defer pool.Close()
	eventually(t, "Postgres stops", func() bool {
		_, _ = pool.Exec(`SELECT pg_logical_emit_message(true, 'filler', ''), pg_switch_wal()`) // it may not live to answer
		return pool.Ping() != nil
	})
}

// namesTheDisk reports whether a request is refused, and says that the disk is full.
func namesTheDisk(t *testing.T, url, route string) bool {
	t.Helper()
	res := webtest.NewClient(t, url, adminToken).Under(url).Do(route, nil)
	said := string(res.Body)
	return res.Status == http.StatusServiceUnavailable && (strings.Contains(said, "disk is full") || strings.Contains(said, "disk was full"))
}

func checkLogged(t *testing.T, log *os.File, words string) {
	t.Helper()
	if !strings.Contains(string(must(os.ReadFile(log.Name()))(t)), words) {
		t.Errorf("the log does not say %q", words)
	}
}

func TestFullDisk(t *testing.T) {
	database := startPostgres(t, onSmallDisk(t))
	fill := fault{"fill the disk", func(trial *trial, _ *rand.Rand) {
		free := fillDisk(t)
		eachSaysSo := func(when string) {
			for _, s := range trial.servers {
				eventually(t, "/readyz names the disk "+when, func() bool { return namesTheDisk(t, s.url, "GET /readyz") })
			}
		}
		eachSaysSo("while Postgres answers")
		once := trial.client.With(client.WithRetryFor(0))
		eventually(t, "a write is refused", func() bool {
			_, err := once.CreateTask(t.Context(), trial.board.ID, wire.NewTask{TaskFields: wire.TaskFields{Title: wire.Set("probe")}})
			if err != nil && client.Code(err) != "disk_full" {
				trial.breach(answered, "with a full disk: %v", err)
			}
			return err != nil
		})
		exhaustLog(t, database.URL())
		eachSaysSo("once Postgres has stopped")
		checkLogged(t, trial.log, "reason=disk_full")

		free()
		for _, s := range trial.servers {
			eventually(t, "each server is ready again", func() bool { return ready(s.url) })
		}
		time.Sleep(3 * time.Second)
	}}
	trialOn(newCluster(t, webtest.Install(t), database, database.URL()), 0).passes([]fault{fill})
}

func TestFullDiskUnderThePrivatePostgres(t *testing.T) {
	dir, log := onSmallDisk(t), logFile(t)
	serve := spawn(t, log, []string{"PLANBOARD_ADMIN_TOKEN=" + adminToken}, webtest.Install(t), "serve", "--addr", "127.0.0.1:0", "--data-dir", dir)
	t.Cleanup(func() { serve.end(os.Interrupt) }) // so that it stops its Postgres
	url := serve.after("is running at ")
	c := client.New(url, adminToken, client.WithRetryFor(0))
	plan := must(c.CreatePlan(t.Context(), wire.NewPlan{Name: "board"}))(t)
	task := must(c.CreateTask(t.Context(), plan.ID, newCard("kept")))(t)

	// Nobody asks the server while Postgres can still say what is wrong.
	free := fillDisk(t)
	exhaustLog(t, strings.TrimSpace(string(must(os.ReadFile(filepath.Join(dir, web.DatabaseURLFile)))(t))))
	for _, route := range []string{"GET /readyz", "GET /plans/" + plan.ID, "GET /api/v1/tasks/" + task.ID} {
		eventually(t, route+" names the disk", func() bool { return namesTheDisk(t, url, route) })
	}
	checkLogged(t, log, "reason=disk_full")

	free()
	eventually(t, "it is ready again", func() bool { return ready(url) })
	must(c.With(client.WithRetryFor(patience)).AddComment(t.Context(), task.ID, wire.NewComment{Body: "goes on"}))(t)
}
