package transcript

import (
	"cmp"
	"strings"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// A transcript that outgrows maxBytes keeps its head and its tail. Those leave room, so that it is seldom trimmed.
const (
	maxBytes  = 8 << 20
	headBytes = 1 << 20
	tailBytes = 6 << 20
	// stepBytes is what a step counts for besides its texts, which bounds how many are kept.
	stepBytes = 500

	maxRequests = 10
	doingChars  = 120
)

// newRow is a row as the statement that stores it reads it from JSON.
type newRow struct {
	wire.Step
	Detail wire.StepDetail `json:"detail"`
	Bytes  int             `json:"bytes"`
}

func rowOf(step wire.Step) newRow {
	r := newRow{Step: step, Detail: step.StepDetail}
	r.StepDetail = wire.StepDetail{}
	detail, _ := wire.Encode(r.Detail) // it holds only text
	r.Bytes = stepBytes + len(step.Title) + len(step.Text) + len(detail)
	return r
}

// save stores the steps that have changed, and brings the run's row up to date.
func (d *draft) save() error {
	changed := []newRow{}
	for _, step := range d.steps {
		if step.Revision > d.firstRevision {
			r := rowOf(step)
			changed = append(changed, r)
			d.Bytes += r.Bytes - d.storedBytes[step.ID]
		}
	}
	err := d.tx.Exec(`
		INSERT INTO run_steps (plan_id, run_id, `+fields+`)
		SELECT $1, $2, position, id, revision, kind, status, title, text, detail, coalesce(cut, false), coalesce(answer, 'null'), at, bytes
		FROM json_to_recordset($3) AS s (
			position bigint, id text, revision bigint, kind text, status text, title text, text text,
			detail json, cut boolean, answer json, at timestamptz, bytes integer)
		ON CONFLICT (name, run_id) DO UPDATE
		SET (revision, status, title, text, detail, cut, answer, bytes) =
		    (excluded.revision, excluded.status, excluded.title, excluded.text, excluded.detail, excluded.cut, excluded.answer, excluded.bytes)`,
		d.PlanID, d.runID, db.JSON[[]newRow]{V: changed})
	if err != nil {
		return fault.While("storing the run's steps", err)
	}
	if err := d.trim(); err != nil {
		return err
	}
	doing, err := d.readDoing()
	if err != nil {
		return err
	}
	err = d.tx.Exec(`UPDATE runs SET step_count = $2, step_bytes = $3, step_revision = $4, step_batch = $5, doing = $6 WHERE id = $1`,
		d.runID, d.Count, d.Bytes, d.Revision, d.Batch, db.JSON[wire.Doing]{V: doing})
	return fault.While("counting the run's steps", err)
}

// trim drops the middle of a long transcript, but for the latest to-do list and the requests that wait.
func (d *draft) trim() error {
	if d.Bytes <= maxBytes {
		return nil
	}
	var freed int
	err := d.tx.ExecReturning(&freed, `
		WITH sized AS (
			SELECT position, sum(bytes) OVER (ORDER BY position) AS up_to, `+Asking+` AS asking,
			       max(position) FILTER (WHERE kind = 'plan') OVER () AS last_plan
			FROM run_steps WHERE run_id = $1
		), dropped AS (
			DELETE FROM run_steps WHERE run_id = $1 AND position = ANY (ARRAY(
				SELECT position FROM sized WHERE up_to > $2 AND up_to <= $3 AND NOT asking AND position IS DISTINCT FROM last_plan))
			RETURNING bytes
		)
		SELECT coalesce(sum(bytes), 0) FROM dropped`, d.runID, headBytes, d.Bytes-tailBytes)
	d.Bytes -= freed
	return fault.While("dropping the middle of the run's steps", err)
}

// readDoing sums the transcript up for the run's card. It refuses a transcript in which too many requests wait.
func (d *draft) readDoing() (doing wire.Doing, _ error) {
	const brief = `SELECT kind, status, title, left(text, 500) AS text, CASE kind WHEN 'plan' THEN detail ELSE '{}' END AS detail
		FROM run_steps WHERE run_id = $1 AND `
	var rows []row
	err := d.tx.Select(&rows, `
		(`+brief+`kind NOT IN ('plan', 'permission') ORDER BY position DESC LIMIT 1)
		UNION ALL (`+brief+`kind = 'plan' ORDER BY position DESC LIMIT 1)
		UNION ALL (`+brief+Asking+` ORDER BY position)`, d.runID)
	if err != nil {
		return doing, fault.While("reading the run's latest step", err)
	}
	var latest, request string
	for _, r := range rows {
		switch step := r.step(); step.Kind {
		case wire.StepPlan:
			doing.Done, doing.Total = step.Progress()
		case wire.StepPermission:
			doing.Requests++
			request = cmp.Or(request, step.Title)
		default:
			latest = headline(step)
		}
	}
	if doing.Requests > maxRequests {
		return doing, fault.Invalid("steps", "too_many", "would have more than %d requests for permission waiting; wait for an answer, or close one", maxRequests)
	}
	doing.Step = say.Cut(cmp.Or(request, latest), doingChars)
	return doing, nil
}

func headline(step wire.Step) string {
	switch step.Kind {
	case wire.StepThought:
		return "Thinking"
	case wire.StepPerson:
		return "Reading a message"
	case wire.StepMessage:
		first, _, _ := strings.Cut(strings.TrimSpace(step.Text), "\n")
		return strings.TrimLeft(first, "# ")
	}
	return cmp.Or(step.Title, "Using a tool")
}
