package main

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/planboard-dev/planboard/wire"
)

// longLog returns a plan whose log has so many events over 300 days. They are copies of real ones: a tenth
// make a card, and the rest move one to another state, so that none can be passed over.
func (r *rig) longLog(ctx context.Context, events int) (planID string, err error) {
	if planID = r.longLogs[events]; planID != "" {
		return planID, nil
	}
	b, err := r.newBoard(ctx, 1)
	if err == nil {
		err = r.post(ctx, "/tasks/"+b.tasks[0]+"/move", wire.Move{Status: "todo"}, nil)
	}
	const chunk = 20_000
	for first := 0; first < events && err == nil; first += chunk {
		err = r.db.Exec(ctx, `
			WITH head AS (UPDATE plans SET seq = 3 + $3::int + 1 WHERE id = $1)
			INSERT INTO events (plan_id, seq, type, task_id, bytes, body)
			SELECT $1, 4 + n, type, lpad(to_hex(n / 10), 12, '0'), bytes, replace(replace(text, at, to_char(
			           (now() - ($4::int - n) * interval '300 days' / $4) AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"')),
			           '"state":"ready"', '"state":"' || (ARRAY['active', 'review', 'done'])[(n % 10 + 2) % 3 + 1] || '"')::json
			FROM generate_series($2::int, $3) AS n
			JOIN (SELECT seq, type, bytes, body::text AS text, body ->> 'at' AS at FROM events WHERE plan_id = $1 AND seq IN (2, 3) OFFSET 0) real
			  ON seq = CASE WHEN n % 10 = 0 THEN 2 ELSE 3 END`, b.id, first, first+chunk-1, events)
	}
	if err == nil {
		r.longLogs[events], err = b.id, r.db.Exec(ctx, `ANALYZE events`)
	}
	return b.id, err
}

// chart returns the milliseconds that a year of a plan's charts take.
func (r *rig) chart(ctx context.Context, planID string) (float64, error) {
	page := audience{r.url + "/plans/" + planID + "/charts?days=365", http.Header{"Authorization": {"Bearer " + r.token}}}
	took, err := timed(func() error { return r.load(ctx, page) })
	return took.Seconds() * 1000, err
}

// chartOnANewServer is chart as the first request of a server that has just started.
func (r *rig) chartOnANewServer(ctx context.Context, planID string) (took float64, err error) {
	server, url := r.server, r.url
	defer func() { r.server, r.url = server, url }()
	_, err = r.measure(ctx, func(context.Context, *rig, plan) (_ result, err error) {
		took, err = r.chart(ctx, planID)
		return result{}, err
	}, plan{})
	return took, err
}

// chartWithNoTotals is chart just after an upgrade, when the server must count the whole log.
func (r *rig) chartWithNoTotals(ctx context.Context, planID string) (float64, error) {
	if err := r.db.Exec(ctx, `DELETE FROM chart_cursors WHERE plan_id = $1`, planID); err != nil {
		return 0, err
	}
	return r.chart(ctx, planID)
}

// chartsOver compares a long log with a shorter one. The totals of both have caught up before it starts.
func chartsOver(ctx context.Context, r *rig, p plan, times float64, what string, chart func(context.Context, string) (float64, error)) (result, error) {
	var over []func() (float64, error)
	for _, events := range []int{1_000_000, 100_000} {
		planID, err := r.longLog(ctx, events)
		if err == nil {
			_, err = r.chart(ctx, planID)
		}
		if err != nil {
			return result{}, err
		}
		over = append(over, func() (float64, error) { return chart(ctx, planID) })
	}
	return p.atMost(times, what, over[0], "over 100,000", over[1])
}

func chartsFirst(ctx context.Context, r *rig, p plan) (result, error) {
	return chartsOver(ctx, r, p, 2, "a server's first charts over 1,000,000 events", r.chartOnANewServer)
}

func chartsAgain(ctx context.Context, r *rig, p plan) (result, error) {
	return chartsOver(ctx, r, p, 2, "those charts again", r.chart)
}

func chartsRebuilt(ctx context.Context, r *rig, p plan) (result, error) {
	return chartsOver(ctx, r, p, 12, "those charts with no totals stored", r.chartWithNoTotals)
}

func chartsMemory(ctx context.Context, r *rig, _ plan) (result, error) {
	planID, err := r.longLog(ctx, 1_000_000)
	if err != nil {
		return result{}, err
	}
	drawn := make(chan error, 1)
	go func() {
		_, err := r.chartWithNoTotals(ctx, planID)
		drawn <- err
	}()
	for peak := 0.0; ; {
		megabytes, err := residentMB(ctx, r.server.Process.Pid)
		if peak = max(peak, megabytes); err != nil {
			return result{}, err
		}
		select {
		case err := <-drawn:
			return result{
				what: "the whole server, charting 1,000,000 events", figure: fmt.Sprintf("%.0f MB", peak), baseline: "-", ratio: "-",
				target: "under 100 MB", met: peak < 100,
			}, err
		case <-time.After(100 * time.Millisecond):
		}
	}
}
