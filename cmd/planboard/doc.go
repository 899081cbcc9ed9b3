package main

import (
	"context"
	"io"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/text/terminal"
	"github.com/planboard-dev/planboard/internal/text/textfile"
	"github.com/planboard-dev/planboard/wire"
)

func docCommand() *cobra.Command {
	cmd := listDocsCommand(&cobra.Command{
		Use:   "doc",
		Short: "Write, review and apply a plan's documents",
		Long: `Write, review and apply a plan's documents. Alone, it lists them.

Each item of a document's task list becomes a card:

  - [ ] T1 Design the schema @ana #backend ~2 +sql
  - [ ] T2 Build the API (depends on T1)
    - [ ] A subtask`,
		Example: `  planboard doc write launch plan.md
  planboard doc apply launch --dry-run
  planboard doc approve launch`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return usagef("doc has no command %q; to read a document, use `planboard doc read NAME`", args[0])
			}
			return nil
		},
	})
	list := listDocsCommand(&cobra.Command{Use: "list", Short: "List the documents", Example: "  planboard doc list --session-plans", Args: takes(0, 0)})
	cmd.AddCommand(list, readDocCommand(), writeDocCommand(), docHistoryCommand(), diffDocCommand(), deleteDocCommand(), restoreDocCommand(),
		submitDocCommand(), waitDocCommand(), approveDocCommand(), requestDocChangesCommand(), applyDocCommand())
	return cmd
}

// withDoc is withAction for a command whose first argument is a document's name.
func withDoc(cmd *cobra.Command, act func(ctx context.Context, a *action, planID, name string) error) *cobra.Command {
	if cmd.ValidArgsFunction == nil {
		cmd.ValidArgsFunction = completeArgs(docNames)
	}
	return withAction(cmd, func(ctx context.Context, a *action) error {
		plan, err := a.plan(ctx)
		if err != nil {
			return err
		}
		return act(ctx, a, plan.ID, a.arg(0))
	})
}

func docNames(ctx context.Context, s *session, typed string) []cobra.Completion {
	plan, err := s.plan(ctx)
	if err != nil {
		return nil
	}
	return offer(s.client.Docs(ctx, plan.ID, wire.DocFilter{}), typed, func(doc wire.DocInfo) (string, string) { return doc.Name, doc.Title })
}

func completeFiles(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveDefault
}

func listDocsCommand(cmd *cobra.Command) *cobra.Command {
	var filter wire.DocFilter
	cmd.Flags().BoolVar(&filter.Deleted, "deleted", false, "list the deleted ones instead")
	cmd.Flags().BoolVar(&filter.SessionPlans, "session-plans", false, "list agents' session plans instead")
	cmd.ValidArgsFunction = cobra.NoFileCompletions
	return withDoc(cmd, func(ctx context.Context, a *action, planID, _ string) error {
		return listing[wire.DocInfo]{
			heading: []string{"NAME", "REVISION", "REVIEW", "STATUS", "AUTHOR", "WRITTEN", "TITLE"},
			empty:   "No documents. Write one with `planboard doc write NAME FILE`.",
			row: func(doc wire.DocInfo) []string {
				return []string{doc.Name, strconv.Itoa(doc.Revision), string(doc.Review), doc.Status, doc.Author, localTime(doc.UpdatedAt), doc.Title}
			},
		}.report(a, a.client.Docs(ctx, planID, filter))
	})
}

func readDocCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "read NAME", Short: "Print a document's text", Example: "  planboard doc read launch > plan.md", Args: takes(1, 1)}
	number := cmd.Flags().Int("revision", 0, "an earlier one")
	return withDoc(cmd, func(ctx context.Context, a *action, planID, name string) error {
		if cmd.Flags().Changed("revision") {
			revision, err := a.client.Revision(ctx, planID, name, *number)
			if err != nil {
				return err
			}
			return a.report(revision, func() { a.out.print(terminal.Text(revision.Content)) })
		}
		doc, err := a.client.Doc(ctx, planID, name)
		if err != nil {
			return err
		}
		return a.report(doc, func() { a.out.print(terminal.Text(doc.Content)) })
	})
}

func writeDocCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "write NAME [FILE]",
		Short: "Write a document's next revision; a FILE of - reads standard input",
		Long:  "Write a document's next revision; a FILE of - reads standard input. With no FILE,\nthe text stays.",
		Example: `  planboard doc write launch plan.md --last-known-revision 3
  planboard doc write launch --status "in progress"`,
		Args: takes(1, 2), ValidArgsFunction: completeFiles,
	}
	flags := cmd.Flags()
	title := flags.String("title", "", "its title; the first heading unless set")
	status := flags.String("status", "", "free text, which approves nothing")
	author := flags.String("author", "", "the `name` to show as its author")
	known := flags.Int("last-known-revision", 0, "fail if it is at another; 0 only creates")
	return withDoc(cmd, func(ctx context.Context, a *action, planID, name string) error {
		next := wire.DocWrite{
			Title: ifGiven(flags, "title", *title), Status: ifGiven(flags, "status", *status), Author: ifGiven(flags, "author", *author),
			LastKnownRevision: ifGiven(flags, "last-known-revision", *known),
		}
		if a.arg(1) != "" {
			text, err := a.file(a.arg(1))
			if err != nil {
				return err
			}
			next.Content = wire.Set(text)
		} else if !next.Title.Given && !next.Status.Given && !next.Author.Given {
			return usagef("there is nothing to write; give a FILE, or - for standard input")
		}
		doc, err := a.client.WriteDoc(ctx, planID, name, next)
		if err != nil {
			return err
		}
		return a.report(doc, func() { a.say("Wrote revision %d of %s", doc.Revision, doc.Name) })
	})
}

// file returns the text of a file or, for -, of standard input.
func (a *action) file(name string) (string, error) {
	from := a.cmd.InOrStdin()
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return "", usagef("cannot read FILE: %w", err)
		}
		defer file.Close()
		from = file
	}
	data, err := io.ReadAll(io.LimitReader(from, maxInputBytes+1))
	if err != nil {
		return "", usagef("cannot read FILE: %w", err)
	}
	if len(data) > maxInputBytes {
		return "", usagef("FILE is over %d MB; send less", maxInputBytes>>20)
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return "", usagef("FILE %w", err)
	}
	return text, nil
}
