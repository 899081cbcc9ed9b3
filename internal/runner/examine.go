package runner

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/runner/clone"
	"github.com/planboard-dev/planboard/internal/runner/doctor"
	"github.com/planboard-dev/planboard/internal/runner/preset"
	"github.com/planboard-dev/planboard/wire"
)

// Machine is what a runner finds where it starts.
type Machine struct {
	Findings []doctor.Finding

	operator clone.Operator
	clones   map[string]*clone.Clone // by name
}

// Examine checks what the settings need of this machine, to work on some plans. It starts no coding agent.
func Examine(ctx context.Context, s Settings, plans []wire.Plan) Machine {
	names := slices.Concat(basicVariables, s.Env)
	if chosen, err := preset.Find(s.Preset); err == nil {
		names = append(names, chosen.Passed...)
	}
	m := Machine{
		operator: clone.Operator{Agent: s.Agent, Env: operatorsEnvironment(), WorkerEnv: allowed(os.Environ(), names)},
		clones:   map[string]*clone.Clone{},
	}
	m.examineSandbox(ctx, s)
	for _, command := range [][2]string{{"--exec", s.Exec}, {"--acp", s.ACP}, {"--setup", s.Setup}, {"--land-exec", s.LandExec}} {
		if flag, script := command[0], command[1]; script != "" {
			m.Findings = append(m.Findings, doctor.Command(flag, script))
		}
	}
	if len(s.Repos) > 0 || s.Root == "" {
		m.Findings = append(m.Findings, doctor.Git(len(s.Repos) > 0))
	}
	if m.Failure() != nil {
		return m
	}
	for _, mapping := range s.Repos {
		name, dir := splitRepo(mapping)
		needs := doctor.Needs{Name: name, Path: dir, Operator: m.operator, Bases: basesOf(plans, name), Pushes: s.pushes(), Sign: s.Sign}
		opened, findings := doctor.Repo(ctx, needs)
		m.clones[name], m.Findings = opened, append(m.Findings, findings...)
	}
	m.Findings = append(m.Findings, s.checkPlans(plans)...)
	return m
}

// Failure returns all that keeps a runner from starting, or nil.
func (m Machine) Failure() (err error) {
	for _, finding := range m.Findings {
		if finding.Level == doctor.Failure {
			err = errors.Join(err, errors.New(OneLine(finding.String())))
		}
	}
	return err
}

// basesOf returns the base branches of the plans that may have cards in a repository.
func basesOf(plans []wire.Plan, repo string) (bases []string) {
	for _, plan := range plans {
		if usual := plan.DefaultRepo(); (usual == "" || usual == repo) && !slices.Contains(bases, plan.BaseBranch) {
			bases = append(bases, plan.BaseBranch)
		}
	}
	if len(bases) == 0 {
		return []string{""}
	}
	return bases
}

// checkPlans warns of a plan whose cards the runner would never take.
func (s Settings) checkPlans(plans []wire.Plan) (findings []doctor.Finding) {
	for _, plan := range plans {
		repo := plan.DefaultRepo()
		has := slices.ContainsFunc(s.Repos, func(mapping string) bool { return strings.HasPrefix(mapping, repo+"=") })
		if len(plan.JoinedRepos) > 0 && len(s.Repos) > 0 && !s.pushes() {
			findings = append(findings, doctor.Finding{
				Check: "plan", Level: doctor.Warning, Detail: fmt.Sprintf("the cards of %q go by pull request, and this runner pushes no branch to open one from", plan.Name),
				Fix: "add --push",
			})
		}
		if repo != "" && !has {
			findings = append(findings, doctor.Finding{
				Check: "plan", Level: doctor.Warning, Detail: fmt.Sprintf("the new cards of %q are in repo:%s, and this runner takes none of those", plan.Name, repo),
				Fix: fmt.Sprintf("add --repo %s=PATH, with the path of its clone", repo),
			})
		}
	}
	return findings
}

// CheckToken says why a token cannot be a runner's. The agent's name may be "".
func CheckToken(me wire.Me, agent string) error {
	switch {
	case me.RunID != "":
		return errors.New("a run's token cannot claim cards; start the runner outside the run")
	case me.Kind != wire.Person && me.Role == wire.RoleViewer:
		return &wire.Problem{Status: http.StatusForbidden, Code: "forbidden", Detail: "this token can only read; ask an admin for one with the role member"}
	case !makesOwnToken(me) && agent != "" && me.Name != agent:
		return fmt.Errorf("this token is named %q, and can work under no other name; give that as --agent", me.Name)
	}
	return nil
}

// makesOwnToken reports whether the operator may approve work. The token that did a run cannot approve it.
func makesOwnToken(me wire.Me) bool { return me.Role == wire.RoleAdmin || me.Kind == wire.Person }
