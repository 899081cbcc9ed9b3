package planning

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

func submitDocCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "submit [FILE]",
		Short: "Put a plan up for review; a FILE of - reads standard input",
		Long: `Put a plan up for review; a FILE of - reads standard input. It is your session's
own plan, unless --name makes it a document. With no FILE, the text stays.`,
		Example: `  planboard doc submit plan.md       # inside the run of a planning card
  planboard doc submit --name launch`,
		Args: command.Takes(0, 1), ValidArgsFunction: command.AnyFile,
	}
	name := cmd.Flags().String("name", "", "the document")
	command.CompleteFlags(cmd, command.FlagCompletions{"name": docNames})
	return withDoc(cmd, func(ctx context.Context, a *command.Action, planID, file string) (err error) {
		if file != "" {
			text, err := a.ReadFile(file)
			if err == nil && *name != "" {
				_, err = a.Client.WriteDoc(ctx, planID, *name, wire.DocWrite{Content: wire.Set(text)})
			} else if err == nil {
				_, err = a.Client.WriteSessionPlan(ctx, planID, "", wire.SessionPlanWrite{Content: text})
			}
			if err != nil {
				return err
			}
		}
		var doc wire.DocInfo
		if *name != "" {
			doc, err = a.Client.RequestDocReview(ctx, planID, *name, wire.ReviewRequest{})
		} else {
			doc, err = a.Client.RequestSessionPlanReview(ctx, planID, "", wire.ReviewRequest{})
		}
		if err != nil {
			return err
		}
		return a.Report(doc, func() {
			if doc.Review == wire.ReviewApproved {
				a.Say("This text is approved already.")
			} else {
				a.Say("Plan ready for review: %s", docLink(a, doc))
			}
		})
	})
}

func docLink(a *command.Action, doc wire.DocInfo) string {
	return a.URL + "/plans/" + doc.PlanID + "/docs/" + doc.Name
}

func waitDocCommand() *cobra.Command {
	return withDoc(&cobra.Command{
		Use:     "wait [NAME]",
		Short:   "Wait for the verdict on a document, or on your session's plan",
		Long:    "Wait for the verdict on a document, or on your session's plan. It exits with 0\nif that is approved, and with 4 if it is not.",
		Example: "  planboard doc wait launch && planboard doc apply launch",
		Args:    command.Takes(0, 1),
	}, func(ctx context.Context, a *command.Action, planID, name string) (err error) {
		const poll = time.Minute
		var doc wire.Doc
		for waiting := true; waiting; waiting = doc.Review == wire.ReviewRequested && !doc.Deleted {
			if name == "" {
				doc, err = a.Client.SessionPlan(ctx, planID, "", poll)
			} else {
				doc.DocInfo, err = a.Client.DocReview(ctx, planID, name, poll)
			}
			if err != nil {
				return err
			}
		}
		if doc.Review == wire.ReviewDraft || doc.Deleted {
			return command.Exitf(command.ExitConflict, "%s is not up for review; use `planboard doc submit`", doc.Name)
		}
		if doc.Review != wire.ReviewApproved {
			return command.Exitf(command.ExitConflict, "%s asks for changes to revision %d of %s: %s", doc.Verdict.By, doc.Verdict.Revision, doc.Name, doc.Verdict.Comment)
		}
		return a.Report(doc.DocInfo, func() {
			a.Say("Revision %d of %s: %s", doc.Verdict.Revision, doc.Name, verdictWords(doc.Verdict))
			a.Section("Comment", doc.Verdict.Comment)
		})
	})
}

func approveDocCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "approve NAME [COMMENT]",
		Short:   "Approve a document, and turn it into cards",
		Example: "  planboard doc apply launch --dry-run\n  planboard doc approve launch --revision 3",
		Args:    command.Takes(1, 2),
	}
	var approval wire.DocApproval
	cmd.Flags().IntVar(&approval.Revision, "revision", 0, "the one that you read; the latest unless set")
	cmd.Flags().BoolVar(&approval.Archive, "archive", false, "archive the unstarted cards whose lines are gone")
	noCards := cmd.Flags().Bool("no-cards", false, "only approve it")
	return withDoc(cmd, func(ctx context.Context, a *command.Action, planID, name string) (err error) {
		if approval.Comment, err = a.ReadText("COMMENT", a.Arg(1)); err != nil {
			return err
		}
		approval.Apply = wire.Set(!*noCards)
		if approval.Revision == 0 {
			doc, err := a.Client.DocReview(ctx, planID, name, 0)
			if err != nil {
				return err
			}
			approval.Revision = doc.Revision
		}
		approved, err := a.Client.ApproveDoc(ctx, planID, name, approval)
		if err != nil {
			return err
		}
		return a.Report(approved, func() {
			a.Say("Approved revision %d of %s", approval.Revision, approved.Doc.Name)
			if !*noCards {
				printApplied(a, approved.Applied, false)
			}
		})
	})
}

func requestDocChangesCommand() *cobra.Command {
	return withDoc(&cobra.Command{
		Use:     "request-changes NAME COMMENT",
		Short:   "Send a document back to its writer, with a comment",
		Example: `  planboard doc request-changes launch "Add a step for the rollback"`,
		Args:    command.Takes(2, 2),
	}, func(ctx context.Context, a *command.Action, planID, name string) error {
		comment, err := a.ReadText("COMMENT", a.Arg(1))
		if err != nil {
			return err
		}
		doc, err := a.Client.RequestDocChanges(ctx, planID, name, wire.DocChangeRequest{Comment: comment})
		if err != nil {
			return err
		}
		return a.Report(doc, func() { a.Say("Asked for changes to revision %d of %s", doc.Revision, doc.Name) })
	})
}
