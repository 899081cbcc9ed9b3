package planning

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/text/terminal"
	"github.com/planboard-dev/planboard/wire"
)

func docCommand() *cobra.Command {
	cmd := listDocsCommand(&cobra.Command{
		Use:   "doc",
		Short: "Write, review and apply a plan's documents",
		Long: `Write, review and apply a plan's documents. Alone, it lists them.

Each item of a document's task list becomes a card:

  - [ ] T1 Design the schema @ana #backend ~2 +sql
  - [ ] T2 Build the API (depends on T1) paths:api check:"go test ./api"
    - [ ] A subtask`,
		Example: `  planboard doc write launch plan.md
  planboard doc apply launch --dry-run
  planboard doc approve launch`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return command.Usagef("doc has no command %q; to read a document, use `planboard doc read NAME`", args[0])
			}
			return nil
		},
	})
	list := listDocsCommand(&cobra.Command{Use: "list", Short: "List the documents", Example: "  planboard doc list --session-plans", Args: command.Takes(0, 0)})
	cmd.AddCommand(list, readDocCommand(), writeDocCommand(), docHistoryCommand(), diffDocCommand(), deleteDocCommand(), restoreDocCommand(),
		submitDocCommand(), waitDocCommand(), approveDocCommand(), requestDocChangesCommand(), applyDocCommand())
	return cmd
}

// withDoc is command.WithAction for a command whose first argument is a document's name.
func withDoc(cmd *cobra.Command, act func(ctx context.Context, a *command.Action, planID, name string) error) *cobra.Command {
	if cmd.ValidArgsFunction == nil {
		cmd.ValidArgsFunction = command.CompleteArgs(docNames)
	}
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		plan, err := a.Plan(ctx)
		if err != nil {
			return err
		}
		return act(ctx, a, plan.ID, a.Arg(0))
	})
}

func docNames(ctx context.Context, s *command.Session, typed string) []cobra.Completion {
	plan, err := s.Plan(ctx)
	if err != nil {
		return nil
	}
	return command.Completions(s.Client.Docs(ctx, plan.ID, wire.DocFilter{}), typed, func(doc wire.DocInfo) (string, string) { return doc.Name, doc.Title })
}

func listDocsCommand(cmd *cobra.Command) *cobra.Command {
	var filter wire.DocFilter
	cmd.Flags().BoolVar(&filter.Deleted, "deleted", false, "list the deleted ones instead")
	cmd.Flags().BoolVar(&filter.SessionPlans, "session-plans", false, "list agents' session plans instead")
	cmd.ValidArgsFunction = cobra.NoFileCompletions
	return withDoc(cmd, func(ctx context.Context, a *command.Action, planID, _ string) error {
		return command.Listing[wire.DocInfo]{
			Heading: []string{"NAME", "REVISION", "REVIEW", "STATUS", "AUTHOR", "WRITTEN", "TITLE"},
			Empty:   "No documents. Write one with `planboard doc write NAME FILE`.",
			Row: func(doc wire.DocInfo) []string {
				return []string{doc.Name, strconv.Itoa(doc.Revision), string(doc.Review), doc.Status, doc.Author, command.LocalTime(doc.UpdatedAt), doc.Title}
			},
		}.Report(a, a.Client.Docs(ctx, planID, filter))
	})
}

func readDocCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "read NAME", Short: "Print a document's text", Example: "  planboard doc read launch > plan.md", Args: command.Takes(1, 1)}
	number := cmd.Flags().Int("revision", 0, "an earlier one")
	return withDoc(cmd, func(ctx context.Context, a *command.Action, planID, name string) error {
		if cmd.Flags().Changed("revision") {
			revision, err := a.Client.Revision(ctx, planID, name, *number)
			if err != nil {
				return err
			}
			return a.Report(revision, func() { a.Print(terminal.Text(revision.Content)) })
		}
		doc, err := a.Client.Doc(ctx, planID, name)
		if err != nil {
			return err
		}
		return a.Report(doc, func() { a.Print(terminal.Text(doc.Content)) })
	})
}

func writeDocCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "write NAME [FILE]",
		Short: "Write a document's next revision; a FILE of - reads standard input",
		Long:  "Write a document's next revision; a FILE of - reads standard input. With no FILE,\nthe text stays.",
		Example: `  planboard doc write launch plan.md --last-known-revision 3
  planboard doc write launch --status "in progress"`,
		Args: command.Takes(1, 2), ValidArgsFunction: command.AnyFile,
	}
	flags := cmd.Flags()
	title := flags.String("title", "", "its title; the first heading unless set")
	status := flags.String("status", "", "free text, which approves nothing")
	author := flags.String("author", "", "the `name` to show as its author")
	known := flags.Int("last-known-revision", 0, "fail if it is at another; 0 only creates")
	return withDoc(cmd, func(ctx context.Context, a *command.Action, planID, name string) error {
		next := wire.DocWrite{
			Title: command.IfGiven(flags, "title", *title), Status: command.IfGiven(flags, "status", *status), Author: command.IfGiven(flags, "author", *author),
			LastKnownRevision: command.IfGiven(flags, "last-known-revision", *known),
		}
		if a.Arg(1) != "" {
			text, err := a.ReadFile(a.Arg(1))
			if err != nil {
				return err
			}
			next.Content = wire.Set(text)
		} else if !next.Title.Given && !next.Status.Given && !next.Author.Given {
			return command.Usagef("there is nothing to write; give a FILE, or - for standard input")
		}
		doc, err := a.Client.WriteDoc(ctx, planID, name, next)
		if err != nil {
			return err
		}
		return a.Report(doc, func() { a.Say("Wrote revision %d of %s", doc.Revision, doc.Name) })
	})
}
