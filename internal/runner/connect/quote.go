package connect

import (
	"strings"

	"github.com/planboard-dev/planboard/wire"
)

// literal returns text as a string of both JSON and TOML. They differ only in that TOML forbids a bare DEL.
func literal(text string) string {
	encoded, _ := wire.Encode(text) // a string always encodes
	return strings.ReplaceAll(string(encoded), "\x7f", `\u007f`)
}
