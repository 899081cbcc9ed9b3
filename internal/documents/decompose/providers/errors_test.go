package providers_test

import (
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/internal/testkit/modeltest"
)

func TestAFailureNamesItsTrueCauseInTheProvidersWords(t *testing.T) {
	eachProvider(t, 0, func(t *testing.T, s scene) {
		for _, c := range []struct {
			reply       reply
			code, cause string
		}{
			{reply{Status: 402, Text: "Top up first"}, "model_rejected", "cannot pay"},
			{reply{Status: 400, Text: "Your credit balance is empty"}, "model_rejected", "cannot pay"},
			{reply{Status: 403, Text: "This project has no access to m"}, "model_unauthorized", "set another --model"},
			{reply{Status: 400, Text: "prompt is too long: 9 tokens > 8"}, "model_rejected", "shorten the goal"},
			{reply{Status: 400, Text: "The maximum context length is 8"}, "model_rejected", "shorten the goal"},
			{reply{Status: 400, Text: "Try another region"}, "model_rejected", "with status 400"},
			{reply{Ending: modeltest.Failed, Text: "Overloaded"}, "model_unavailable", "in the middle of its answer"},
		} {
			s.model.Will(c.reply)
			detail := s.Do(s.route, `{"goal": "g"}`).Refused(424, c.code).Detail
			expect.Contains(t, detail, c.cause, c.reply.Text)
			for _, other := range []string{"structured output", "PLANBOARD_MODEL_KEY", "--model-url"} {
				expect.Equal(t, detail+" speaks of "+other, strings.Contains(detail, other), false)
			}
		}
		s.model.Will(reply{Status: 403, Text: "Not with sk-te****6789 or " + key})
		expect.Contains(t, s.Do(s.route, `{"goal": "g"}`).Refused(424, "model_unauthorized").Detail, "(Not with [key] or [key])")
	})
}
