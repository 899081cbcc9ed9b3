// Package allocate holds the planner's pure rules: who should do each card, when the work will be done, and
// what stands in its way.
package allocate

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/calendar"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// Board is what the planner knows of a plan.
type Board struct {
	// Cards are its unfinished tasks, by number.
	Cards []Card
	// Agents may be given cards, and ties go to the first. Others are the rest of the registry.
	Agents, Others []Agent
	Units          board.Units
	Today          time.Time
	Calendar       calendar.Calendar
	EffortPerDay   float64
}

// Card is an unfinished task.
type Card struct {
	ID       string
	Number   int
	Title    string
	State    wire.State
	ParentID string
	Assignee string
	// Runner is the agent that is running it, if one is.
	Runner                        string
	Priority                      int
	Effort                        float64
	Due                           string
	Capabilities, Resources, Deps []string
	// Repo is the repository of its workspace, and Model the one that it asks for, if any.
	Repo, Model string
	// Waits counts its dependencies that are not done, archived ones too.
	Waits int
	// WaitsForClosed tells of one of those that is closed, or is "".
	WaitsForClosed string
	// Place orders cards of one priority as they will be taken. Column names the one that it is in.
	Place  int
	Column string
	// InSubtasks is the effort of its subtasks, done or not, which is a part of its own.
	InSubtasks float64
	// ForPeople means that the plan gives it to no agent unless a person assigns it.
	ForPeople bool
}

// Agent is a person or an agent from the registry.
type Agent struct {
	Name         string
	Capabilities []string
	Capacity     float64
	Slots        int
	// Load is the effort of its unfinished cards, in every plan.
	Load float64
	// Program means an agent, and not a person.
	Program bool
	// Repos are the only repositories that it works in. It is nil for one that finds any by itself.
	Repos []string
	// Models are those that a card may ask it for. A person needs none.
	Models []string
	// Unfit is why it can take no card of this plan, or nil.
	Unfit *board.Obstacle
}

func (c Card) name() wire.TaskName {
	return wire.TaskName{TaskID: c.ID, Number: c.Number, Title: c.Title}
}
func (c Card) ref() string { return board.Ref(c.Number) }

// Holder is who has the card, or "".
func (c Card) Holder() string { return cmp.Or(c.Assignee, c.Runner) }

// open reports whether the card's work has yet to be given to someone.
func (c Card) open() bool { return c.Holder() == "" && c.State != wire.StateReview }

// slack absorbs the error in sums of fractions, so that 0.1 and 0.2 fit in 0.3.
const slack = 1e-9

func exceeds(a, b float64) bool { return a > b+slack*max(1, b) }

func (a Agent) free() float64 { return a.Capacity - a.Load }

// fits reports whether the agent has room for more effort. One with no capacity is away, and takes nothing.
func (a Agent) fits(effort float64) bool {
	return a.Capacity > 0 && !exceeds(a.Load+effort, a.Capacity)
}

// graph is a Board with its links as indexes into Cards and Agents.
type graph struct {
	Board
	needs [][]int // by card, its unfinished dependencies
	able  [][]int // by card, the agents that have its capabilities, and may be given it
	// work is what may yet be spent on making room for cards, and polish on evening them out. They count moves,
	// not time, so that a preview and its apply agree.
	work, polish int
	// workday gives the date of a working day, counted from today.
	workday func(n int) time.Time
}

const packingWork = 5_000_000

func (b Board) graph() *graph {
	g := &graph{Board: b, needs: make([][]int, len(b.Cards)), able: make([][]int, len(b.Cards)), work: packingWork, polish: packingWork}
	g.Cards, g.Agents, g.Others = slices.Clone(b.Cards), slices.Clone(b.Agents), slices.Clone(b.Others)
	g.workday = b.Calendar.Counter(b.Today)
	g.requireReposAndModels()
	index := g.indexByID()
	skills := make([]board.Skills, len(g.Agents))
	for a, agent := range g.Agents {
		skills[a] = board.SkillsOf(agent.Capabilities)
	}
	known := map[string][]int{}
	for i, card := range g.Cards {
		for _, id := range card.Deps {
			if dep, unfinished := index[id]; unfinished {
				g.needs[i] = append(g.needs[i], dep)
			}
		}
		key := strconv.FormatBool(card.ForPeople) + strings.Join(card.Capabilities, "\n")
		if _, ok := known[key]; !ok {
			needed := board.SkillsOf(card.Capabilities)
			known[key] = nil
			for a, agent := range g.Agents {
				if skills[a].Cover(needed) && (!agent.Program || !card.ForPeople) {
					known[key] = append(known[key], a)
				}
			}
		}
		g.able[i] = known[key]
	}
	return g
}

func (g *graph) indexByID() map[string]int {
	index := make(map[string]int, len(g.Cards))
	for i, card := range g.Cards {
		index[card.ID] = i
	}
	return index
}

// agent returns the registered agent with a name, or nil.
func (g *graph) agent(name string) *Agent {
	for _, list := range [][]Agent{g.Agents, g.Others} {
		for a := range list {
			if list[a].Name == name {
				return &list[a]
			}
		}
	}
	return nil
}

// assign changes a card's assignee, and the loads with it.
func (g *graph) assign(i int, name string) {
	card := &g.Cards[i]
	if was := g.agent(card.Holder()); was != nil {
		was.Load -= card.Effort
	}
	card.Assignee = name
	if now := g.agent(card.Holder()); now != nil {
		now.Load += card.Effort
	}
}

// byPriority returns the cards that match, by priority and then by number.
func (g *graph) byPriority(match func(Card) bool) (cards []int) {
	for i, card := range g.Cards {
		if match(card) {
			cards = append(cards, i)
		}
	}
	slices.SortStableFunc(cards, func(i, j int) int { return cmp.Compare(g.Cards[j].Priority, g.Cards[i].Priority) })
	return cards
}

// withNeeds returns the cards, each after whatever it needs however indirectly, going only through cards that match.
func (g *graph) withNeeds(cards []int, match func(i int) bool) (all []int) {
	seen := map[int]bool{}
	var visit func(i int)
	visit = func(i int) {
		if seen[i] {
			return
		}
		seen[i] = true
		for _, need := range g.needs[i] {
			if match(need) {
				visit(need)
			}
		}
		all = append(all, i)
	}
	for _, i := range cards {
		visit(i)
	}
	return all
}

// amount writes an effort for a person.
func amount(effort float64) string {
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(effort, 'f', 6, 64), "0"), ".")
}

// listed joins the first few of some words.
func listed(words []string) string { return say.List(words, 8) }

func (g *graph) refs(cards []int) string {
	refs := make([]string, len(cards))
	for n, i := range cards {
		refs[n] = g.Cards[i].ref()
	}
	return listed(refs)
}
