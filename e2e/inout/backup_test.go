package inout_test

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/handlers/live"
	"github.com/planboard-dev/planboard/internal/portability/backup"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestARestoreIsWholeOrNothingAndResetsViewers(t *testing.T) {
	s, c := start(t)
	plan := c.Plan("kept")
	furnish(s, plan, "word")
	database, file := backup.Database{URL: s.DatabaseURL}, filepath.Join(t.TempDir(), "board.dump")
	want := cards(c, plan.ID)
	expect.Equal(t, "error", database.Take(t.Context(), file), nil)
	later := c.Task(plan.ID, "Later", "")
	expect.Equal(t, "refused", errors.Is(database.Restore(t.Context(), file, false), backup.ErrHasData), true)
	whole, _ := os.ReadFile(file)
	expect.Equal(t, "error", os.WriteFile(file+".cut", whole[:len(whole)-300], 0o600), nil)
	expect.Equal(t, "a cut copy fails", database.Restore(t.Context(), file+".cut", true) != nil, true)
	expect.Equal(t, "after both", c.Get(later.ID), later)

	for range 2 { // the same copy twice still gives a new epoch
		viewer := c.Dial("/plans/" + plan.ID + "/live")
		expect.Equal(t, "error", database.Restore(t.Context(), file, true), nil)
		viewer.ClosedWith(live.CloseLogReset)
	}
	c.Do("GET /plans/"+plan.ID+"/events?epoch=1", nil).Refused(409, "log_reset")
	expect.Equal(t, "cards", cards(c, plan.ID), want)
	c.Task(plan.ID, "Goes on", "")
	checkFolds(t, c, plan.ID)
}

var release = flag.String("release", "", "write testdata/NAME.dump and testdata/NAME.json from this code")

// Each release adds its pair of files, and none is changed once it is out.
func TestEveryReleasesBackupAndExportStillOpen(t *testing.T) {
	s, c := start(t)
	if *release != "" {
		plan := c.Plan("Paint the door")
		furnish(s, plan, "Primer")
		expect.Equal(t, "error", os.WriteFile("testdata/"+*release+".json", []byte(export(t, c, plan.ID, "json")), 0o600), nil)
		expect.Equal(t, "error", backup.Database{URL: s.DatabaseURL}.Take(t.Context(), "testdata/"+*release+".dump"), nil)
	}
	dumps, _ := filepath.Glob("testdata/*.dump")
	expect.Equal(t, "there is a dump", len(dumps) > 0, true)
	for _, dump := range dumps {
		url := dbtest.EmptyURL(t)
		expect.Equal(t, "error", backup.Database{URL: url}.Restore(t.Context(), dump, false), nil)
		// Or else the server would close the dump's open auction, and change its card.
		database, err := db.Open(t.Context(), url)
		expect.Equal(t, "error", err, nil)
		expect.Equal(t, "error", errors.Join(database.Exec(t.Context(), `UPDATE negotiations SET deadline = now() + interval '1 day'`), database.Close()), nil)
		c := webtest.Start(t, func(s *web.Settings) { s.DatabaseURL = url }).Admin
		file, err := os.ReadFile(strings.TrimSuffix(dump, ".dump") + ".json")
		expect.Equal(t, "error", err, nil)
		restored, imported := webtest.All[wire.Plan](c, "/plans")[0], bring(c, "keep_commands=true", string(file)).Plan
		expect.Equal(t, "cards", outline(cards(c, imported.ID), true), outline(cards(c, restored.ID), true))
		for _, plan := range []wire.Plan{restored, imported} {
			first := cards(c, plan.ID)[0]
			expect.Equal(t, "the first card", first.Title, "Primer")
			expect.Equal(t, "its run", webtest.All[wire.Run](c, "/tasks/"+first.ID+"/runs")[0].Artifacts[0].Name, "notes.txt")
			expect.Equal(t, "the document", webtest.OK[wire.Doc](c.Do("GET /plans/"+plan.ID+"/docs/notes", nil)).AppliedRevision, 1)
		}
	}
}
