package runs

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/wire"
)

const (
	maxChunkBytes = 256 << 10
	logHeadBytes  = 512 << 10
	logTailBytes  = 1536 << 10
	maxLogOffset  = 1 << 53
	logPoll       = 250 * time.Millisecond
)

// AppendLog stores a piece of a run's output, outside the plan's lock. The middle of a long log is dropped.
func (s *Service) AppendLog(ctx context.Context, by auth.Actor, id string, chunk wire.LogChunk) error {
	r, err := s.findForOutput(ctx, by, id)
	if err != nil {
		return err
	}
	if _, err := input.Within[int64]("offset", 0, maxLogOffset)(chunk.Offset); err != nil {
		return err
	}
	if len(chunk.Text) > maxChunkBytes {
		return fault.Invalid("text", "too_long", "has %d bytes; send up to %d kB at a time", len(chunk.Text), maxChunkBytes>>10)
	}
	_, err = writeToRun(ctx, s, by, r, func(tx *journal.Tx) (bool, error) {
		if _, err := lockForOutput(tx, by, id); err != nil {
			return false, err
		}
		var have int64
		if _, err := tx.Find(&have, `SELECT stop FROM run_logs WHERE run_id = $1 ORDER BY start DESC LIMIT 1`, id); err != nil {
			return false, err
		}
		start, stop := max(have, chunk.Offset), chunk.Offset+int64(len(chunk.Text))
		if stop <= start {
			return false, nil
		}
		return true, tx.Exec(`
			WITH middle AS (DELETE FROM run_logs WHERE run_id = $1 AND start >= $5 AND start < $6)
			INSERT INTO run_logs (plan_id, run_id, start, stop, text) SELECT plan_id, id, $2, $3, $4 FROM runs WHERE id = $1`,
			id, start, stop, input.Storable(chunk.Text[start-chunk.Offset:]), logHeadBytes, stop-logTailBytes)
	})
	return err
}

// Log returns a run's output from an offset. If there is none yet it waits for some, until wait is over
// or ctx ends.
func (s *Service) Log(ctx context.Context, by auth.Actor, id string, offset int64, wait time.Duration) (wire.Log, error) {
	for deadline := time.Now().Add(wait); ; {
		// The run is read first, so that one which is seen to have ended has no output still to come.
		r, err := s.findHead(ctx, by, id)
		if err != nil {
			return wire.Log{}, err
		}
		log, err := s.readLog(ctx, id, offset)
		if log.Ended = r.Ended; err != nil || log.Text != "" || log.Ended || time.Now().After(deadline) {
			return log, err
		}
		select {
		case <-time.After(logPoll):
		case <-ctx.Done():
			if cause := context.Cause(ctx); fault.Is(cause, fault.KindUnauthenticated) {
				return log, cause
			}
			return log, nil
		}
	}
}

func (s *Service) readLog(ctx context.Context, id string, offset int64) (wire.Log, error) {
	var chunks []struct {
		Start int64  `db:"start"`
		Stop  int64  `db:"stop"`
		Text  string `db:"text"`
	}
	err := s.db.Select(ctx, &chunks, `
		SELECT start, stop, text FROM run_logs WHERE run_id = $1 AND start > $2::bigint - $3 AND stop > $2 ORDER BY start`,
		id, offset, maxChunkBytes)
	var text strings.Builder
	for _, chunk := range chunks {
		if chunk.Start > offset {
			fmt.Fprintf(&text, "\n[… %d bytes omitted …]\n", chunk.Start-offset)
		}
		// A chunk that began inside a character is stored shorter than it was sent.
		text.WriteString(strings.ToValidUTF8(chunk.Text[min(max(0, offset-chunk.Start), int64(len(chunk.Text))):], ""))
		offset = chunk.Stop
	}
	return wire.Log{Text: text.String(), Next: offset}, err
}
