package reviewing

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/internal/text/difftext"
	"github.com/planboard-dev/planboard/internal/text/terminal"
	"github.com/planboard-dev/planboard/wire"
)

func threadsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "threads [ID]",
		Short:             "Show the comments on lines of a card's work, with their replies",
		Long:              "Show the comments on lines of a card's work, with their replies. Inside a run,\nit needs no ID.",
		Example:           "  planboard threads 7 --open",
		Args:              command.Takes(0, 1),
		ValidArgsFunction: command.CompleteArgs(command.CardNumbers),
	}
	open := cmd.Flags().Bool("open", false, "leave out those that are resolved")
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		task, err := a.Card(ctx, cmp.Or(a.Arg(0), a.OwnTask()))
		if err != nil {
			return err
		}
		threads, err := a.Client.Threads(ctx, task.ID, wire.ThreadQuery{Open: *open})
		if err != nil {
			return err
		}
		return a.Report(wire.List[wire.Thread]{Items: threads}, func() {
			if len(threads) == 0 {
				a.Hint("#%d has no thread to show. `planboard request-changes %[1]d --line 'PATH:LINE: TEXT'` starts one.", task.Number)
			}
			for i, thread := range threads {
				if i > 0 {
					a.Print("\n")
				}
				printThread(a, thread)
			}
		})
	})
}

func printThread(a *command.Action, t wire.Thread) {
	a.Say("%s, thread %s (%s)", place(t), t.ID, strings.Join(standing(t), ", "))
	a.Print(difftext.Lines(t.Code, painter(a)))
	a.Section(t.Author+", "+command.LocalTime(t.CreatedAt), t.Body)
	if t.Suggestion != nil {
		a.Section(t.Author+" suggests", cmp.Or(*t.Suggestion, "(removing these lines)"))
	}
	for _, reply := range t.Replies {
		a.Section(reply.Author+", "+command.LocalTime(reply.CreatedAt), reply.Body)
	}
}

func place(t wire.Thread) string {
	if t.StartLine > 0 {
		return fmt.Sprintf("%s:%d-%d", terminal.Code(t.Path), t.StartLine, t.Line)
	}
	return fmt.Sprintf("%s:%d", terminal.Code(t.Path), t.Line)
}

func standing(t wire.Thread) []string {
	words := []string{"open"}
	if t.ResolvedBy != "" {
		words[0] = "resolved by " + t.ResolvedBy
	}
	if t.Blocking {
		words = append(words, "blocking")
	}
	if t.Outdated {
		words = append(words, "outdated")
	}
	if t.Side == wire.SideOld {
		words = append(words, "on the old side")
	}
	return words
}

func replyCommand() *cobra.Command {
	return command.WithAction(&cobra.Command{
		Use:     "reply THREAD TEXT",
		Short:   "Answer a thread, by the id that threads prints",
		Example: `  planboard reply 3f9a1c2b7d4e "It now returns the error"`,
		Args:    command.Takes(2, 2),
	}, func(ctx context.Context, a *command.Action) error {
		text, err := a.ReadText("TEXT", a.Arg(1))
		if err != nil {
			return err
		}
		reply, err := a.Client.Reply(ctx, a.Arg(0), wire.NewReply{Body: text})
		if err != nil {
			return explainNoThread(a, err)
		}
		return a.Report(reply, func() { a.Say("Replied in thread %s", a.Arg(0)) })
	})
}

func resolveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "resolve THREAD",
		Short:   "Close a thread, so that the next attempt does not get it",
		Example: "  planboard resolve 3f9a1c2b7d4e",
		Args:    command.Takes(1, 1),
	}
	undo := cmd.Flags().Bool("undo", false, "open it again")
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		thread, err := a.Client.UpdateThread(ctx, a.Arg(0), wire.ThreadPatch{Resolved: wire.Set(!*undo)})
		if err != nil {
			return explainNoThread(a, err)
		}
		return a.Report(thread, func() { a.Say("The thread on %s is %s", place(thread), standing(thread)[0]) })
	})
}

func explainNoThread(a *command.Action, err error) error {
	if client.Code(err) == "not_found" {
		return command.Exitf(command.ExitNotFound, "no thread has the id %q; `planboard threads ID` shows those of a card", a.Arg(0))
	}
	return err
}
