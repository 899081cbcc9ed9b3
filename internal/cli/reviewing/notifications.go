package reviewing

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

// notificationFlags are a person's choices, as they are typed.
type notificationFlags struct {
	kinds                 map[string]*[]string // by channel
	zone, quiet, digestAt string
}

func notificationsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "notifications",
		Short: "Show or choose what you are sent, and when",
		Long: `Show or choose what you are sent, and when.

The kinds are permission, question, review, plan, gave_up, changes_requested,
assigned, mention, comment and digest.`,
		Example: "  planboard notifications --email review,mention,digest --push question,permission\n" +
			"  planboard notifications --time-zone Europe/Berlin --quiet-hours 22:00-07:00",
		Args: command.Takes(0, 0),
	}
	f, flags := notificationFlags{kinds: map[string]*[]string{}}, cmd.Flags()
	for _, channel := range wire.Channels {
		f.kinds[channel] = flags.StringSlice(channel, nil, "the `kinds` to send by "+channel+", or all, or none")
	}
	flags.StringVar(&f.zone, "time-zone", "", "your `zone`, such as Europe/Berlin")
	flags.StringVar(&f.quiet, "quiet-hours", "", "the `hours` in which nothing is sent, such as 22:00-07:00, or none")
	flags.StringVar(&f.digestAt, "digest-at", "", "the `time` of your digest, such as 08:00")
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) (err error) {
		var chosen wire.Notifications
		if slices.ContainsFunc(append([]string{"time-zone", "quiet-hours", "digest-at"}, wire.Channels...), flags.Changed) {
			chosen, err = f.apply(ctx, a, flags)
		} else {
			chosen, err = a.Client.Notifications(ctx)
		}
		if err != nil {
			return err
		}
		return a.Report(chosen, func() { printNotifications(a, chosen) })
	})
}

func (f *notificationFlags) apply(ctx context.Context, a *command.Action, flags *pflag.FlagSet) (wire.Notifications, error) {
	patch := wire.NotificationsPatch{
		Kinds: map[string][]wire.NoticeKind{}, TimeZone: command.IfGiven(flags, "time-zone", f.zone), DigestAt: command.IfGiven(flags, "digest-at", f.digestAt),
	}
	for channel, typed := range f.kinds {
		if flags.Changed(channel) {
			patch.Kinds[channel] = readKinds(*typed)
		}
	}
	from, until, isRange := strings.Cut(f.quiet, "-")
	if !isRange && f.quiet != "none" && f.quiet != "" {
		return wire.Notifications{}, command.Usagef("--quiet-hours must be a start and an end, such as 22:00-07:00, or none")
	}
	if !isRange {
		from = ""
	}
	patch.QuietFrom, patch.QuietUntil = command.IfGiven(flags, "quiet-hours", from), command.IfGiven(flags, "quiet-hours", until)
	return a.Client.UpdateNotifications(ctx, patch)
}

func readKinds(words []string) []wire.NoticeKind {
	kinds := []wire.NoticeKind{}
	for _, word := range words {
		switch word {
		case "all":
			return wire.NoticeKinds
		case "none":
		default:
			kinds = append(kinds, wire.NoticeKind(word))
		}
	}
	return kinds
}

func printNotifications(a *command.Action, chosen wire.Notifications) {
	for _, channel := range wire.Channels {
		var words []string
		for _, kind := range chosen.Kinds[channel] {
			words = append(words, string(kind))
		}
		line := cmp.Or(strings.Join(words, ", "), "none")
		if !slices.Contains(chosen.Channels, channel) {
			line += " (but this server sends no " + channel + ")"
		}
		a.Field("By "+channel, line)
	}
	a.Field("Time zone", chosen.TimeZone)
	if chosen.QuietFrom != "" {
		a.Field("Quiet hours", chosen.QuietFrom+" to "+chosen.QuietUntil)
	}
	a.Field("Digest at", chosen.DigestAt)
}
