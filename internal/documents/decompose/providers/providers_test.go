package providers_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/documents/decompose"
	"github.com/planboard-dev/planboard/internal/documents/decompose/providers"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/internal/testkit/modeltest"
	"github.com/planboard-dev/planboard/web"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

const key = "sk-test-key-0123456789"

type reply = modeltest.Reply

// task is one task of a model's answer.
func task(id, title string, deps ...string) string {
	return fmt.Sprintf(`{"id": %q, "title": %q, "description": "Do it.\n- [ ] no card", "capabilities": ["GO", "cobol"], "effort": 2, "depends_on": [%s]}`,
		id, title, strings.Trim(strings.ReplaceAll(fmt.Sprintf("%q", deps), `" "`, `", "`), "[]"))
}

func answer(tasks ...string) reply {
	return reply{Text: `{"tasks": [` + strings.Join(tasks, ",") + `]}`}
}

var good = answer(task("a", "Design @boss", "#1"), task("b", "Build", "a"))

type scene struct {
	*webtest.Client
	model *modeltest.Provider
	api   *client.Client
	plan  wire.Plan
	route string
}

// eachProvider runs a test on a server whose model is a stand-in, and checks that its log never has the key.
func eachProvider(t *testing.T, timeout time.Duration, test func(*testing.T, scene)) {
	t.Parallel()
	for _, provider := range []string{"openai", "anthropic"} {
		t.Run(provider, func(t *testing.T) {
			t.Parallel()
			s := scene{model: modeltest.Start(t)}
			model, err := providers.Open(provider+"/m", s.model.URL+"/v1", key)
			log, logErr := os.Create(t.TempDir() + "/log")
			if err := errors.Join(err, logErr); err != nil {
				t.Fatal(err)
			}
			defer log.Close()
			server := webtest.Start(t, func(settings *web.Settings) {
				settings.Decompose.Model, settings.Decompose.Timeout = model, timeout
				settings.Log = slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug}))
			})
			s.Client, s.api, s.plan = server.Admin, client.New(server.URL, webtest.AdminToken), server.Admin.Plan("release")
			s.route = "POST /plans/" + s.plan.ID + "/decompose"
			s.Task(s.plan.ID, "An older card", "todo")
			webtest.OK[wire.AgentInfo](s.Do("PUT /agents/builder", `{"capabilities": ["go", "sql"]}`))
			test(t, s)
			logged, _ := os.ReadFile(log.Name())
			if told := string(logged) + string(s.Do("GET /plans/"+s.plan.ID+"/events", nil).Body); strings.Contains(told, key) || strings.Contains(told, "level=ERROR") {
				t.Errorf("the log and the events are %s", told)
			}
		})
	}
}

func (s scene) approve(doc wire.Doc) wire.Applied {
	return webtest.OK[wire.ApprovedDoc](s.Do("POST /plans/"+s.plan.ID+"/docs/"+doc.Name+"/approve", `{"revision": 1}`)).Applied
}

func (s scene) madeNothing(t *testing.T) {
	t.Helper()
	if events := s.Events(s.plan.ID); len(events) != 2 {
		t.Fatalf("the log has grown to %+v", events)
	}
}

func TestAGoalBecomesADraftAndThenTheParentOfItsTasks(t *testing.T) {
	eachProvider(t, 0, func(t *testing.T, s scene) {
		s.model.Will(good)
		const goal = `{"goal": "Add passkeys\nKeep passwords.", "num_tasks": 2}`
		res := s.Do(s.route, goal, "Idempotency-Key", "once")
		doc := webtest.OK[wire.Doc](res)
		expect.Contains(t, fmt.Sprintln(res.Status, doc.Name, doc.Status, doc.Review), "201 add-passkeys draft draft")
		expect.Contains(t, webtest.OK[wire.Doc](s.Do(s.route, goal, "Idempotency-Key", "once")).Name+".", "add-passkeys.")

		call := <-s.model.Calls
		expect.Contains(t, call.Body, "Keep passwords.", "1 with: go, sql", "#1 (ready) An older card", "Write 2 tasks", `"stream":true`, `"model":"m"`)
		if call.Path == "/v1/messages" {
			expect.Contains(t, fmt.Sprint(call.Header)+call.Body, key, `"output_config":{"format":{"type":"json_schema","schema":{"type":"object"`)
		} else {
			expect.Contains(t, call.Header.Get("Authorization")+call.Body, "Bearer "+key, `"type":"json_schema"`, `"strict":true,"schema":{`)
		}

		var cards []string
		for _, card := range s.approve(doc).Created {
			cards = append(cards, fmt.Sprintln(card.Title, card.Assignee, card.ParentID != nil, card.Capabilities, card.Effort, card.WaitingCount, strings.Contains(card.Description, "cobol")))
		}
		expect.Contains(t, "^"+strings.Join(cards, "")+"$", "^Add passkeys  false [] 1 2 false\nDesign @boss  true [go] 2 1 true\nBuild  true [go] 2 1 true\n$")
	})
}

func TestACardIsKeptAsTheParentOfItsParts(t *testing.T) {
	eachProvider(t, 0, func(t *testing.T, s scene) {
		card := s.Task(s.plan.ID, "A large card", "todo")
		s.model.Will(answer(task("a", "x", "#2")), good)
		doc, err := s.api.Decompose(t.Context(), s.plan.ID, wire.Decomposition{TaskID: card.ID}, nil)
		if err != nil {
			t.Fatal(err)
		}
		parts := s.approve(doc).Created
		expect.Contains(t, fmt.Sprintln(len(parts), *parts[0].ParentID, s.Get(card.ID).WaitingCount), "2 "+card.ID+" 2")
	})
}

func TestABadAnswerIsSentBackOnceWithItsFlaw(t *testing.T) {
	eachProvider(t, 0, func(t *testing.T, s scene) {
		for flaw, bad := range map[string]reply{
			"cycle":            answer(task("a", "x", "b"), task("b", "y", "a")),
			"neither one of":   answer(task("a", "x", "z")),
			"used twice":       answer(task("a", "x"), task("a", "y")),
			"title: is requir": answer(task("a", " ")),
			"has 0 tasks":      answer(),
			"is not JSON":      {Text: `{"tasks": [{`},
		} {
			s.model.Will(bad, bad)
			expect.Contains(t, s.Do(s.route, `{"goal": "g"}`).Refused(424, "model_bad_answer").Detail, flaw)
			<-s.model.Calls
			expect.Contains(t, (<-s.model.Calls).Body, `"assistant"`, "cannot be used", flaw)
		}
		s.madeNothing(t)
	})
}

func TestEachFailureHasItsOwnMessageAndMakesNothing(t *testing.T) {
	eachProvider(t, 0, func(t *testing.T, s scene) {
		echo := "Incorrect key: " + key
		for code, replies := range map[string][]reply{
			"model_refused":      {{Ending: modeltest.Refused}},
			"model_cut_off":      {{Text: `{"tasks": [`, Ending: modeltest.CutOff}},
			"model_unavailable":  {{Text: good.Text, Ending: modeltest.Dropped}},
			"model_unauthorized": {{Status: 401, Text: echo}},
			"model_rate_limited": {{Status: 429}, {Status: 429}},
			"model_not_found":    {{Status: 404, Text: echo}},
			"model_rejected":     {{Status: 400, Text: echo}},
			"model_bad_answer":   {{Text: strings.Repeat("x", 600<<10)}},
		} {
			s.model.Will(replies...)
			if detail := s.Do(s.route, `{"goal": "g"}`).Refused(424, code).Detail; strings.Contains(detail, key) {
				t.Errorf("%s shows the key: %s", code, detail)
			}
		}
		s.Do(s.route, `{"goal": " "}`).Refused(422, "required")
		s.Do(s.route, `{"goal": "g", "num_tasks": 101}`).Refused(422, "invalid_value")
		s.madeNothing(t)
	})
}

func TestASilentModelTimesOut(t *testing.T) {
	eachProvider(t, 200*time.Millisecond, func(t *testing.T, s scene) {
		s.model.Will(reply{Ending: modeltest.Silent})
		if _, err := s.api.Decompose(t.Context(), s.plan.ID, wire.Decomposition{Goal: "g"}, nil); client.Code(err) != "model_timeout" {
			t.Fatal(err)
		}
		s.madeNothing(t)
	})
}

func TestProgressIsReportedAndCancellingReachesTheModel(t *testing.T) {
	eachProvider(t, 0, func(t *testing.T, s scene) {
		s.model.Will(reply{Text: good.Text, Ending: modeltest.Silent})
		ctx, cancel := context.WithTimeout(t.Context(), webtest.Patience)
		defer cancel()
		_, err := s.api.Decompose(ctx, s.plan.ID, wire.Decomposition{Goal: "g"}, func(progress wire.DecomposeProgress) {
			if progress.Tasks == 2 {
				cancel()
			}
		})
		if !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		<-s.model.Gone
		s.madeNothing(t)
	})
}

func TestAProvidersOwnKeyGoesToNoOtherAddress(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", key)
	t.Setenv("ANTHROPIC_API_KEY", key)
	stand := modeltest.Start(t)
	for _, name := range []string{"openai/llama3:8b", "anthropic/m"} {
		model, err := providers.Open(name, stand.URL+"/v1", "")
		if stand.Will(good); err == nil {
			err = model.Answer(t.Context(), decompose.Question{Turns: []string{"x"}, Schema: []byte(`{}`)}, func(string) {})
		}
		if err != nil {
			t.Fatal(err)
		}
		if header := fmt.Sprint((<-stand.Calls).Header); strings.Contains(header, key) {
			t.Errorf("%s sent %s", name, header)
		}
	}
}
