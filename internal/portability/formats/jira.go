package formats

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/planboard-dev/planboard/wire"
)

// Jira writes its headers in its user's language. These are the German, French, Spanish and Portuguese for those
// that synonyms does not hold, since they mean this only in Jira.
//
//nolint:misspell // they are not English
var jiraHeaders = bySqueezed(map[string]string{
	"Issue key":         "Vorgangsschlüssel, Clé de ticket, Clave de incidencia, Chave da item, Chave do item",
	"Issue id":          "Vorgangs-ID, ID de ticket, ID de la incidencia, ID da item, ID do item",
	"Project name":      "Projektname, Nom du projet, Nombre del proyecto, Nome do projeto",
	"Resolved":          "Erledigt, Résolue, Resuelta, Resolvido",
	"Status category":   "Statuskategorie, Catégorie d'état, Categoría de estado, Categoria do status",
	"Original estimate": "Ursprüngliche Schätzung, Estimation originale, Estimación original, Estimativa original",
	"Parent":            "Übergeordnet, Principal, Pai",
	"Parent key":        "Clé parent, Clave principal, Chave pai",
	"Fix versions":      "Lösungsversion(en), Lösungsversionen, Version(s) corrigée(s)",
	"Labels":            "Categorias",
	"Comment":           "Comentar",
	"Assignee":          "Zugewiesene Person, Personne assignée, Persona asignada, Responsable, Responsável",
	"Assignee id":       "ID der zugewiesenen Person, ID de la personne assignée, ID de la persona asignada, ID do responsável",
	"Reporter":          "Autor, Rapporteur, Informador, Relator",
	"Reporter id":       "ID des Autors, ID du rapporteur, ID del informador, ID do relator",
	"Creator":           "Ersteller, Créateur, Creador, Criador",
	"Creator id":        "Ersteller-ID, ID du créateur, ID del creador, ID do criador",
})

var (
	// The type of a link is not translated.
	inwardBlocks  = regexp.MustCompile(`(?i)(?:eingehend|entrant|intern[ao]|entrada).*\(blocks\)`)
	outwardBlocks = regexp.MustCompile(`(?i)(?:ausgehend|sortant|saliente|extern[ao]|saída).*\(blocks\)`)
)

// translateJira reads the columns of a Jira export as their English ones. They keep their headers.
func translateJira(columns []column) {
	if !slices.ContainsFunc(columns, func(c column) bool { return jiraHeaders[c.squeezed] == "Issue key" }) {
		return
	}
	for i, c := range columns {
		english := jiraHeaders[squeeze(headerCount.ReplaceAllString(c.header, ""))]
		switch {
		case c.meaning == "title" && slices.Contains([]string{"zusammenfassung", "resume", "resumen", "resumo"}, c.squeezed):
			english = "Summary"
		case inwardBlocks.MatchString(c.header):
			english = "Inward issue link (Blocks)"
		case outwardBlocks.MatchString(c.header):
			english = "Outward issue link (Blocks)"
		}
		if english != "" {
			columns[i] = columnOf(english)
			columns[i].header = c.header
		}
	}
}

func finishJiraRow(r *row) {
	r.Name = cmp.Or(r.Name, r.cell("projectname"))
	if r.kind = r.kindOf(r.cell("statuscategory")); r.kind == "" && r.cell("resolved") != "" && r.kindOf(r.card.Status) == "" {
		r.kind = wire.KindDone
	}
	// A comment's author is an account id, whose name only the cells beside other ids give.
	for _, role := range []string{"assignee", "reporter", "creator", "projectlead"} {
		if id := r.cell(role + "id"); id != "" {
			r.people[id] = r.cell(role)
		}
	}
	r.card.Description = fromWiki(r.card.Description, r.people)
	for i, comment := range r.card.Comments {
		r.card.Comments[i].Body = fromWiki(comment.Body, r.people)
	}
}
