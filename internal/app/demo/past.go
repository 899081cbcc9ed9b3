package demo

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/app"
	"github.com/planboard-dev/planboard/internal/portability/imports"
	"github.com/planboard-dev/planboard/wire"
)

// addPast imports some months of finished cards, archived, so that the plan has an outlook. Only an import can date a card back.
func addPast(ctx context.Context, a *app.App, admin auth.Actor, plan wire.Plan) error {
	const cards, hoursApart = 60, 36
	var file strings.Builder
	fmt.Fprintln(&file, "Title,Status,Created,Completed,Archived")
	random, finished := rand.New(rand.NewPCG(1, 1)), plan.CreatedAt
	for n := cards; n > 0; n-- {
		finished = finished.Add(-time.Duration(1+random.IntN(2*hoursApart)) * time.Hour)
		made := finished.AddDate(0, 0, -3-random.IntN(5))
		fmt.Fprintf(&file, "Cook and check sample recipe %d,Done,%s,%s,true\n", n, made.Format(time.RFC3339), finished.Format(time.RFC3339))
	}
	upload := &imports.Upload{Body: strings.NewReader(file.String()), Size: int64(file.Len())}
	_, err := a.Imports.Import(ctx, admin, upload, wire.ImportOptions{PlanID: plan.ID, Filename: "earlier work.csv"})
	return err
}
