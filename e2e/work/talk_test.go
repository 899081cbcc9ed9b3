//go:build unix

package work_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

const completes = "sh planboard complete --summary done"

// script gives the scripted agent its next turns.
func (s *site) script(turns ...string) { s.write("script", strings.Join(turns, "\n---\n")) }

// talk has a runner take one card with the scripted agent.
func (s *site) talk(traits string, flags ...string) runner {
	s.Helper()
	program, err := os.Executable()
	must(s.T, err)
	return s.start(append([]string{"--once", "--acp", fmt.Sprintf("exec %s %s %s", say.ShellWord(program), scriptedAgentCommand, traits)}, flags...)...)
}

func (s *site) steps(run wire.Run) []wire.Step {
	s.Helper()
	return webtest.All[wire.Step](s.admin, "/runs/"+run.ID+"/steps")
}

// transcript has a line for each step.
func (s *site) transcript(run wire.Run) (text string) {
	s.Helper()
	for _, step := range s.steps(run) {
		text += strings.Join(strings.Fields(fmt.Sprintln(step.Kind, step.Status, step.Title, step.Command, step.Text)), " ") + "\n"
	}
	return text
}

func (s *site) comment(task wire.Task, body string, interrupt bool) {
	s.Helper()
	webtest.OK[wire.Comment](s.admin.Do("POST /tasks/"+task.ID+"/comments", wire.NewComment{Body: body, Interrupt: interrupt}))
}

func (s *site) deliveries(task wire.Task) (states []wire.DeliveryState) {
	s.Helper()
	for _, comment := range webtest.All[wire.Comment](s.admin, "/tasks/"+task.ID+"/comments") {
		states = append(states, comment.Delivery)
	}
	return states
}

func (s *site) awaitHeard(text string) {
	s.Helper()
	s.eventually("the agent notes "+text, func() bool { return strings.Contains(s.read("heard"), text) })
}

// awaitQuestion returns the request for permission that waits.
func (s *site) awaitQuestion(task wire.Task) (run wire.Run, question wire.Step) {
	s.Helper()
	s.eventually("the agent asks for permission", func() bool {
		for _, run = range s.runs(task) {
			for _, question = range s.steps(run) {
				if question.Kind == wire.StepPermission && question.Status == wire.StepPending {
					return true
				}
			}
		}
		return false
	})
	return run, question
}

func (s *site) answer(run wire.Run, question wire.Step, kind wire.OptionKind) {
	s.Helper()
	option := question.Options[slices.IndexFunc(question.Options, func(o wire.StepOption) bool { return o.Kind == kind })]
	webtest.OK[wire.Step](s.admin.Do("POST /runs/"+run.ID+"/steps/"+question.ID+"/answer", wire.NewStepAnswer{Option: option.ID}))
}

func (s *site) usage(run wire.Run) string {
	usage, _ := json.Marshal(run.Usage)
	return string(usage)
}
