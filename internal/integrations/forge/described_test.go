package forge_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/integrations/forge/forgetest"
	"github.com/planboard-dev/planboard/internal/integrations/forge/kinds"
)

// TestMain ends by checking all that the suite said to the stand-ins, and all that they answered, against what
// GitHub and GitLab publish. So a client and its stand-in cannot agree on a field that the real forge does not have.
func TestMain(m *testing.M) {
	m.Run()
	if err := errors.Join(checkStandIn(kinds.GitHub, gitHubChecker), checkStandIn(kinds.GitLab, gitLabChecker)); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

// mistakes has, for each stand-in, an exchange that its checker must object to, and how often.
var mistakes = map[string]struct {
	forgetest.Exchange
	objections int
}{
	kinds.GitHub: {forgetest.Exchange{
		Route: "mistake /api/v3/repos/{o}/{r}/pulls/{n}/merge", Method: "PUT", URI: "/api/v3/repos/o/r/pulls/1/merge?force=true",
		Request: `{"merge_method": "smash"}`, Status: 200, Answer: `{"merged": "yes", "commit": ""}`,
	}, 4},
	kinds.GitLab: {forgetest.Exchange{
		Route: "mistake", Method: "PUT", URI: "/api/v4/projects/1/merge_requests/1/merge?force=true",
		Request: `{"squash": "yes"}`, Status: 200, Answer: `{"author": {"login": "bot"}}`,
	}, 3},
}

func checkStandIn(kind string, checker func() (*exec.Cmd, error)) error {
	exchanges, untried := forgetest.Exchanges(kind)
	if len(exchanges) == 0 {
		return nil
	}
	if whole := flag.Lookup("test.run").Value.String() == ""; whole && len(untried) > 0 {
		return fmt.Errorf("no test had a good answer from these routes of the stand-in for %s: %q", kind, untried)
	}
	cmd, err := checker()
	if err != nil {
		return err
	}
	input, err := json.Marshal(append(exchanges, mistakes[kind].Exchange))
	if err != nil {
		return err
	}
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("check the stand-in for %s: %w", kind, err)
	}
	objections := slices.Collect(strings.Lines(string(output)))
	departures := slices.DeleteFunc(slices.Clone(objections), func(line string) bool { return strings.HasPrefix(line, "mistake") })
	if len(departures) > 0 {
		return fmt.Errorf("the stand-in departs from %s's description:\n%s", kind, strings.Join(departures, ""))
	}
	if len(objections) != mistakes[kind].objections {
		return fmt.Errorf("the checker for %s misses a mistake. It found only:\n%s", kind, output)
	}
	return nil
}

func gitLabChecker() (*exec.Cmd, error) {
	return exec.Command("go", "run", "-C", "testdata/gitlab", "."), nil
}

// gitHubDescriptions are those of github.com, and of the oldest Enterprise Server that GitHub still describes.
var gitHubDescriptions = []string{"api.github.com.json", "ghes-3.17.json"}

func gitHubChecker() (*exec.Cmd, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	version := sha256.Sum256(append(must(os.ReadFile("testdata/github/package-lock.json")), must(os.ReadFile("testdata/github/check.mjs"))...))
	dir := filepath.Join(cache, "planboard-ci", fmt.Sprintf("github-api-%x", version[:6]))
	if _, err := os.Stat(dir); err != nil {
		if err := installGitHubChecker(dir); err != nil {
			return nil, err
		}
	}
	return exec.Command("node", append([]string{filepath.Join(dir, "check.mjs")}, gitHubDescriptions...)...), nil
}

// installGitHubChecker makes the folder whole or not at all, and without the 380 MB of descriptions that are not used.
func installGitHubChecker(dir string) error {
	draft := fmt.Sprint(dir, "-", os.Getpid())
	defer os.RemoveAll(draft)
	if err := os.CopyFS(draft, os.DirFS("testdata/github")); err != nil {
		return err
	}
	install := exec.Command("npm", "ci", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund")
	install.Dir = draft
	if out, err := install.CombinedOutput(); err != nil {
		return fmt.Errorf("this test needs Node and npm, which scripts/test installs: %w\n%s", err, out)
	}
	for _, file := range must(filepath.Glob(filepath.Join(draft, "node_modules/@octokit/openapi/generated/*"))) {
		if slices.Contains(gitHubDescriptions, filepath.Base(file)) {
			continue
		}
		if err := os.Remove(file); err != nil {
			return err
		}
	}
	if err := os.Rename(draft, dir); !errors.Is(err, os.ErrExist) { // another run may have been quicker
		return err
	}
	return nil
}
