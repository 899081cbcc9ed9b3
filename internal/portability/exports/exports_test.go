package exports_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/portability/exports"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func export(w *apptest.World, by auth.Actor, options wire.ExportOptions) (file exports.File, text string, err error) {
	var out strings.Builder
	err = w.Exports.Export(w.Ctx, by, w.Plan.ID, options, func(f exports.File) io.Writer {
		file = f
		return &out
	})
	return file, out.String(), err
}

func TestWhatEachFormatHolds(t *testing.T) {
	w := apptest.New(t)
	w.Card("Sand")
	claimed := w.Claim(w.Admin)
	apptest.Done(w.Runs.AppendLog(w.Ctx, w.Admin, claimed.Run.ID, wire.LogChunk{Text: "its output"})).OK(t)
	w.Complete(w.Admin, claimed)
	apptest.Try(w.Tasks.Archive(w.Ctx, w.Admin, tasks.Ref{ID: w.Card("Shelved").ID})).OK(t)
	viewer := w.Viewer()
	w.Mark()

	const history, log = "run.started", `"run_logs":[` + "\n{"
	for _, row := range []struct {
		options    wire.ExportOptions
		name       string
		has, lacks []string
	}{
		{wire.ExportOptions{Format: "json"}, "release.json", []string{"Sand", "Shelved", history, log}, []string{claimed.Token}},
		{wire.ExportOptions{Format: "json", NoHistory: true}, "release.json", []string{"Sand", log}, []string{history}},
		{wire.ExportOptions{Format: "json", NoFiles: true}, "release.json", []string{"Sand", history}, []string{log}},
		{wire.ExportOptions{Format: "csv"}, "release.csv", []string{"Sand", "Shelved"}, []string{history}},
		{wire.ExportOptions{Format: "markdown"}, "release-TODO.md", []string{"- [x] ", "Sand"}, []string{"Shelved"}},
	} {
		file, text, err := export(w, viewer, row.options)
		apptest.Done(err).OK(t)
		expect.Equal(t, "the file's name", file.Name, row.name)
		expect.Contains(t, text, row.has...)
		for _, part := range row.lacks {
			expect.Equal(t, fmt.Sprintf("%+v has %q", row.options, part), strings.Contains(text, part), false)
		}
	}
	w.Happened("")
}

func TestARefusedExportOpensNoFile(t *testing.T) {
	w := apptest.New(t).WithPlan(wire.NewPlan{Name: "private", Private: true})
	for code, row := range map[string]struct {
		by     auth.Actor
		format string
	}{
		"invalid_value": {w.Admin, "xml"},
		"not_found":     {w.Agent("outsider"), "json"},
	} {
		file, _, err := export(w, row.by, wire.ExportOptions{Format: row.format})
		apptest.Done(err).Refused(t, code)
		expect.Equal(t, "the file", file, exports.File{})
	}
}

func TestAnExportIsOfOneMoment(t *testing.T) {
	w := apptest.New(t)
	w.Card("Before")
	var out strings.Builder
	apptest.Done(w.Exports.Export(w.Ctx, w.Admin, w.Plan.ID, wire.ExportOptions{Format: "json"}, func(exports.File) io.Writer {
		w.Card("Meanwhile")
		return &out
	})).OK(t)
	expect.Contains(t, out.String(), "Before")
	expect.Equal(t, "it has the later card", strings.Contains(out.String(), "Meanwhile"), false)
}

func TestAnExportWhoseReaderLeavesGivesUpItsTurn(t *testing.T) {
	w := apptest.New(t)
	reader, writer := io.Pipe()
	apptest.Done(reader.Close()).OK(t)
	for range 5 { // one more than may run at once
		err := w.Exports.Export(w.Ctx, w.Admin, w.Plan.ID, wire.ExportOptions{Format: "csv"}, func(exports.File) io.Writer { return writer })
		expect.Equal(t, "the writer's error comes back", errors.Is(err, io.ErrClosedPipe), true)
	}
}
