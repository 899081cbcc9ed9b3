package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/notify/mail/mailtest"
	"github.com/planboard-dev/planboard/wire"
)

// commentWithWatchers has a server of its own mail each watcher, through Mailpit.
func commentWithWatchers(ctx context.Context, r *rig, p plan) (_ result, err error) {
	const watchers = 100
	pit, err := mailtest.Start(r.dir)
	if err != nil {
		return result{}, err
	}
	defer pit.Stop()
	stop, err := r.serve(r.dir, r.postgres.URL(), "--smtp-url", "smtp://"+pit.SMTP, "--mail-from", "bench@example.com")
	if err != nil {
		return result{}, err
	}
	defer stop()
	b, err := r.newBoard(ctx, 1000)
	if err != nil {
		return result{}, err
	}
	watched, unwatched := b.tasks[0], b.tasks[1]
	defer func() { err = errors.Join(err, r.db.Exec(ctx, `DELETE FROM people WHERE email LIKE 'watcher%'`)) }()
	for i := range watchers {
		id, name := ident.New(), fmt.Sprint("watcher", i)
		err := r.db.Exec(ctx, `INSERT INTO people (id, name, email, password_hash, role) VALUES ($1, $2, $3, '', 'member')`, id, name, name+"@example.com")
		if err == nil {
			err = r.call(ctx, http.MethodPut, "/tasks/"+watched+"/watchers/"+id, nil, nil)
		}
		if err != nil {
			return result{}, err
		}
	}
	commentOn := func(taskID string) func() (float64, error) {
		return p.medianOf(func() error { return r.post(ctx, "/tasks/"+taskID+"/comments", wire.NewComment{Body: "A remark"}, nil) })
	}
	row, err := p.atMost(1.1, "a comment on a card with 100 watchers", commentOn(watched), "with none", commentOn(unwatched))
	if err != nil {
		return row, err
	}
	mailed, err := pit.Count()
	row.figure += fmt.Sprintf(", %d mails", mailed)
	return row, err
}
