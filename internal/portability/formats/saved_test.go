package formats

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/wire"
)

const fence = "```"

// asSaved holds files as tools and people leave them, and the sketch of each or the start of its refusal.
var asSaved = []struct{ name, file, want string }{
	{"rows that end in CR, with LF in a cell", "Title,Notes\rA,\"one\ntwo\"\rB,\r", "csv: A@todo B@todo (0)"},
	{"rows that end in CR CR LF", "Title,Due\r\r\nA,\r\r\n\"B", "invalid_file line 3"},
	{"a row of totals", "Task,Hours\nA,2\nTotal,2\n", "csv: A@todo,2 (1)"},
	{"a card called Total", "Task,Hours\nTotal,\n", "csv: Total@todo (0)"},
	{"ids that a data tool made floats", "ID,Title,Parent,Depends on\n10,A,,\n11.0,B,10.0,\n12,C,,11\n", "csv: A@todo B@todo,^0 C@todo,[1] (0)"},
	{"names in another Unicode form", "Title,Parent,Status\nCafe\u0301\u00a0bar,,Pre\u0302t\nB,Café bar,Prêt\n", "csv: Cafe\u0301\u00a0bar@Prêt B@Prêt,^0 (0)"},
	{"a header without its accent", "Titre;Etat\nA;Termine\n", "csv: A@Termine (0)"},
	{"a title under a longer header", "Bug title,Owner\nA,x\n", "csv: A@todo (0)"},
	{"a task list in a cell", "Title,Shed\nA,\"Do:\n- [ ] this\"\n", "csv: A@todo (0)"},
	{"a task list in a cell that lost its quotes", "Title,Status,Notes\nA,Done,Do:\n- [ ] this\n", "csv: A@Done - [ ] this@To do (0)"},
	{"a table in a fence", fence + "csv\nTitle,Due\nA,2027-01-31\n" + fence + "\n", "csv: A@todo,2027-01-31 (0)"},
	{"a board drawn as a table", "To do,Doing,Done\nA,B,C\nD,,\n", "csv: A@To do B@Doing C@Done D@To do (1)"},
	{"cells past a workbook's header", xlsx(`<row><c t="s"><v>0</v></c><c t="s"><v>1</v></c></row><row><c t="str"><v>A</v></c><c r="D2"><v>3</v></c></row>`), "xlsx: A@todo (0)"},

	{
		"Jira in German",
		"Zusammenfassung;Vorgangsschlüssel;Vorgangs-ID;Status;Statuskategorie;Übergeordnet;Eingehende Vorgangsverknüpfung (Blocks);" +
			"Ursprüngliche Schätzung;Benutzerdefinierte Felder (Story Points);Fälligkeitsdatum\nA;K-1;10;Abnahme;Fertig;;;7200;;05/Mär/27 12:00 AM\nB;K-2;11;Neu;Zu erledigen;10;K-1;;3;\n",
		"jira: A@Abnahme,2027-03-05,2 B@Neu,[0],^0,3 (0)",
	},
	{
		"Jira in French",
		"Résumé,Clé de ticket,État,Clé parent,Lien de ticket sortant (Blocks),Commentaire,Date d'échéance\nA,K-1,À faire,,K-2,05/févr./27 9:26 AM;id;oui,\nB,K-2,En cours,K-1,,,05/août/27 12:00 AM\n",
		"jira: A@À faire,said B@En cours,2027-08-05,[0],^0 (0)",
	},
	{
		"Jira in Spanish",
		"Resumen,Clave de incidencia,ID de la incidencia,Principal,Enlace a la incidencia interna (Blocks),Comentario\nA,K-1,10,,,\nB,K-2,11,10,K-1,05/dic/26 9:26 AM;id;sí\n",
		"jira: A@todo B@todo,[0],^0,said (0)",
	},
	{"Jira in Portuguese", "Resumo,Chave da item,ID da item,Pai,Categorias,Data limite\nA,K-1,10,,x,05/out/27\nB,K-2,11,10,,\n", "jira: A@todo,2027-10-05,[x] B@todo,^0 (0)"},

	{"Trello's CSV", "Card ID,Card Name,Labels,List Name,Archived\na,A,\"Wood (green), (red)\",Shed,false\nb,B,,Done,true\n", "trello: A@Shed,[Wood red] B@Done,archived (0)"},
	{
		"one Trello card",
		`{"id": "a", "name": "A", "idList": "m", "labels": [{"name": "x"}], "actions": [{"type": "commentCard", "data": {"card": {"id": "a"}, "text": "hi"}},
		  {"data": {"listBefore": {"id": "l", "name": "Todo"}, "listAfter": {"id": "m", "name": "Doing"}}}, {"data": {"list": {"id": "l", "name": "Todo"}}}]}`,
		"trello: A@Doing,[x],said (0)",
	},
	{"Trello's list of cards", `[{"id": "a", "name": "A", "idList": "l"}, {"id": "b", "name": "B", "idList": "l", "closed": true}]`, "trello: A@todo B@todo,archived (0)"},

	{
		"a GitHub project's view",
		"Title\tURL\tAssignees\tStatus\tParent issue\nA\thttps://example.com/o/r/issues/1\t\tTodo\t\nB\thttps://example.com/o/r/issues/2\t\tDone\thttps://example.com/o/r/issues/1\n",
		"csv: A@Todo B@Done,^0 (0)",
	},
	{
		"a GitHub project's items, cut by gh's limit",
		`{"items": [{"id": "PVTI_a", "title": "A", "status": "In review", "size": "M", "labels": ["x"], "content": {"type": "DraftIssue", "body": "b"}}], "totalCount": 31}`,
		"github: A@In review,[x],3 (1)",
	},
	{
		"GitHub's GraphQL edges",
		`{"data": {"repository": {"issues": {"edges": [{"node": {"number": 1, "title": "A", "labels": {"edges": [{"node": {"name": "x"}}]}}}]}}}}`,
		"github: A@todo,[x] (0)",
	},
	{"issues written by hand", `[{"title": "A", "labels": "x, y"}]`, "github: A@todo,[x y] (0)"},
	{"JSON in a fence, under a comment", fence + "json\n// issues\n[{\"title\": \"A\"}]\n" + fence, "github: A@todo (0)"},
	{"broken JSON under a comment", "// issues\n\n[{\"title\": A}]", "invalid_file line 3"},
	{"Task Master's ids as floats", `{"tasks": [{"id": 1.0, "title": "A"}, {"id": 2, "title": "B", "dependencies": [1]}]}`, "taskmaster: A@pending B@pending,[0] (0)"},

	{"a list whose prose names fields", "# Plan\n- [x] A\n  - has id, title, status, priority\n- [ ] B\n", "markdown: A@done B@todo (0)"},
	{"a list under a line like a header", "Each has a title, status, owner\n\n- [ ] A\n", "markdown: A@todo (0)"},
	{"a list that starts with a link", "[[Home]]\n\n- [ ] A\n", "markdown: A@todo (0)"},
	{"boxes with no bullets", "[ ] A\n  [x] B\n[] C\n", "markdown: A@todo,[1] B@done,^0 C@todo (0)"},
	{"underlined headings", "Shed\n====\n\nDoing\n-----\n- [ ] A\n\nDone\n----\n- [ ] B\n", "markdown: A@Doing B@Done (0)"},
	{"boxes only in a fence", fence + "\n- [ ] A\n" + fence + "\n", "no_cards"},
	{
		"Markdown tables",
		"# Plan\n\n| Name | Notes |\n|--|--|\n| No | no |\n\n| Task | Status |\n|:--|--:|\n| **A** | Done |\n\n## Later\n\n| Task | Status |\n|--|--|\n| B \\| C | Doing |\n",
		"markdown: A@Done B | C@Doing (0)",
	},
	{"a document with no tasks", "# Tool\n\nGive it a name, description\n\n## Use\n- run it\n- stop it\n", "unknown_format"},

	{"a page that was saved for Excel", "<!DOCTYPE html>\n<td>Summary,Status</td>\n", "unknown_format is HTML"},
	{"a backup", "PGDMP\x01\x00", "unknown_format is a backup"},
	{"a NUL", "Title\nA\x00\n", "unknown_format line 2"},
}

func TestFilesReadAsTheyAreReallySaved(t *testing.T) {
	for _, c := range asSaved {
		b, err := Read(c.file, wire.ImportOptions{})
		got := sketch(b)
		if err != nil {
			got = fault.From(err).Code + " " + strings.TrimPrefix(err.Error(), "file: ")
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestFieldsThatASketchLeavesOut(t *testing.T) {
	for _, c := range []struct{ name, file, want string }{
		{"a Beads priority as text", `{"id": "a", "title": "A", "status": "open", "priority": "1"}`, "4 ready []"},
		{"MoSCoW", "Title,Priority\nA,Should have\n", "4 ready []"},
		{"a status in wide letters", "Title,Status\nA,ｄｏｎｅ\n", "0 done []"},
		{"a translated category", "Resumen,Clave de incidencia,Estado,Categoría de estado\nA,K-1,Entregada,Listo\n", "0 done []"},
		{"an Asana import's sections", "Name,Section/Column\nA,Shed\n", "0 ready []"},
		{
			"comments whose columns were moved",
			"Summary,Issue key,Comment,Comment,Assignee,Assignee Id\nA,K-1,23/Sep/25 9:26 AM;7;two,22/Sep/25 9:26 AM;8;one,painter,7\n", "0 ready [8:one painter:two]",
		},
	} {
		b, err := Read(c.file, wire.ImportOptions{})
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		card, said := b.Cards[0], []string{}
		for _, comment := range card.Comments {
			said = append(said, comment.Author+":"+comment.Body)
		}
		for _, lane := range b.Lanes {
			if got := fmt.Sprint(card.Priority, " ", lane.Kind, " ", said); lane.Name == card.Status && got != c.want {
				t.Errorf("%s: got %s, want %s", c.name, got, c.want)
			}
		}
	}
}
