package connect

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
)

var targets = map[string]Target{
	"plain": {Server: "http://127.0.0.1:8766", PlanID: "a1b2c3d4e5f6", Agent: "coder", Token: "pb_secret"},
	"odd": {
		Server: `https://[::1]/a b'"$HOME&;\`, PlanID: "a1b2c3d4e5f6",
		Agent: "~ it's `echo no` $(echo no) * ! é😀", Token: "a'\"\\\n\x7f\u2028$x",
	},
}

func TestFilesParseToTheServerAndItsToken(t *testing.T) {
	type server struct {
		Type, URL   string
		OAuth       *bool
		Headers     map[string]string
		HTTPHeaders map[string]string `toml:"http_headers"`
	}
	for name, target := range targets {
		url, headers := target.Server+"/mcp", map[string]string{"Authorization": "Bearer " + target.Token}
		for _, file := range []struct {
			config func(Target) string
			parse  func([]byte, any) error
			key    string
			want   server
		}{
			{codex, toml.Unmarshal, "mcp_servers", server{URL: url, HTTPHeaders: headers}},
			{openCode, json.Unmarshal, "mcp", server{Type: "remote", URL: url, OAuth: new(false), Headers: headers}},
			{cursor, json.Unmarshal, "mcpServers", server{URL: url, Headers: headers}},
			{vsCode, json.Unmarshal, "servers", server{Type: "http", URL: url, Headers: headers}},
		} {
			var got map[string]map[string]server
			err := file.parse([]byte(file.config(target)), &got)
			if err != nil || !reflect.DeepEqual(got, map[string]map[string]server{file.key: {"planboard": file.want}}) {
				t.Errorf("%s: got %+v and %v from\n%s", name, got, err, file.config(target))
			}
		}
	}
}

func TestAShellPassesEachValueAsOneArgument(t *testing.T) {
	bin := t.TempDir()
	for _, program := range []string{"claude", "curl", "planboard"} {
		script := "#!/bin/sh\nprintf '%s|' \"$PLANBOARD_URL\" \"$PLANBOARD_TOKEN\" \"$@\"\n"
		if err := os.WriteFile(filepath.Join(bin, program), []byte(script), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for name, to := range targets {
		header := "Authorization: Bearer " + to.Token
		for line, want := range map[string][]string{
			claude(to): {"", "", "mcp", "add", "--transport", "http", "planboard", to.Server + "/mcp", "--header", header},
			curl(to):   {"", "", "-H", header, to.Server + "/api/v1/plans/" + to.PlanID + "/tasks?state=ready"},
			runner(to): {to.Server, to.Token, "work", "--plan", to.PlanID, "--agent", to.Agent, "--root", ".", "--preset", "claude"},
		} {
			shell := exec.Command("/bin/sh", "-c", line)
			shell.Env = []string{"PATH=" + bin}
			if got, err := shell.CombinedOutput(); err != nil || string(got) != strings.Join(want, "|")+"|" {
				t.Errorf("%s: got %q and %v from\n%s", name, got, err, line)
			}
		}
	}
}

func TestNoClientFindsAVariableInTheURL(t *testing.T) {
	for _, client := range Clients {
		if config := client.Config(Target{Server: "https://example.com/${env:HOME}"}); !strings.Contains(config, "/$%7Benv:HOME%7D") {
			t.Errorf("%s: %s", client.ID, config)
		}
	}
}
