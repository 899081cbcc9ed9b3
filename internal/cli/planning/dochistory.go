package planning

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/text/terminal"
	"github.com/planboard-dev/planboard/wire"
)

func docHistoryCommand() *cobra.Command {
	return withDoc(&cobra.Command{
		Use: "history NAME", Short: "List a document's revisions, newest first", Example: "  planboard doc history launch", Args: command.Takes(1, 1),
	}, func(ctx context.Context, a *command.Action, planID, name string) error {
		return command.Listing[wire.RevisionInfo]{
			Heading: []string{"REVISION", "BY", "WRITTEN", "BYTES", "STATUS", "VERDICT"},
			Row: func(r wire.RevisionInfo) []string {
				return []string{strconv.Itoa(r.Revision), r.WrittenBy, command.LocalTime(r.CreatedAt), strconv.Itoa(r.Bytes), r.Status, verdictWords(r.Verdict)}
			},
		}.Report(a, a.Client.Revisions(ctx, planID, name))
	})
}

func verdictWords(v *wire.DocVerdict) string {
	switch {
	case v == nil:
		return ""
	case v.Approved:
		return "approved by " + v.By
	}
	return "changes requested by " + v.By
}

func diffDocCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "diff NAME", Short: "Compare two revisions; the last two unless set", Example: "  planboard doc diff launch --from 1", Args: command.Takes(1, 1),
	}
	from := cmd.Flags().Int("from", 0, "the older `revision`")
	to := cmd.Flags().Int("to", 0, "the newer `revision`")
	return withDoc(cmd, func(ctx context.Context, a *command.Action, planID, name string) error {
		diff, err := a.Client.DiffDoc(ctx, planID, name, *from, *to)
		if err != nil {
			return err
		}
		return a.Report(diff, func() {
			a.Print(terminal.Text(diff.Diff))
			if diff.Diff == "" {
				a.Hint("Revisions %d and %d have the same text.", diff.From, diff.To)
			}
		})
	})
}

func deleteDocCommand() *cobra.Command {
	return withDoc(&cobra.Command{
		Use: "delete NAME", Short: "Delete a document; its cards stay", Example: "  planboard doc delete launch", Args: command.Takes(1, 1),
	}, func(ctx context.Context, a *command.Action, planID, name string) error {
		doc, err := a.Client.DeleteDoc(ctx, planID, name)
		if err != nil {
			return err
		}
		return a.Report(doc, func() { a.Say("Deleted %s. `planboard doc restore %[1]s` brings it back", doc.Name) })
	})
}

func restoreDocCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "restore NAME", Short: "Bring back a deleted document, or an earlier text", Example: "  planboard doc restore launch --revision 2", Args: command.Takes(1, 1),
	}
	revision := cmd.Flags().Int("revision", 0, "write this one's text again")
	return withDoc(cmd, func(ctx context.Context, a *command.Action, planID, name string) error {
		doc, err := a.Client.RestoreDoc(ctx, planID, name, wire.DocRestore{Revision: *revision})
		if err != nil {
			return err
		}
		return a.Report(doc, func() { a.Say("Restored %s, at revision %d", doc.Name, doc.Revision) })
	})
}
