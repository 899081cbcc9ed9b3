package proposal

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/text/threeway"
	"github.com/planboard-dev/planboard/wire"
)

func metadataOf(task *wire.Task) *json.RawMessage { return &task.Metadata }

func objectText(object json.RawMessage) string { return string(object) }

// mergeObjects merges each member as a single value, and keeps the order and the spelling of ours.
func mergeObjects(base, ours, theirs json.RawMessage) (json.RawMessage, bool) {
	if whole, clash := threeway.Value(string(base), string(ours), string(theirs)); clash == nil {
		return json.RawMessage(whole), false
	}
	_, baseValues := membersOf(base)
	ourNames, ourValues := membersOf(ours)
	theirNames, theirValues := membersOf(theirs)
	added := slices.DeleteFunc(theirNames, func(name string) bool { return ourValues[name] != "" })
	var members []string
	for _, name := range slices.Concat(ourNames, added) {
		value, clash := threeway.Value(baseValues[name], ourValues[name], theirValues[name])
		if clash != nil {
			return ours, true
		}
		if value != "" {
			quoted, _ := wire.Encode(name) // a string always encodes
			members = append(members, string(quoted)+":"+value)
		}
	}
	merged := "{" + strings.Join(members, ",") + "}"
	return json.RawMessage(merged), len(merged) > board.MaxMetadataBytes
}

func membersOf(object json.RawMessage) (names []string, values map[string]string) {
	values = map[string]string{}
	gjson.ParseBytes(object).ForEach(func(name, value gjson.Result) bool {
		if values[name.Str] == "" {
			names = append(names, name.Str)
		}
		values[name.Str] = value.Raw
		return true
	})
	return names, values
}
