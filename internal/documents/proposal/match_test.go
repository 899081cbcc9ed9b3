package proposal

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestEachCardIsMatchedToTheOneThatItWas(t *testing.T) {
	// A card is "title", "name=title" or "parent/title".
	// Or it is "title:details".
	read := func(list string) (all []Candidate) {
		for card := range strings.SplitSeq(list, ";") {
			c := Candidate{Parent: -1}
			if name, rest, ok := strings.Cut(card, "="); ok {
				c.Name, card = name, rest
			}
			if parent, rest, ok := strings.Cut(card, "/"); ok {
				c.Parent, card = slices.IndexFunc(all, func(above Candidate) bool { return above.Title == parent }), rest
			}
			c.Title, c.Details, _ = strings.Cut(card, ":")
			all = append(all, c)
		}
		return all
	}
	for _, c := range []struct{ name, earlier, now, want string }{
		{"reordered, in another case", "a;b;c", "C;new;a", "[2 -1 0]"},
		{"renumbered", "t1=schema;t2=api", "t1=research;t2=schema;t3=api", "[-1 0 1]"},
		{"retitled under its name", "t1=schema", "t1=tables", "[0]"},
		{"given a name", "schema", "t1=schema", "[0]"},
		{"the same title under two parents", "a;a/tests;b;b/tests", "c;c/tests;b;b/tests;a;a/tests", "[-1 -1 2 3 0 1]"},
		{"and one parent is reworded", "a;a/tests;b;b/tests", "c;c/tests;a too;a too/tests;b;b/tests", "[-1 -1 0 1 2 3]"},
		{"and one is renamed under its name", "t1=a;a/tests;t2=b;b/tests", "c;c/tests;t1=z;z/tests;t2=b;b/tests", "[-1 -1 0 1 2 3]"},
		{"and one is known only by its other subtask", "a;a/own;a/tests;b;b/tests", "c;c/tests;z;z/own;z/tests;b;b/tests", "[-1 -1 -1 1 2 3 4]"},
		{"and one cannot be known", "a;a/tests;b;b/tests", "c;c/tests;z;z/tests;b;b/tests", "[-1 -1 -1 -1 2 3]"},
		{"the same title after two others", "a;tests;b;tests", "c;tests;a;tests;b;tests", "[-1 -1 0 1 2 3]"},
		{"one of two equal titles is gone", "1=x:aaaa;2=x:bbbb", "1=x:bbbb", "[1]"},
		{"and the other has changed", "x:aaaaAAAA;x:bbbbBBBB", "x:bbbbCCCC", "[1]"},
		{"a name that renumbering has freed", "t1=a;t2=b;t3=c", "t1=new;t2=c", "[-1 2]"},
		{"two rewordings that fit alike", "API", "Mobile API;API layer", "[-1 -1]"},
		{"the same title twice", "x;x", "x;x;x", "[0 1 -1]"},
		{"reworded", "Build API;Wirte the guide", "Write the guide;Build the public API", "[1 0]"},
		{"replaced by other work", "Write tests for login;Step 1;Task A", "Write tests for signup;Step 12;Task B", "[-1 -1 -1]"},
		{"new by its name", "Build API", "t9=Build the API", "[-1]"},
	} {
		if got := fmt.Sprint(Match(read(c.earlier), read(c.now), Trust{Names: true, Rewordings: true})); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}
