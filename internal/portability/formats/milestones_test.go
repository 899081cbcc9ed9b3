package formats

import (
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestCyclesSprintsAndVersionsAreMilestones(t *testing.T) {
	for name, c := range map[string]struct{ file, want string }{
		"Linear": {
			"ID,Team,Title,Project Milestone,Cycle Number,Cycle Name,Cycle Start,Cycle End\n" +
				"E-1,E,a,Alpha,7.0,,2027-01-04T05:00:00.000Z,2027-01-18T05:00:00.000Z\nE-2,E,b,,8,Polish,Mon Jan 18 2027 05:00:00 GMT+0000 (GMT),\nE-3,E,c,Alpha,NaN,,,\n",
			"Cycle 7 2027-01-04 2027-01-18|Polish 2027-01-18|Alpha",
		},
		"Jira": {
			"Summary,Issue key,Fix Version/s,Fix Version/s,Sprint,Sprint,Sprint\na,J-1,1.0,,S 1,S 2,\nb,J-2,1.0,2.0,,,\nc,J-3,,,,,\n",
			"S 2|1.0|",
		},
		"Jira in French": {"Résumé,Clé de ticket,Version(s) corrigée(s)\na,J-1,1.0\n", "1.0"},
		"GitHub": {
			`[{"number": 1, "title": "a", "state": "OPEN", "milestone": {"title": "v1", "dueOn": "2027-03-01T00:00:00Z"}}, {"number": 2, "title": "b", "state": "OPEN", "milestone": null}]`,
			"v1  2027-03-01|",
		},
		"a GitHub project": {
			`{"items": [{"id": "PVTI_1", "title": "a", "content": {"type": "DraftIssue"}, "iteration": {"title": "It 1", "startDate": "2027-01-04", "duration": 14}}], "totalCount": 1}`,
			"It 1 2027-01-04 2027-01-17",
		},
		"any table": {"Title,Sprint,Milestone\na,3,\nb,,beta\nc,n/a,Beta\nd,,-\n", "Sprint 3|beta|beta|"},
	} {
		b, err := Read(c.file, wire.ImportOptions{})
		expect.Same(t, err, nil)
		var got []string
		for _, card := range b.Cards {
			var m Milestone
			if card.Milestone != nil {
				m = *card.Milestone
			}
			got = append(got, strings.TrimSpace(m.Name+" "+m.Start+" "+m.Due))
		}
		expect.Equal(t, name, strings.Join(got, "|"), c.want)
	}
}
