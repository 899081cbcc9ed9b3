package process_test

import (
	"testing"

	"github.com/planboard-dev/planboard/db/dbtest"
)

// A second plan makes --plan necessary, and the clone does not name either. claude is a script that does one card.
const followHints = `
	git config --global user.name Tester && git config --global user.email tester@example.com
	git init -q --bare -b main origin.git && git clone -q origin.git app
	(cd app && echo start > README && git add README && git commit -qm Start && git push -q origin HEAD:main)
	mkdir bin && PATH=$PWD/bin:$PATH
	printf '#!/bin/sh\n[ "$1" = --version ] && exit\necho more >> notes\nplanboard complete --summary Done\n' > bin/claude && chmod +x bin/claude
	mkdir other shop
	(cd other && planboard init Other)
	cd shop
	planboard init Shop --repo app --check 'test -s notes' --land
	follow() { (cd ../app && eval "$1 --drain"); }
	hint() { planboard diagnostics --json | grep -o 'planboard work [^"]*'; }

	planboard create 'By the hints'
	follow "$(hint)"
	planboard approve 1
	follow "$(hint)"

	planboard create 'By the snippet'
	snippet=$(planboard connect runner --agent builder)
	follow "$snippet"
	planboard approve 2
	follow "$snippet"

	test "$(git -C ../origin.git show main:notes | wc -l)" -eq 2
`

func TestTheRunnersSnippetAndHintsTakeACardToTheBaseBranch(t *testing.T) {
	m := newMachine(t)
	m.env = append(m.env, "PLANBOARD_DATABASE_URL="+dbtest.URL(t))
	m.env = append(m.env, "PLANBOARD_URL="+m.serve().url)
	if out, err := m.shell(followHints); err != nil {
		t.Fatalf("the commands ended with %v:\n%s", err, out)
	}
}
