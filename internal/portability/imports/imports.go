// Package imports applies what package formats has read: to a new plan or to one that is there, all or nothing. A
// file that comes again is merged with the board, and an import can be undone.
package imports

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/plans"
	"github.com/planboard-dev/planboard/internal/portability/formats"
	"github.com/planboard-dev/planboard/wire"
)

// A server reads one file of the largest size at a time, beside a few small ones. A small file may unpack to a
// large board, so each counts for at least leastWeight.
const (
	capacity    = formats.MaxBytes + 2*leastWeight
	leastWeight = 25 << 20
	turnWait    = 30 * time.Second
)

// Service imports files.
type Service struct {
	db      *db.DB
	journal *journal.Journal
	auth    *auth.Service
	room    *semaphore.Weighted
}

// New returns a Service.
func New(database *db.DB, j *journal.Journal, a *auth.Service) *Service {
	return &Service{db: database, journal: j, auth: a, room: semaphore.NewWeighted(capacity)}
}

// Upload is a file on its way in.
type Upload struct {
	Body io.Reader
	// Size is -1 if it is not known.
	Size int64
	// Key, if not empty, makes the import happen once.
	Key string

	done, total atomic.Int64
}

// Progress may be called from any goroutine.
func (u *Upload) Progress() wire.ImportProgress {
	return wire.ImportProgress{Done: int(min(u.done.Load(), u.total.Load())), Total: int(u.total.Load())}
}

func (u *Upload) read() (file string, sum []byte, err error) {
	var text strings.Builder
	text.Grow(int(max(u.Size, 0)))
	hash := sha256.New()
	if _, err := io.Copy(io.MultiWriter(&text, hash), io.LimitReader(u.Body, formats.MaxBytes+1)); err != nil {
		return "", nil, fault.Unreadable("invalid_body", "the file did not arrive whole; send it again")
	}
	return text.String(), hash.Sum(nil), nil
}

// May returns nil if the actor may import with these options.
func May(by auth.Actor, options wire.ImportOptions) error {
	err := by.CanEverywhere(wire.RoleMember)
	if options.PlanID != "" {
		err = by.Can(wire.RoleMember, options.PlanID)
	}
	if err == nil && options.KeepCommands && by.CanEverywhere(wire.RoleAdmin) != nil {
		return fault.Forbidden("forbidden", "is for admins of the server, since runners would act on the file's commands").On("keep_commands")
	}
	return err
}

// Import reads a file, and applies it. If a spreadsheet is refused, the answer still has its Columns.
func (s *Service) Import(ctx context.Context, by auth.Actor, upload *Upload, options wire.ImportOptions) (wire.Imported, error) {
	var none wire.Imported
	if err := May(by, options); err != nil {
		return none, err
	}
	if upload.Size > formats.MaxBytes {
		return none, formats.TooLarge()
	}
	weight := max(upload.Size, leastWeight)
	if upload.Size < 0 {
		weight = formats.MaxBytes
	}
	waiting, stop := context.WithTimeout(ctx, turnWait)
	defer stop()
	if s.room.Acquire(waiting, weight) != nil {
		return none, fault.TooFast(5*time.Second, "busy", "this server is busy with other imports; try again in a moment")
	}
	defer s.room.Release(weight)

	file, sum, err := upload.read()
	if err != nil {
		return none, err
	}
	if len(file) > leastWeight {
		defer collectSooner()()
	}
	b, err := formats.Read(file, options)
	if err == nil && options.Source != "" {
		options.Source, err = input.CleanName("source", options.Source)
	}
	if err != nil {
		return wire.Imported{Format: b.Format, Columns: b.Columns}, err
	}
	ctx = journal.WithKey(ctx, upload.Key, fmt.Appendf(sum, "import %#v", options))
	return s.apply(ctx, by, job{Board: b, options: options, upload: upload, caller: ctx, admin: by.CanEverywhere(wire.RoleAdmin) == nil})
}

var errPreview = errors.New("only a preview")

func (s *Service) apply(ctx context.Context, by auth.Actor, j job) (wire.Imported, error) {
	if id := j.options.PlanID; id != "" {
		write := journal.Write[wire.Imported]
		if j.options.DryRun {
			write = journal.Rehearse[wire.Imported]
		}
		return write(ctx, s.journal, journal.Access{By: by, PlanID: id, Role: wire.RoleMember, Long: true}, j.run)
	}
	var preview wire.Imported
	var accessChanged bool
	made, err := journal.Create(ctx, s.journal, by, func(tx *journal.Tx) (answer wire.Imported, err error) {
		if tx.Plan.Name, err = input.CleanName("name", cmp.Or(j.options.Name, j.Name)); err != nil {
			return answer, err
		}
		if answer, err = j.run(tx); err != nil {
			return answer, err
		}
		// Last, since it takes a lock that every change of access waits for.
		if accessChanged, err = plans.Found(tx, tx.Plan.Private); err == nil && j.options.DryRun {
			preview, err = answer, errPreview
		}
		return answer, err
	})
	if errors.Is(err, errPreview) {
		preview.Plan.ID = ""
		return preview, nil
	}
	if accessChanged {
		s.auth.Changed(ctx)
	}
	return made, err
}
