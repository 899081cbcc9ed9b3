package formats

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/wire"
)

// dropped is the kind, while a file is read, of a lane for work that will not be done. It ends as a backlog, whose
// cards are archived.
const dropped wire.Kind = "dropped"

var laneOrder = append(slices.Clone(wire.Kinds), dropped)

var (
	droppedWords  = regexp.MustCompile(`\b(cancell?ed|won['’]?t (do|fix)|wontfix|duplicate|rejected|declined|abandoned|obsolete|not planned)\b`)
	deferredWords = regexp.MustCompile(`\b(deferred|postponed)\b`)
)

// laneNames are whole names. The board's own guesses know only those that people give to English columns.
//
//nolint:misspell // most are not English
var laneNames = bySqueezed(map[wire.Kind]string{
	wire.KindReady: "pending, not complete, not completed, incomplete, unstarted, offen, zu erledigen, à faire, ouvert, por hacer, tareas por hacer, " +
		"pendiente, abierta, a fazer, para fazer, itens pendentes, tarefas pendentes, da fare, te doen, do zrobienia, к выполнению, сделать, 待办, 未着手, やること, 할 일, 해야 할 일",
	wire.KindActive: "in Arbeit, in Bearbeitung, en cours, en curso, en progreso, en proceso, em andamento, em progresso, fazendo, in corso, w toku, " +
		"в работе, 进行中, 進行中, 作業中, 진행 중",
	wire.KindReview: "in Prüfung, en revue, revue en cours, en revisión, em revisão, em análise, em teste",
	wire.KindDone: "erledigt, fertig, geschlossen, abgeschlossen, terminé, terminée, fait, fini, fermée, résolu, hecho, listo, terminado, finalizado, finalizada, " +
		"completado, completada, resuelto, resuelta, cerrado, cerrada, concluído, concluída, itens concluídos, feito, resolvido, fatto, gereed, gotowe, " +
		"готово, выполнено, 完成, 已完成, 完了, クローズ, 완료",
	dropped: "abgebrochen, annulé, annulée, cancelado, cancelada",
})

// kindOf returns "" for a name that says nothing.
func kindOf(name string) wire.Kind {
	name = width.Fold.String(name)
	switch folded, named := board.Fold(name), laneNames[squeeze(name)]; {
	case droppedWords.MatchString(folded):
		return dropped
	case deferredWords.MatchString(folded):
		return wire.KindBacklog
	case named != "":
		return named
	}
	kind := board.KindByName(name)
	// A tick says done only if no word says otherwise. Before a phrase, it is an ornament.
	if kind == "" && strings.ContainsAny(name, "✓✔✅") && len(wordsOf(name)) <= 1 {
		return wire.KindDone
	}
	return kind
}

func wordsOf(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
}

// plainLanes are names that no topic would have, unlike Testing or Ideas. A word such as "tasks" may follow.
var plainLanes = regexp.MustCompile(`^(?:to ?dos?|backlog|icebox|not started|up next|next up|ready|doing|wip|(?:work )?in ?progress|(?:in|needs|for|under|ready for) review|` +
	`blocked|on hold|(?:recently )?(?:done|completed?|finished|shipped|closed)|cancell?ed)(?: (?:column|tasks|items|list|cards))?$`)

// onlyALane reports whether a name can hardly be anything but a lane's.
func onlyALane(name string) bool {
	name = width.Fold.String(name)
	return laneNames[squeeze(name)] != "" || plainLanes.MatchString(strings.Join(wordsOf(name), " "))
}

// kindOf remembers its first answers, since a table asks again for each row.
func (b *Board) kindOf(name string) wire.Kind {
	kind, known := b.kinds[name]
	if !known {
		if kind = kindOf(name); len(b.kinds) < board.MaxColumns {
			b.kinds[name] = kind
		}
	}
	return kind
}

// kindFor lets a lane's name refine the broader kind that its tool gave it.
func kindFor(named, hint wire.Kind) wire.Kind {
	switch {
	case hint == "", named == dropped:
		return named
	case hint == wire.KindReady && named == wire.KindBacklog, hint != wire.KindDone && (named == wire.KindReview || named == wire.KindBlocked):
		return named
	}
	return hint
}
