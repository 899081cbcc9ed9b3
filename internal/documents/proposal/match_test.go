package proposal

import (
	"fmt"
	"strings"
	"testing"
)

func TestEachCardIsMatchedToTheOneThatItWas(t *testing.T) {
	// A card is "title", "name=title" or "parent/title".
	read := func(list string) (all []Identity) {
		for card := range strings.SplitSeq(list, ";") {
			var id Identity
			if name, rest, ok := strings.Cut(card, "="); ok {
				id.Name, card = name, rest
			}
			if parent, rest, ok := strings.Cut(card, "/"); ok {
				id.Parent, card = parent, rest
			}
			id.Title = card
			all = append(all, id)
		}
		return all
	}
	for _, c := range []struct{ name, earlier, now, want string }{
		{"reordered, in another case", "a;b;c", "C;new;a", "[2 -1 0]"},
		{"renumbered", "t1=schema;t2=api", "t1=research;t2=schema;t3=api", "[-1 0 1]"},
		{"retitled under its name", "t1=schema", "t1=tables", "[0]"},
		{"given a name", "schema", "t1=schema", "[0]"},
		{"the same title under two parents", "a/tests;b/tests", "c/tests;b/tests;a/tests", "[-1 1 0]"},
		{"the same title twice", "x;x", "x;x;x", "[0 1 -1]"},
		{"reworded", "Build API;Wirte the guide", "Write the guide;Build the public API", "[1 0]"},
		{"replaced by other work", "Write tests for login;Step 1;Task A", "Write tests for signup;Step 12;Task B", "[-1 -1 -1]"},
		{"new by its name", "Build API", "t9=Build the API", "[-1]"},
	} {
		if got := fmt.Sprint(Match(read(c.earlier), read(c.now))); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}
