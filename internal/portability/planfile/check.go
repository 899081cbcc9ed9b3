package planfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/documents/proposal"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/wire"
)

// maxFileBytes is the most that an artifact, an attachment or any other field of a record may hold.
const maxFileBytes = 32 << 20

var docName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,99}$`)

// Check accepts a pointer to one of the Records if whatever reads its table could read it. References and
// repeats are left to the table's constraints.
func Check(record any) error {
	for field, value := range reflect.ValueOf(record).Elem().Fields() {
		name := field.Tag.Get("json")
		switch value = reflect.Indirect(value); {
		case name == "-", name == "", !value.IsValid():
		case field.Type == reflect.TypeFor[Raw]():
			value.SetString(cmp.Or(value.String(), "null"))
		case value.Kind() == reflect.Slice && value.IsNil():
			value.Set(reflect.MakeSlice(field.Type, 0, 0))
		case value.Kind() == reflect.Slice && value.Len() > maxFileBytes:
			return fmt.Errorf("%s: is over %d MB", name, maxFileBytes>>20)
		case value.Kind() != reflect.String:
		case (name == "id" || strings.HasSuffix(name, "_id")) && !ident.Valid(value.String()):
			return fmt.Errorf("%s: must be 12 hex digits", name)
		default:
			if err := input.CheckText(name, value.String(), 4*board.MaxTextBytes); err != nil {
				return err
			}
		}
	}
	switch r := record.(type) {
	case *Run:
		return r.check()
	case *Log:
		if r.Start < 0 || r.Stop < r.Start {
			return errors.New("start and stop are out of order")
		}
	case *Step:
		r.Bytes = len(r.Title) + len(r.Text) + len(r.Detail)
		return cmp.Or(input.CheckChoice("kind", r.Kind, wire.StepKinds), input.CheckChoice("status", r.Status, wire.StepStatuses),
			fits[wire.StepDetail](string(r.Detail)), fits[*wire.StepAnswer](string(r.Answer)))
	case *Artifact:
		return checkName(r.Name)
	case *Attachment:
		return checkName(r.Name)
	case *Thread:
		return cmp.Or(checkWriter(r.Author, r.AuthorKind), checkOrdinal(r.Ordinal), input.CheckChoice("side", r.Side, wire.Sides), fits[[]wire.DiffLine](string(r.Code)))
	case *Reply:
		return cmp.Or(checkWriter(r.Author, r.AuthorKind), checkOrdinal(r.Ordinal))
	case *Milestone:
		return r.check()
	case *View:
		return checkName(r.Name)
	case *Resource:
		return checkName(r.Name)
	case *Doc:
		if !docName.MatchString(r.Name) {
			return errors.New("name: is not one that a document can have")
		}
		states := []wire.ReviewState{wire.ReviewDraft, wire.ReviewRequested, wire.ReviewApproved, wire.ReviewChangesRequested}
		return cmp.Or(input.CheckChoice("review", r.Review, states), fits[*wire.DocVerdict](string(r.Verdict)))
	case *Revision:
		return cmp.Or(input.CheckChoice("writer_kind", r.WriterKind, wire.ActorKinds), fits[*wire.DocVerdict](string(r.Verdict)))
	case *DocTask:
		return fits[Proposed](string(r.Proposed))
	case *ImportedTask:
		return cmp.Or(checkSource(r.Source), fits[Said](string(r.Said)))
	case *ImportedLanes:
		return cmp.Or(checkSource(r.Source), fits[[]Lane](string(r.Lanes)))
	}
	return nil
}

// Proposed is what a document last said of a task.
type Proposed struct {
	proposal.Identity
	Fields wire.TaskFields `json:"fields"`
	Done   bool            `json:"done"`
}

// checkSource leaves room for a format and a name, and not for the source that the file itself becomes.
func checkSource(source string) error {
	if source == Name+":" {
		return errors.New("source: cannot be planboard's own")
	}
	return input.CheckChars("source", source, 2*input.MaxNameChars)
}

func checkName(name string) error {
	_, err := input.CleanName("name", name)
	return err
}

func checkWriter(name string, kind wire.ActorKind) error {
	_, err := input.CleanName("author", name)
	return cmp.Or(err, input.CheckChoice("author_kind", kind, wire.ActorKinds))
}

func checkOrdinal(ordinal int) error {
	_, err := input.Within("ordinal", 1, board.MaxMagnitude)(ordinal)
	return err
}

// fits checks that some JSON, if there is any, decodes as a T.
func fits[T any](raw string) error {
	if raw == "" {
		return nil
	}
	return json.Unmarshal([]byte(raw), new(T))
}

func (r *Run) check() error {
	if r.Metadata == "null" {
		r.Metadata = "{}"
	}
	_, handoff := board.CleanHandoff(wire.Handoff{
		Summary: r.Summary, Metadata: json.RawMessage(r.Metadata), Branch: r.Branch, Commit: r.Commit, BaseCommit: r.BaseCommit,
		PullRequestURL: r.PullRequestURL,
		Usage:          wire.Usage{InputTokens: r.InputTokens, OutputTokens: r.OutputTokens, CachedTokens: r.CachedTokens, Model: r.Model, CostUSD: r.CostUSD},
	})
	r.Estimated = r.Estimated && r.CostUSD != nil
	var outcome error
	if r.Outcome != nil {
		outcome = input.CheckChoice("outcome", *r.Outcome, wire.Outcomes)
	}
	_, attempt := input.Within("attempt", 1, board.MaxMagnitude)(r.Attempt)
	r.Ordinal = cmp.Or(r.Ordinal, r.Attempt) // a file without it gives each run an attempt of its own
	return cmp.Or(handoff, outcome, attempt, checkOrdinal(r.Ordinal), checkName(r.Agent), input.CheckChoice("kind", r.Kind, wire.RunKinds),
		fits[*wire.Verdict](string(r.Verdict)), fits[*wire.CheckResult](string(r.Check)), fits[board.WholeRecord](string(r.Whole)))
}

// CheckRevisions checks that every revision which a document names is there, with its text.
func (r Records) CheckRevisions() error {
	type key struct {
		doc      string
		revision int
	}
	hasText, count := map[key]bool{}, map[string]int{}
	for _, revision := range r.Revisions {
		count[revision.DocID]++
		if hasText[key{revision.DocID, revision.Revision}] = revision.Content != nil; !hasText[key{revision.DocID, revision.TextRevision}] || revision.Revision != count[revision.DocID] {
			return fmt.Errorf("revision %d of document %s is out of order, or has no text", revision.Revision, revision.DocID)
		}
	}
	for _, doc := range r.Docs {
		if doc.Revision != count[doc.ID] || !hasText[key{doc.ID, doc.TextRevision}] ||
			min(doc.ApprovedRevision, doc.AppliedRevision) < 0 || max(doc.ApprovedRevision, doc.AppliedRevision) > doc.Revision {
			return fmt.Errorf("document %s names a revision that is not in the file", doc.Name)
		}
	}
	return nil
}

var (
	eventType = regexp.MustCompile(`^[a-z][a-z_.]{0,60}$`)
	// Postgres cannot look inside JSON that has a NUL or half a surrogate pair, and it does look inside messages.
	opaqueEscape = regexp.MustCompile(`(?:^|[^\\])(?:\\\\)*\\u(?:0000|[dD][89a-fA-F])`)
)

// CheckEvent accepts an event that the log's readers could read. set and was are as the file has them.
func CheckEvent(event wire.Event, set, was string) error {
	switch {
	case !eventType.MatchString(string(event.Type)), event.TaskID != "" && !ident.Valid(event.TaskID):
		return errors.New("its type or task_id cannot be read")
	case len(set)+len(was)+len(event.Data) > 16*board.MaxTextBytes:
		return errors.New("is larger than any event can be")
	}
	data, kind := string(event.Data), string(event.Type)
	errs := []error{fits[wire.Task](set), fits[wire.Task](was), fits[wire.Fields](data), input.CheckStorable("actor", event.Actor+event.ActorID+string(event.ActorKind))}
	switch {
	case slices.Contains(wire.MessageTypes, event.Type):
		if errs = append(errs, fits[wire.Message](cmp.Or(data, "?"))); opaqueEscape.MatchString(data + set + was) {
			return errors.New("a message cannot hold a NUL or an escaped surrogate")
		}
	case strings.HasPrefix(kind, "comment."):
		errs = append(errs, fits[wire.Comment](cmp.Or(data, "?")))
	case strings.HasPrefix(kind, "thread."):
		errs = append(errs, fits[wire.ThreadEvent](cmp.Or(data, "?")))
	case strings.HasPrefix(kind, "milestone."):
		errs = append(errs, fits[wire.MilestoneEvent](cmp.Or(data, "?")))
	case strings.HasPrefix(kind, "run."):
		errs = append(errs, fits[wire.RunEvent](cmp.Or(data, "?")))
	}
	return cmp.Or(errs...)
}
