package preset

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	opencodeConfig     = "OPENCODE_CONFIG_CONTENT"
	opencodeHasNoModel = "It may have no model. Sign in with `opencode auth login`, or give the runner a provider's key. " +
		"OpenCode's own hosted models are used only if you name one, as with `-- --model opencode/NAME`."
)

// opencodeSettings returns the variable that holds the operator's settings, with JSON values added at dotted paths.
func (l Launch) opencodeSettings(added map[string]string) (variable string, err error) {
	values := map[string]string{}
	maps.Copy(values, added)
	if !l.choseOpencodesModels() {
		// It would fall back on them, with no key. disabled_providers would replace the operator's own list.
		values["provider.opencode.whitelist"] = `["none-was-chosen"]`
	}
	config := json.RawMessage(l.variable(opencodeConfig))
	for path, value := range values {
		if config, err = withMember(config, json.RawMessage(value), strings.Split(path, ".")...); err != nil {
			return "", fmt.Errorf("%s must be a plain JSON object, so that the runner's settings can be added to it: %w", opencodeConfig, err)
		}
	}
	return opencodeConfig + "=" + string(config), nil
}

// namesOpencode matches one of its hosted models in an argument or a setting, or its provider in settings or sign-ins.
var namesOpencode = regexp.MustCompile(`^(--model=)?opencode/|"(small_)?model"\s*:\s*"opencode/|"opencode"\s*:`)

// choseOpencodesModels reports whether the operator has asked for OpenCode's own hosted models. A repository cannot.
func (l Launch) choseOpencodesModels() bool {
	config := filepath.Join(cmp.Or(l.variable("XDG_CONFIG_HOME"), filepath.Join(l.home(), ".config")), "opencode")
	data := filepath.Join(cmp.Or(l.variable("XDG_DATA_HOME"), filepath.Join(l.home(), ".local", "share")), "opencode")
	said := slices.Concat(l.Args, []string{
		l.variable(opencodeConfig), operatorsFile(l.variable("OPENCODE_CONFIG")), operatorsFile(data, "auth.json"),
		operatorsFile(config, "opencode.json"), operatorsFile(config, "opencode.jsonc"), operatorsFile(config, "config.json"),
	})
	return l.variable("OPENCODE_API_KEY") != "" || slices.ContainsFunc(said, namesOpencode.MatchString)
}

// withMember returns a JSON object, which may be absent, with a value set at a path in it.
func withMember(object, value json.RawMessage, path ...string) (_ json.RawMessage, err error) {
	if len(path) == 0 {
		return value, nil
	}
	members := map[string]json.RawMessage{}
	if text := strings.TrimSpace(string(object)); text != "" && text != "null" {
		if err := json.Unmarshal(object, &members); err != nil {
			return nil, err
		}
	}
	if members[path[0]], err = withMember(members[path[0]], value, path[1:]...); err != nil {
		return nil, err
	}
	return json.Marshal(members)
}
