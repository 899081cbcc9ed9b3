package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/runner/doctor"
	"github.com/planboard-dev/planboard/internal/runner/preset"
	"github.com/planboard-dev/planboard/internal/runner/sandbox"
)

// maxAllowed bounds each of --allow-host, --allow-read and --cache.
const maxAllowed = 100

// Sandboxing is the operator's choices about the sandbox.
type Sandboxing struct {
	Sandbox                        bool
	AllowHosts, AllowReads, Caches []string
	// SecretDirs hold the server's data, and the operator's logins.
	SecretDirs []string
}

// CheckSandbox returns the first thing that is wrong with those choices.
func (s Sandboxing) CheckSandbox() error {
	switch longest := max(len(s.AllowHosts), len(s.AllowReads), len(s.Caches)); {
	case longest > 0 && !s.Sandbox:
		return errors.New("--allow-host, --allow-read and --cache open a sandbox; give --sandbox too")
	case longest > maxAllowed:
		return fmt.Errorf("give --allow-host, --allow-read and --cache at most %d times each", maxAllowed)
	case slices.Contains(s.AllowReads, ""):
		return errors.New("--allow-read must name a file or a folder")
	}
	for i, cache := range s.Caches {
		if err := sandbox.CheckCache(cache); err != nil {
			return err
		}
		if slices.ContainsFunc(s.Caches[:i], func(other string) bool { return overlap(cache, other) }) {
			return fmt.Errorf("--cache %s overlaps another; give only the outer one", cache)
		}
	}
	_, err := s.allowedHosts()
	return err
}

func overlap(a, b string) bool { return sandbox.Within(a, b) || sandbox.Within(b, a) }

func (s Sandboxing) allowedHosts() (hosts []sandbox.Host, err error) {
	for _, text := range s.AllowHosts {
		host, err := sandbox.ParseHost(text)
		if err != nil {
			return nil, err
		}
		hosts = append(hosts, host)
	}
	return hosts, nil
}

// newSandbox returns the sandbox that the settings ask for, once it has seen one work.
func (s Settings) newSandbox(ctx context.Context) (*sandbox.Sandbox, error) {
	program, err := os.Executable()
	hosts, unreadable := s.allowedHosts()
	if err := cmp.Or(err, unreadable); err != nil {
		return nil, err
	}
	policy := sandbox.Policy{
		Program: program, Board: s.URL, Hosts: hosts,
		Secret: append([]string{s.StateDir}, s.SecretDirs...), Private: []string{s.Root},
	}
	profile := sandbox.Profile{}
	if chosen, err := preset.Find(s.Preset); err == nil {
		policy.Hosts, profile = append(policy.Hosts, chosen.Hosts()...), chosen.Profile()
	}
	for _, cache := range s.Caches {
		for _, file := range slices.Concat(profile.Settings, profile.SignIns, []sandbox.File{{Inside: ".gitconfig"}}) {
			if overlap(cache, file.Inside) {
				return nil, fmt.Errorf("--cache %s would share %s between cards; name another folder", cache, file.Inside)
			}
		}
	}
	for _, path := range s.AllowReads {
		policy.Readable = append(policy.Readable, fromHome(path))
	}
	for _, name := range []string{"SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS"} {
		if _, err := os.Stat(os.Getenv(name)); err == nil {
			policy.Readable = append(policy.Readable, os.Getenv(name))
		}
	}
	for _, mapping := range s.Repos {
		_, dir := splitRepo(mapping)
		policy.Private = append(policy.Private, dir)
	}
	return sandbox.New(ctx, policy)
}

// fromHome expands ~, which not every shell does after an equals sign.
func fromHome(path string) string {
	if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}

const sandboxCheck = "sandbox"

// examineSandbox gives the machine its sandbox, if the settings ask for one.
func (m *Machine) examineSandbox(ctx context.Context, s Settings) {
	if !s.Sandbox {
		return
	}
	box, err := s.newSandbox(ctx)
	if err != nil {
		m.Findings = append(m.Findings, sandboxFinding(doctor.Failure, err))
		return
	}
	// The runner's git starts programs in a worker's folder.
	safePath := "PATH=" + sandbox.SafePath()
	m.operator.Sandbox, m.operator.Env, m.operator.WorkerEnv = box, append(m.operator.Env, safePath), append(m.operator.WorkerEnv, safePath)
	m.Findings = append(m.Findings, doctor.Finding{Check: sandboxCheck, Level: doctor.OK, Detail: "bubblewrap can make one"})
	if cmp.Or(os.Getenv("HTTPS_PROXY"), os.Getenv("https_proxy")) != "" {
		m.Findings = append(m.Findings, doctor.Finding{
			Check: sandboxCheck, Level: doctor.Warning, Detail: "it connects straight to each allowed host, and not through HTTPS_PROXY",
			Fix: "use a container instead, if this network has no other way out",
		})
	}
}

func sandboxFinding(level doctor.Level, err error) doctor.Finding {
	finding := doctor.Finding{Check: sandboxCheck, Level: level, Detail: err.Error()}
	if unavailable, ok := errors.AsType[*sandbox.Unavailable](err); ok {
		finding.Detail, finding.Fix = unavailable.Reason, unavailable.Fix
	}
	return finding
}

// OfferSandbox says whether a runner that has no sandbox could have one.
func OfferSandbox(ctx context.Context) doctor.Finding {
	if _, err := sandbox.New(ctx, sandbox.Policy{}); err != nil {
		return sandboxFinding(doctor.Warning, err)
	}
	return doctor.Finding{Check: sandboxCheck, Level: doctor.OK, Detail: "--sandbox works here. Without it, a worker can do whatever your account can"}
}
