package runs

import (
	"context"
	"time"

	"github.com/planboard-dev/planboard/db"
)

const sweptLog = "[this output was older than the server's --keep-run-logs, and has been deleted]\n"

// SweepLogs deletes the output of the runs that ended longer ago than keep, and leaves a line that says so. Their steps and the
// contents of their changed files go too, and their diffs stay.
func (s *Service) SweepLogs(ctx context.Context, keep time.Duration) error {
	const chunk = 100
	for more := keep > 0; more; {
		err := s.db.Write(ctx, func(q db.Querier) error {
			var ids []string
			err := q.Select(ctx, &ids, `
				UPDATE runs SET log_swept = true, step_count = 0, step_bytes = 0, doing = 'null'
				WHERE id = ANY (ARRAY(
					SELECT id FROM runs WHERE ended_at < now() - make_interval(secs => $1) AND NOT log_swept
					LIMIT $2 FOR NO KEY UPDATE SKIP LOCKED))
				RETURNING id`, keep.Seconds(), chunk)
			if more = len(ids) == chunk; err != nil || len(ids) == 0 {
				return err
			}
			return q.Exec(ctx, `
				WITH contents AS (DELETE FROM run_contents WHERE run_id = ANY ($1)),
				     steps AS (DELETE FROM run_steps WHERE run_id = ANY ($1)),
				     swept AS (DELETE FROM run_logs WHERE run_id = ANY ($1) RETURNING plan_id, run_id)
				INSERT INTO run_logs (plan_id, run_id, start, stop, text)
				SELECT plan_id, run_id, 0, octet_length($2::text), $2 FROM swept GROUP BY plan_id, run_id`, ids, sweptLog)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
