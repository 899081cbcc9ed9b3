package decode_test

import (
	"bytes"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/planboard-dev/planboard/handlers/decode"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func outcome(file wire.NewArtifact, err error) string {
	if err != nil {
		return fault.From(err).Field + " " + fault.From(err).Code
	}
	return file.Name + " holds " + string(file.Content)
}

func streamed(body string) string {
	var file wire.NewArtifact
	var content bytes.Buffer
	err := decode.WithFile(iotest.OneByteReader(strings.NewReader(body)), &file, "content", &content)
	file.Content = content.Bytes()
	return outcome(file, err)
}

func TestAFileInJSONIsReadAsIfItWereReadWhole(t *testing.T) {
	for _, body := range []string{
		``, `{}`, `{"name": "a", "content": "aGk="}`, "\uFEFF{\"content\"\n:\t\"aGk=\" , \"name\":\"a\"}", `{"name": "a", "content": null}`,
		`{"content": ""}`, `{"content": "\u002b\/8\u003d"}`, `{"content": "aG\r\nk=\n"}`, `{"\u0063ontent": "aGk="}`,
		`{"name": "content", "content": "aGk="}`, `{"name": "\\\"content\":\"", "content": "aGk="}`, `{"name": "a\\", "content": "aGk="}`,
		`{"content": "` + strings.Repeat("aGkh", 5000) + `"}`,

		`{"content": "aGk"}`, `{"content": "a!k="}`, `{"content": "aGk=aGk="}`, `{"content": "é"}`, `{"content": "\u00e9"}`, `{"content": 5}`,
		`{"content": ["aGk="]}`, `{"Content": "aGk="}`, `{"other": {"content": "!"}}`, `{"name": 5, "content": "aGk="}`,
		`{"content": "aGk=`, `{"content": "aG`, `{"content": "aG\u00`, `{"content": "aGk="`, `{"content": "aGk="} x`, `{"name": "a`, `["content", "aGk="]`,
	} {
		var whole wire.NewArtifact
		err := decode.JSON([]byte(body), &whole)
		expect.Equal(t, body, streamed(body), outcome(whole, err))
	}
}

func TestAFileInJSONComesOnceAndWithLittleAroundIt(t *testing.T) {
	expect.Equal(t, "twice", streamed(`{"content": "aGk=", "content": "aGk="}`), "content invalid_value")
	expect.Equal(t, "a long name", streamed(`{"name": "`+strings.Repeat("a", 1<<20)+`"}`), " too_large")
}

func TestNothingMayFollowThePaddingWhereverItFalls(t *testing.T) {
	for groups := range 300 {
		expect.Equal(t, "the outcome", streamed(`{"content": "`+strings.Repeat("aGkh", groups)+`aGk=aGkh"}`), "content invalid_type")
	}
}
