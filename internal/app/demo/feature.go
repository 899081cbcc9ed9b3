package demo

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/app"
	"github.com/planboard-dev/planboard/internal/documents"
	"github.com/planboard-dev/planboard/internal/files"
	"github.com/planboard-dev/planboard/wire"
)

const demoRepo = "recipes"

// night plays an agent's work on a stacked feature, as its runner would report it. There is no repository behind it.
type night struct {
	*app.App
	agent  auth.Actor
	planID string
}

// addFeature leaves the cards of a document in review, with their diffs and the check on the whole.
func addFeature(ctx context.Context, a *app.App, admin auth.Actor, planID string) error {
	cards, err := planFeature(ctx, a, admin, planID)
	if err != nil {
		return err
	}
	return asAgent(ctx, a, admin, coder, planID, func(agent auth.Actor) error {
		n := night{a, agent, planID}
		for _, c := range changes {
			i := slices.IndexFunc(cards, func(card wire.Task) bool { return card.Title == c.title })
			if err := n.work(ctx, cards[i], c); err != nil {
				return err
			}
		}
		return n.combine(ctx)
	})
}

func planFeature(ctx context.Context, a *app.App, admin auth.Actor, planID string) ([]wire.Task, error) {
	setDefaults := func(defaults wire.Defaults) error {
		_, err := a.Plans.Update(ctx, admin, planID, wire.PlanPatch{WorkflowFields: wire.WorkflowFields{Stack: wire.Set(true), Defaults: wire.Set(defaults)}})
		return err
	}
	if err := setDefaults(wire.Defaults{Workspace: wire.Set(wire.RepoWorkspace + demoRepo), Check: wire.Set("go test ./...")}); err != nil {
		return nil, err
	}
	doc := documents.Ref{PlanID: planID, Name: "scaling"}
	if _, err := a.Docs.Write(ctx, admin, doc, wire.DocWrite{Content: wire.Set(featurePlan)}); err != nil {
		return nil, err
	}
	applied, err := a.Docs.Apply(ctx, admin, doc, wire.DocApply{})
	if err != nil {
		return nil, err
	}
	return applied.Created, setDefaults(wire.Defaults{})
}

func (n night) claim(ctx context.Context, in wire.Claim) (*wire.Claimed, error) {
	in.Supervised, in.RunsChecks, in.Repos = true, true, []string{demoRepo}
	claimed, err := n.Runs.Claim(ctx, n.agent, n.planID, in)
	if err == nil && claimed == nil {
		err = errors.New("the example's agent found nothing to claim")
	}
	return claimed, err
}

func (n night) work(ctx context.Context, card wire.Task, c change) error {
	claimed, err := n.claim(ctx, wire.Claim{TaskID: card.ID})
	if err != nil {
		return err
	}
	return n.complete(ctx, claimed, c.diff(), wire.Completion{Handoff: wire.Handoff{
		Summary: c.summary, Branch: fmt.Sprint("planboard/", card.Number), Commit: commitOf(c.title), BaseCommit: commitOf("main"),
		Check: passed(card.Check), Usage: wire.Usage{CostUSD: &c.usd},
	}})
}

func (n night) combine(ctx context.Context) error {
	claimed, err := n.claim(ctx, wire.Claim{Kind: wire.RunWhole})
	if err != nil {
		return err
	}
	var diff strings.Builder
	for _, c := range changes {
		diff.WriteString(c.diff())
	}
	done := wire.Completion{Handoff: wire.Handoff{Commit: commitOf("whole"), BaseCommit: commitOf("main")}}
	for _, check := range claimed.Context.Whole.Checks {
		done.Whole.Checks = append(done.Whole.Checks, passed(check))
	}
	return n.complete(ctx, claimed, diff.String(), done)
}

func (n night) complete(ctx context.Context, claimed *wire.Claimed, diff string, done wire.Completion) error {
	if _, err := n.Runs.AddArtifact(ctx, n.agent, claimed.Run.ID, files.From(wire.DiffArtifact, strings.NewReader(diff))); err != nil {
		return err
	}
	_, err := n.Runs.Complete(ctx, n.agent, claimed.Run.ID, done)
	return err
}

func passed(check string) wire.CheckResult {
	return wire.CheckResult{Command: check, Passed: true, Output: "ok  \trecipes/scale"}
}

func commitOf(name string) string { return fmt.Sprintf("%.20x", sha256.Sum256([]byte(name))) }

func (c change) diff() string {
	lines := strings.Split(c.code, "\n")
	return fmt.Sprintf("diff --git a/%[1]s b/%[1]s\nnew file mode 100644\n--- /dev/null\n+++ b/%[1]s\n@@ -0,0 +1,%d @@\n+%s\n",
		c.path, len(lines), strings.Join(lines, "\n+"))
}
