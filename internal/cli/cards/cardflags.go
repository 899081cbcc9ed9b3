package cards

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

// cardFlags are the fields of a card, as create and edit take them.
type cardFlags struct {
	body, status, assignee, parent, due, metadata, workspace, check string
	deps, labels, capabilities, resources, paths                    []string
	priority, maxRetries                                            int
	effort                                                          float64
	needsReview, planning                                           bool
	maxRuntime                                                      command.SecondsFlag
}

func (f *cardFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.body, "body", "", "the description, in Markdown; - reads standard input")
	flags.StringVar(&f.status, "status", "", "the `column` to put it in")
	flags.StringVar(&f.assignee, "assignee", "", "the `name` of the one agent or person who may take it")
	flags.StringSliceVar(&f.deps, "dep", nil, "the `ID` of a card that must be done first; repeat for more")
	flags.StringVar(&f.parent, "parent", "", "the `ID` of the card that this is a part of")
	flags.StringSliceVar(&f.labels, "label", nil, "a `label`; repeat for more")
	flags.StringVar(&f.due, "due", "", "the `date` that it is due, as YYYY-MM-DD")
	flags.IntVar(&f.priority, "priority", 0, "higher is claimed first; 0 unless set")
	flags.Float64Var(&f.effort, "effort", 0, "its size; 1 unless set")
	flags.StringSliceVar(&f.capabilities, "capability", nil, "the `name` of something that its agent must be able to do; repeat for more")
	flags.StringSliceVar(&f.resources, "resource", nil, "the `name` of something that one run at a time may use; repeat for more")
	flags.BoolVar(&f.planning, "planning", false, "its agent writes a plan for review, and changes nothing")
	flags.StringVar(&f.metadata, "metadata", "", "a `JSON` object, @FILE, or - for standard input")
	flags.StringVar(&f.workspace, "workspace", "", "where a runner works on it: scratch, dir:PATH, worktree:PATH or repo:NAME; the plan's default unless set")
	flags.StringArrayVar(&f.paths, "path", nil, "a file, folder or `pattern` that it may change, and it may change no other; repeat for more")
	flags.StringVar(&f.check, "check", "", "a shell `command` that must pass before it is done")
	flags.BoolVar(&f.needsReview, "needs-review", false, "finished work waits for approval")
	flags.IntVar(&f.maxRetries, "max-retries", 0, "failed attempts before it is blocked; 3 unless set")
	flags.Var(&f.maxRuntime, "max-runtime", "the longest that one run may take, such as 30m; 1h unless set")
	command.CompleteFlags(cmd, command.FlagCompletions{"status": command.ColumnNames, "assignee": command.AgentNames, "dep": command.CardNumbers, "parent": command.CardNumbers})
}

// fields returns the fields whose flags were given.
func (f *cardFlags) fields(ctx context.Context, a *command.Action) (none wire.TaskFields, _ error) {
	if f.body == "-" && f.metadata == "-" {
		return none, command.Usagef("--body and --metadata cannot both read standard input; use --metadata @FILE")
	}
	body, err := a.ReadText("--body", f.body)
	if err != nil {
		return none, err
	}
	metadata, err := a.ReadMetadata(f.metadata)
	if err != nil {
		return none, err
	}
	deps, err := a.CardIDs(ctx, f.deps)
	if err != nil {
		return none, err
	}
	parent, err := a.CardID(ctx, f.parent)
	if err != nil {
		return none, err
	}
	flags := a.Cmd.Flags()
	fields := wire.TaskFields{
		Description:  command.IfGiven(flags, "body", body),
		Status:       command.IfGiven(flags, "status", f.status),
		Assignee:     command.IfGiven(flags, "assignee", f.assignee),
		Deps:         command.IfGiven(flags, "dep", deps),
		ParentID:     emptyClears(command.IfGiven(flags, "parent", parent)),
		Labels:       command.IfGiven(flags, "label", f.labels),
		Due:          emptyClears(command.IfGiven(flags, "due", f.due)),
		Priority:     command.IfGiven(flags, "priority", f.priority),
		Effort:       command.IfGiven(flags, "effort", f.effort),
		Capabilities: command.IfGiven(flags, "capability", f.capabilities),
		Resources:    command.IfGiven(flags, "resource", f.resources),
		Planning:     command.IfGiven(flags, "planning", f.planning),
		Metadata:     command.IfGiven(flags, "metadata", metadata),
		Workspace:    emptyClears(command.IfGiven(flags, "workspace", f.workspace)),
		Paths:        command.IfGiven(flags, "path", slices.DeleteFunc(f.paths, func(path string) bool { return path == "" })),
		Check:        command.IfGiven(flags, "check", f.check),
		NeedsReview:  command.IfGiven(flags, "needs-review", f.needsReview),
		MaxRetries:   command.IfGiven(flags, "max-retries", f.maxRetries),
		MaxRuntimeS:  command.IfGiven(flags, "max-runtime", int(f.maxRuntime)),
	}
	fields.Metadata.Null = fields.Metadata.Given && metadata == nil
	return fields, nil
}

func emptyClears(field wire.Optional[string]) wire.Optional[string] {
	field.Null = field.Given && field.Value == ""
	return field
}
