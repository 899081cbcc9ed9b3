package formats

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/text/say"
)

// synonyms holds the headers of each meaning, without their spaces. Where a card can have one value, an earlier header wins.
var synonyms = []struct{ meaning, headers string }{
	{"title", "title summary taskname tasktitle cardname cardtitle issuetitle name task subject card item itemname todo actionitem action " +
		"userstory story activity content issue ticket tasks workitem feature deliverable requirement titel aufgabe zusammenfassung titre tâche résumé título tarea tarefa resumen resumo requisito"},
	{"description", "description taskdescription carddescription notes note details body desc text beschreibung descripción descrição"},
	{"status", "status state sectioncolumn column list listname section stage lane taskstatus currentstate bucket bucketname statut état estado situação"},
	{"assignee", "assignee assignees assignedto assigned owner ownedby responsible members who person assigneeusername assigneeemail " +
		"verantwortlich zuständig bearbeiter zugewieseneperson personneassignée personaasignada responsable responsável"}, //nolint:misspell // French and Spanish
	{"labels", "labels label tags tag categories category etiquetas stichwörter étiquettes rótulos"},
	{"due", "duedate due dueon dueby dueat deadline targetdate enddate finishdate finish end fällig fälligkeitsdatum échéance datedéchéance vencimiento fechadevencimiento " +
		"prazo datalimite datadeentrega"},
	{"priority", "priority prio importance priorität priorité prioridad prioridade"},
	{"effort", "effort storypoints storypointestimate points estimate estimatedhours estimatedtime timeestimate originalestimate hours size weight duration aufwand"},
	{"id", "planboardid issuekey workitemkey vorgangsschlüssel clédeticket clavedeincidencia key id taskid cardid issueid workitemid ticketid itemid storyid userstoryid identifier number no nr wbs"},
	{"parent", "parent parentid parentkey parenttask parentissue parenttaskid parentitem subtaskof epiclink"},
	{"deps", "dependson deps dependencies dependency blockedby blockedbydependencies predecessors predecessor prerequisites requires inwardissuelinkblocks"},
	{"blocks", "blocks blocking blockingdependencies successors outwardissuelinkblocks"},
	{"comments", "comments comment kommentar commentaire comentario"},
	{"created", "createdat created createddate datecreated createdon creationdate createdtime erstellt création creada criado"},
	{"done", "done completed complete completedat completedon completeddate datecompleted isdone finished erledigt"},
	{"archived", "archived archivedat"},
	{"capabilities", "capabilities"},
	{"milestone", "cyclename cyclenumber cycle sprint sprints sprintname sprintnumber iteration milestone milestones projectmilestone " +
		"fixversions fixversion targetversion release meilenstein jalon hito"},
}

// What a column means if it is none of a card's fields.
const (
	asMetadata = "metadata"
	ignored    = "ignore"
)

// Meanings lists what a spreadsheet's column can mean.
var Meanings = func() (all []string) {
	for _, s := range synonyms {
		all = append(all, s.meaning)
	}
	return append(all, asMetadata, ignored)
}()

// column is a spreadsheet's column, as it is read.
type column struct {
	header, squeezed, meaning string
	// rank orders the columns that have one meaning. It is 0 for one that a person chose.
	rank int
}

var knownHeaders = func() map[string]column {
	known := map[string]column{}
	for _, s := range synonyms {
		for i, header := range strings.Fields(s.headers) {
			known[squeeze(header)] = column{meaning: s.meaning, rank: i + 1}
		}
	}
	return known
}()

var (
	customField = regexp.MustCompile(`(?i)^(?:custom field|benutzerdefinierte?s? felde?r?|champs? personnalisés?|campo personalizado) \((.*)\)$`)
	// A header may end with its unit or, once a data tool has read a file whose headers repeat, with a count.
	headerCount = regexp.MustCompile(`[._ ]\d+$`)
	headerTail  = regexp.MustCompile(`\s*(?:\([^()]*\)|\[[^\[\]]*\])$|` + headerCount.String())
)

func columnOf(header string) column {
	header = strings.Join(strings.Fields(header), " ")
	if len(header) > input.MaxNameChars {
		return column{header: oneLine(header), meaning: asMetadata}
	}
	name := customField.ReplaceAllString(header, "$1")
	if name == "#" {
		name = "number"
	}
	c, known := knownHeaders[squeeze(name)]
	if !known {
		c, known = knownHeaders[squeeze(headerTail.ReplaceAllString(name, ""))]
	}
	// Jira's custom fields may have any name, and its sums of subtasks start with Σ, which squeezes to a letter.
	if !known || name != header && header != "#" && !slices.Contains([]string{"effort", "parent"}, c.meaning) && squeeze(name) != "sprint" {
		c = column{meaning: asMetadata}
	}
	c.header, c.squeezed = header, squeeze(name)
	return c
}

// choice is what a person has said that a column means.
type choice struct{ header, meaning string }

var oneChoice = regexp.MustCompile(`^\s*(.+?)\s*=\s*([^=,]*?)\s*(?:,|$)`)

func readChoices(text string) (choices []choice, err error) {
	for text != "" {
		match := oneChoice.FindStringSubmatch(text)
		if match == nil {
			return nil, fault.Invalid("columns", "invalid_value", "cannot be read at %s; write it as Owner=assignee,#3=due", say.Quote(text))
		}
		c := choice{match[1], strings.ToLower(match[2])}
		if err := input.CheckChoice("columns", c.meaning, Meanings); err != nil {
			return nil, err
		}
		choices, text = append(choices, c), text[len(match[0]):]
	}
	return choices, nil
}

// names reports whether the choice is about the column at an index.
func (ch choice) names(c column, index int) bool {
	if position, ok := strings.CutPrefix(ch.header, "#"); ok && position != "" {
		return position == strconv.Itoa(index+1)
	}
	return strings.EqualFold(ch.header, c.header)
}
