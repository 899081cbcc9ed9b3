package terminal

import "testing"

func TestControlCodesGoWhereverTheOutputIsCut(t *testing.T) {
	const printed = "\x1b[1;32mok\x1b[0m\té\r\n\x1b]0;title\x07\x1b]8;;http://x\x1b\\link\x1b(B\x08\x7f 1%\r2%\n"
	const want = "ok\té\nlink 1%\n2%\n"
	for cut := range printed {
		cut -= Unfinished(printed[:cut])
		if got := Plain(printed[:cut]) + Plain(printed[cut:]); got != want {
			t.Errorf("cut at %d: got %q, want %q", cut, got, want)
		}
	}
}

func TestMarkedHidesNothing(t *testing.T) {
	if got, want := Marked("a\x1b[8m\u202eb\t"), "a\ufffd[8m\ufffdb\t"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
