package repos

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/integrations/forge/kinds"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

const (
	maxSecretChars        = 1000
	minWebhookSecretChars = 16
	maxPathChars          = 500
)

var forgeName = regexp.MustCompile(`^[0-9A-Za-z][0-9A-Za-z._-]{0,99}$`)

func cleanForge(name string, in wire.ForgeFields) (wire.ForgeFields, error) {
	in.URL, in.Token = strings.TrimRight(strings.TrimSpace(in.URL), "/"), strings.TrimSpace(in.Token)
	secret := in.WebhookSecret.Value
	if secret != "" && len(secret) < minWebhookSecretChars {
		return in, fault.Invalid("webhook_secret", "invalid_value", "is too short; give it %d characters or more", minWebhookSecretChars)
	}
	return in, cmp.Or(
		checkForgeName("name", name), input.CheckChoice("kind", in.Kind, wire.ForgeKinds), input.CheckFilled("url", in.URL), board.CheckLink("url", in.URL),
		input.CheckChars("token", in.Token, maxSecretChars), input.CheckChars("webhook_secret", secret, maxSecretChars))
}

func checkForgeName(field, name string) error {
	if !forgeName.MatchString(name) {
		return fault.Invalid(field, "invalid_value", "cannot name the forge %s; use a name such as github, of up to 100 letters, digits and . _ -", say.Quote(name))
	}
	return nil
}

func cleanRepo(name string, in wire.RepoFields) (_ wire.RepoFields, err error) {
	in.Path = strings.TrimSuffix(strings.Trim(strings.TrimSpace(in.Path), "/"), ".git")
	in.Merge = cmp.Or(in.Merge, wire.MergeBySquash)
	if in.IssueLabel, err = input.CleanOptionalName("issue_label", in.IssueLabel); err != nil {
		return in, err
	}
	if strings.Contains(in.IssueLabel, ",") {
		return in, fault.Invalid("issue_label", "invalid_value", "cannot have a comma, which a forge reads as two labels; choose one without")
	}
	return in, cmp.Or(
		board.CheckRepo("name", name), checkForgeName("forge", in.Forge),
		input.CheckChars("path", in.Path, maxPathChars), input.CheckChoice("merge", in.Merge, wire.MergeMethods))
}

// inspect looks at a repository, and refuses a token that lacks a permission. field is to blame if it is not found.
func (s *Service) inspect(ctx context.Context, f forgeRow, path, issueLabel, field string) (forge.Inspection, error) {
	remote, err := s.open(f, path)
	if err != nil {
		return forge.Inspection{}, err
	}
	found, err := remote.Inspect(ctx)
	if forge.CauseOf(err) == forge.NotFound {
		return found, fault.Invalid(field, "unknown_repo", "does not reach %s on %s; see that the repository is there, and that the token's account may use it", path, f.URL)
	}
	if err != nil {
		return found, blame(err, field)
	}
	var missing []string
	for _, lack := range found.Missing {
		if issueLabel != "" || !lack.ForIssues {
			missing = append(missing, `"`+lack.Permission+`"`)
		}
	}
	if len(missing) > 0 {
		return found, fault.Invalid("token", "missing_permission", "lacks a permission for %s: %s; give it that on the forge, or make another token", path, strings.Join(missing, ", "))
	}
	return found, nil
}

func (s *Service) open(f forgeRow, path string) (forge.Repository, error) {
	token, err := s.tokenOf(f)
	if err != nil {
		return nil, err
	}
	remote, err := kinds.Open(string(f.Kind), f.URL, token, path)
	if err != nil {
		return nil, blame(err, "path")
	}
	return remote, nil
}

// blame turns a forge's error into the fault of a field: the token's, or else the given one's.
func blame(err error, field string) error {
	if bad, ok := errors.AsType[*kinds.BadInput](err); ok {
		return fault.Invalid(bad.Field, "invalid_value", "%s", bad.Fix)
	}
	switch forge.CauseOf(err) {
	case forge.BadToken:
		return fault.Invalid("token", "bad_token", "was refused (%v); make a new one on the forge", err)
	case forge.Forbidden:
		return fault.Invalid("token", "missing_permission", "lacks a permission (%v); give it that on the forge, or make another token", err)
	case forge.RateLimited:
		return fault.Upstream("forge_rate_limited", "the token could not be tested (%v); try again later", err)
	default:
		return fault.Invalid(field, "forge_unreachable", "could not be tested (%v); see that the address and the kind of forge are right, and that this server can reach it", err)
	}
}

// short makes a forge's text fit to be stored as one line of a task.
func short(text string) string {
	return say.Cut(strings.Join(strings.Fields(input.Storable(text)), " "), maxLineChars)
}

const maxLineChars = 300
