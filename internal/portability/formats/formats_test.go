package formats

import (
	"archive/zip"
	"fmt"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

// sketch puts a board on one line, with only what each card has.
func sketch(b *Board) string {
	var out strings.Builder
	out.WriteString(b.Format + ":")
	for _, c := range b.Cards {
		out.WriteString(" " + c.Title + "@" + c.Status)
		for _, part := range []struct {
			has  bool
			text any
		}{{c.Due != nil, c.Due}, {len(c.Needs) > 0, c.Needs}, {c.Parent >= 0, fmt.Sprint("^", c.Parent)}, {len(c.Labels) > 0, c.Labels}, {c.Effort != 1, c.Effort}, {len(c.Comments) > 0, "said"}, {c.Archived, "archived"}} {
			if due, ok := part.text.(*string); ok && part.has {
				out.WriteString("," + *due)
			} else if part.has {
				fmt.Fprint(&out, ",", part.text)
			}
		}
	}
	return fmt.Sprintf("%s (%d)", out.String(), len(b.Warnings.List()))
}

func xlsx(rows string) string {
	var file strings.Builder
	archive := zip.NewWriter(&file)
	for name, text := range map[string]string{
		"workbook.xml":            `<workbook><sheets><sheet name="One" id="a"/></sheets></workbook>`,
		"_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Target="one.xml"/></Relationships>`,
		"sharedStrings.xml":       `<sst><si><t>Title</t></si><si><r><t>D</t></r><r><t>ue</t></r></si></sst>`,
		"styles.xml":              `<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>`,
		"one.xml":                 `<worksheet><sheetData>` + rows + `</sheetData></worksheet>`,
	} {
		part, _ := archive.Create("xl/" + name)
		_, _ = part.Write([]byte(text))
	}
	_ = archive.Close()
	return file.String()
}

const sheetRows = `<row r="2"><c t="s"><v>0</v></c><c r="C2" t="s"><v>1</v></c></row><row><c t="inlineStr"><is><t>A</t></is></c><c r="C3" s="1"><v>46418</v></c></row>`

// files holds what each file reads as, or the code of its refusal.
var files = map[string]string{
	"Our tasks\r\n\r\nTASK;Due Date;Estimate\r\nCaf\xe9;01/02/2027;1,5\r\n;;\r\n5\" disk;31/01/27;\r\n": `csv: Café@todo,2027-02-01,1.5 5" disk@todo,2027-01-31 (1)`,
	"\xff\xfeT\x00a\x00s\x00k\x00\n\x00A\x00":                                                           "csv: A@todo (0)",
	"ID\tName\tDepends on\n1\tA\t2\n2\tB\t1, 9\n":                                                       "csv: A@todo,[1] B@todo (2)",
	"Summary,Issue key,Issue id,Parent,Labels,Labels,Comment,Due date\nA,K-1,10,,x,y,22/Sep/25 9:26 AM;id;a; b,\nB,K-2,11,10,,,,22/Sep/25 9:26 PM\n":            "jira: A@todo,[x y],said B@todo,2025-09-22,^0 (0)",
	"ID,Team,Title,Status,Canceled,Due Date\nT-1,T,A,Canceled,,Mon Feb 06 2023 05:00:00 GMT+0000 (GMT)\n":                                                       "linear: A@Canceled,2023-02-06,archived (0)",
	"Task ID,Completed At,Name,Section/Column,Parent task,Blocked By (Dependencies)\n1,,\"A, too\",Shed,,\n2,2027-01-01,B,,\"A, too\",\n3,,C,,B,\"A, too,B\"\n": "asana: A, too@Shed B@Done,^0 C@Shed,[0 1],^1 (0)",
	"ID,Title,Points\n1,A,５\n2,B,1.200\nTotal,,6\n": "csv: A@todo,5 B@todo,1.2 (2)",
	xlsx(sheetRows): "xlsx: A@todo,2027-01-31 (0)",
	`{"lists": [{"id": "l", "name": "Todo"}, {"id": "m", "name": "Old", "closed": true}], "cards": [{"id": "b", "name": "B", "idList": "m", "pos": 2}, {"id": "a", "name": "A", "idList": "l", "pos": 1}],
	  "actions": [{"type": "commentCard", "data": {"card": {"id": "a"}, "text": "hi"}}]}`: "trello: A@Todo,said B@Todo,archived (0)",
	`[{"number": 1, "title": "A", "pull_request": null, "state": "CLOSED"}][{"number": 2, "title": "B", "pull_request": {}}]`: "github: A@done (1)",
	`{"id": "a", "title": "A", "status": "open", "dependencies": [{"depends_on_id": "c", "type": "blocks"}, {"depends_on_id": "c", "type": "parent-child"}]}
	 {"id": "b", "title": "B", "status": "tombstone"}
	 {"id": "c", "title": "C", "status": "closed"}`: "beads: A@open,[1],^1 C@closed (1)",
	`{"v2": {"tasks": [{"id": 1, "title": "A", "subtasks": [{"id": 1, "title": "B"}, {"id": 2, "title": "C", "dependencies": [1]}]}]}}`: "taskmaster: A@pending,[1 2] B@pending,^0 C@pending,[1],^0 (0)",
	"# Tasks\n## Phase 1\n- [x] T001 [P] A\n```\n- [ ] no\n```\n- [ ] T002 B (depends on T001)\n\t- [ ] C\n":                            "markdown: A@done B@todo,[0 2] C@todo,[0],^1 (0)",
	"---\nkanban-plugin: board\n---\n## Shed (3)\n- [ ] A @{2027-01-31}\n\n***\n## Archive\n- [ ] B\n":                                  "markdown: A@Shed,2027-01-31 B@Shed,archived (0)",

	" \n": "empty_file", "Some prose.\n": "unknown_format", `{"a": 1}`: "unknown_format", "[]": "no_cards", "a,b\n1,2\n": "no_title_column",
	"Title,Due\nA,01/02/2027\n": "ambiguous_date", "Title,Due\n\"A": "invalid_file", "Title,Due,Owner\nA,,x\nB,2": "invalid_file",
	"[\n{\"title\": \"A": "invalid_file", strings.Repeat("[", 100): "too_deep", xlsx(sheetRows)[:300]: "invalid_file",
	`{"format": "planboard", "version": 99}`: "unknown_version",
}

func TestEachFileReadsAsItWasMeant(t *testing.T) {
	check := func(file, want string) {
		b, err := Read(file, wire.ImportOptions{})
		got := sketch(b)
		if err != nil {
			got = fault.From(err).Code
		}
		if got != want {
			t.Errorf("%.200q:\n got %.300s (%v)\nwant %s", file, got, err, want)
		}
	}
	for file, want := range files {
		check(file, want)
	}
	check("Title\n"+strings.Repeat("A\n", MaxCards+1), "too_many")
	check(xlsx("<row><c><v>"+strings.Repeat("1", maxElementBytes+9000)), "too_large")
}
