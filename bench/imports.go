package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/wire"
)

const largeImport = 100_000

// sheetOf returns a CSV file with padding bytes in each description. Every tenth card has a dependency.
func sheetOf(cards, padding int) []byte {
	file := bytes.NewBufferString("ID,Title,Status,Assignee,Labels,Due,Depends on,Description\n")
	for i := 1; i <= cards; i++ {
		dep := ""
		if i%10 == 0 {
			dep = fmt.Sprint(i - 1)
		}
		fmt.Fprintf(file, "%d,Build part %[1]d,%s,agent-%d,area-%d,2027-01-31,%s,%s\n",
			i, []string{"To do", "Doing", "Done"}[i%3], i%5, i%7, dep, bytes.Repeat([]byte("Some words"), padding/10))
	}
	return file.Bytes()
}

func (r *rig) importer() *client.Client {
	return client.New(r.url, r.token, client.WithHTTPClient(r.http))
}

// importTime imports a file, and returns the seconds that it took. It calls then with the plan, and purges it.
func (r *rig) importTime(ctx context.Context, file []byte, then func(planID string) error) (float64, error) {
	var imported wire.Imported
	took, err := timed(func() (err error) {
		imported, err = r.importer().Import(ctx, bytes.NewReader(file), int64(len(file)), wire.ImportOptions{}, nil)
		return err
	})
	if err == nil && then != nil {
		err = then(imported.Plan.ID)
	}
	if err == nil {
		err = r.importer().PurgePlan(ctx, imported.Plan.ID)
	}
	return took.Seconds(), err
}

func inSeconds(what string, figure, baseline, ratio float64, against string, most float64) result {
	return result{
		what: what, figure: fmt.Sprintf("%.1f s", figure), baseline: fmt.Sprintf("%.1f s %s", baseline, against),
		ratio: fmt.Sprintf("%.2f", ratio), target: fmt.Sprintf("%g at most", most), met: ratio <= most,
	}
}

func importGrowth(ctx context.Context, r *rig, p plan) (result, error) {
	of := func(cards int) func() (float64, error) {
		file := sheetOf(cards, 100)
		return func() (float64, error) { return r.importTime(ctx, file, nil) }
	}
	figure, baseline, ratio, err := p.compare(of(largeImport), of(largeImport/10))
	return inSeconds("import 100,000 cards", figure, baseline, ratio, "for 10,000", 12), err
}

// importAgainstCopy has psql save an import's tasks, dependencies and events, and load them again once it is purged.
func importAgainstCopy(ctx context.Context, r *rig, p plan) (result, error) {
	psql := func(commands ...string) error {
		args := []string{"--no-psqlrc", "--single-transaction", "--set=ON_ERROR_STOP=1", "--dbname=" + r.postgres.URL()}
		for _, command := range commands {
			args = append(args, "--command="+command)
		}
		if out, err := exec.CommandContext(ctx, filepath.Join(r.postgres.BinDir(), "psql"), args...).CombinedOutput(); err != nil {
			return fmt.Errorf("psql: %w: %s", err, out)
		}
		return nil
	}
	var imports, copies, ratios []float64
	for range p.rounds {
		var id string
		var save, load []string
		figure, err := r.importTime(ctx, sheetOf(largeImport, 100), func(planID string) error {
			for _, table := range [][2]string{{"plans", "id"}, {"tasks", "plan_id"}, {"task_deps", "plan_id"}, {"events", "plan_id"}} {
				file := filepath.Join(r.dir, table[0]+".copy")
				save = append(save, fmt.Sprintf(`\copy (SELECT * FROM %s WHERE %s = '%s') TO '%s'`, table[0], table[1], planID, file))
				load = append(load, fmt.Sprintf(`\copy %s FROM '%s'`, table[0], file))
			}
			id = planID
			return psql(save...)
		})
		if err != nil {
			return result{}, err
		}
		took, err := timed(func() error { return psql(load...) })
		if err == nil {
			err = r.importer().PurgePlan(ctx, id)
		}
		if err != nil {
			return result{}, err
		}
		imports, copies, ratios = append(imports, figure), append(copies, took.Seconds()), append(ratios, figure/took.Seconds())
	}
	return inSeconds("import 100,000 cards", median(imports), median(copies), median(ratios), "by COPY", 5), nil
}

// importMemory watches the server while it imports a file at both limits, and exports it again.
func importMemory(ctx context.Context, r *rig, _ plan) (result, error) {
	watching, stop := context.WithCancel(ctx)
	var peak float64
	var watcher sync.WaitGroup
	watcher.Go(func() { _ = watchMemory(watching, r.server.Process.Pid, &peak) }) // it fails only once stopped
	_, err := r.importTime(ctx, sheetOf(largeImport, 950), func(id string) error { return r.importer().Export(ctx, id, wire.ExportOptions{}, io.Discard) })
	stop()
	watcher.Wait()
	return result{
		what: "peak memory to import 100,000 cards in 100 MB, and export them", figure: fmt.Sprintf("%.0f MB", peak), baseline: "-", ratio: "-",
		target: "under 500 MB", met: peak < 500,
	}, err
}
