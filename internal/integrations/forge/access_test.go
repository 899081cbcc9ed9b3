package forge_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
	"github.com/planboard-dev/planboard/internal/integrations/forge/forgetest"
	"github.com/planboard-dev/planboard/internal/integrations/forge/kinds"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
)

func TestInspectNamesWhatATokenLacks(t *testing.T) {
	onEachForge(t, func(t trial) {
		expect.Same(t, must(kinds.WhoAmI(t.Context(), t.site.Kind, t.site.URL+"/", t.site.Token)), t.site.Account(forgetest.Bot))
		found := must(t.repo.Inspect(t.Context()))
		expect.Equal(t, "the repository", found, forge.Inspection{URL: t.site.URL + "/" + t.site.Path, DefaultBranch: "main", Methods: found.Methods})
		expect.Equal(t, "the methods", found.Methods[:2], []forge.Method{forge.Squash, forge.MergeCommit})

		want := map[string][]forge.Lack{
			kinds.Gitea:  {{Permission: "write:repository"}, {Permission: "write:issue", ForIssues: true}},
			kinds.GitHub: {{Permission: "Contents: Read and write"}, {Permission: "Pull requests: Read and write"}, {Permission: "Issues: Read and write", ForIssues: true}},
			kinds.GitLab: {{Permission: "api"}},
		}[t.site.Kind]
		reader := t.open(t.site.URL, t.site.NewToken(forgetest.ReadOnly))
		expect.Equal(t, "what a reader lacks", must(reader.Inspect(t.Context())).Missing, want)
		t.fails(reader.CloseIssue(t.Context(), t.site.OpenIssue(forgetest.Writer, "Slow", "")), forge.Forbidden)
		if t.site.Kind != kinds.GitLab {
			lacks := must(t.open(t.site.URL, t.site.NewToken(forgetest.NoIssues)).Inspect(t.Context())).Missing
			expect.Equal(t, "what a token without issues lacks", lacks, want[len(want)-1:])
		}

		_, err := must(kinds.Open(t.site.Kind, t.site.URL, t.site.Token, "owner/elsewhere")).Inspect(t.Context())
		t.fails(err, forge.NotFound)
	})
}

func TestOnlyWritersCanWrite(t *testing.T) {
	onEachForge(t, func(t trial) {
		check := func() {
			expect.Same(t, must(t.repo.CanWrite(t.Context(), t.site.Account(forgetest.Writer))), true)
			expect.Same(t, must(t.repo.CanWrite(t.Context(), t.site.Account(forgetest.Stranger))), false)
			expect.Same(t, must(t.repo.CanWrite(t.Context(), forge.Account{ID: 9999, Login: "gone"})), false)
		}
		check()
		t.site.MakeBotAdmin()
		check()
	})
}

func TestTroubleHasACause(t *testing.T) {
	onEachForge(t, func(t trial) {
		proxy := t.site.Proxy()
		repo := t.open(proxy.URL, t.site.Token)
		ask := func() error {
			_, err := repo.Pulls(t.Context(), time.Time{})
			return err
		}
		t.ok(ask())

		proxy.SetDown(true)
		t.fails(ask(), forge.Unreachable)
		proxy.SetDown(false)
		proxy.After(func(*http.Request) bool { return false })
		t.fails(ask(), forge.Unreachable)
		proxy.After(nil)

		reset := time.Now().Add(20 * time.Minute)
		proxy.LimitUntil(reset)
		limited, _ := errors.AsType[*forge.Error](ask())
		t.fails(limited, forge.RateLimited)
		if late := limited.RetryAt.Sub(reset); late < 0 || late > time.Minute {
			t.Errorf("it would ask again %v after the reset", late)
		}
		proxy.LimitUntil(time.Time{})
		t.ok(ask())

		t.site.RevokeToken()
		err := ask()
		t.fails(err, forge.BadToken)
		if strings.Contains(err.Error(), t.site.Token) {
			t.Errorf("the token is in %q", err)
		}
		_, err = kinds.WhoAmI(t.Context(), t.site.Kind, t.site.URL, t.site.Token)
		t.fails(err, forge.BadToken)
	})
}

func TestOnGiteaATeamOfReadersIsNotTakenForWriters(sub *testing.T) {
	sub.Parallel()
	site := forgetest.New(sub, kinds.Gitea)
	site.MoveToOrganization()
	t := newTrial(sub, site)
	expect.Equal(t, "what is missing", must(t.repo.Inspect(t.Context())).Missing, []forge.Lack{{Permission: "Administrator access to the repository"}})
	_, err := t.repo.CanWrite(t.Context(), site.Account(forgetest.Stranger))
	t.fails(err, forge.Forbidden)

	site.MakeBotAdmin()
	expect.Same(t, len(must(t.repo.Inspect(t.Context())).Missing), 0)
	expect.Same(t, must(t.repo.CanWrite(t.Context(), site.Account(forgetest.Stranger))), false)
	expect.Same(t, must(t.repo.CanWrite(t.Context(), site.Account(forgetest.Writer))), true)
}
