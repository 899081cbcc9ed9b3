package wire

import "time"

// OutlookQuery says which of a plan's tasks an outlook is for: those that match all of it.
type OutlookQuery struct {
	Milestone string `query:"milestone" doc:"A milestone's id or name, or - for the tasks that have none."`
	Label     string `query:"label"`
	Doc       string `query:"doc" doc:"A document's name."`
	ParentID  string `query:"parent_id" doc:"The subtasks of this task."`
	Due       string `query:"due" doc:"The date whose chance to give. By default the milestone's, or else the last that one of the tasks has."`
	Seed      int    `query:"seed" doc:"The same seed gives the same answer, until the plan changes or the hour ends."`
}

// Outlook says when some tasks will be done and what they will cost, from what happened to the plan's finished tasks.
type Outlook struct {
	Cards      int        `json:"cards" doc:"The unfinished tasks that it covers, which are not those in left_out."`
	Finish     Finish     `json:"finish"`
	CostUSD    CostRange  `json:"cost_usd" doc:"What is still to be spent on those tasks."`
	Samples    int        `json:"samples" doc:"How many finished tasks it rests on. With under 30 it gives no date."`
	Bottleneck string     `json:"bottleneck" doc:"What holds it back most, as a sentence. Empty if there is no date."`
	LeftOut    []LeftOut  `json:"left_out" doc:"The tasks that cannot finish until someone acts."`
	Due        *DueChance `json:"due"`
	Spread     []Chance   `json:"spread" doc:"Up to 60 dates, from the soonest finish to the 99th percentile."`
	Causes     []Cause    `json:"causes" doc:"Where the time of the last task and of what it waits for goes, largest first."`
	Gains      []Gain     `json:"gains" doc:"The waiting reviews and questions that would bring the finish forward if settled now, largest first."`
	Notes      []string   `json:"notes" doc:"Why there is no date, or what had to be assumed."`
	Since      *string    `json:"since" format:"date" doc:"When the first of the samples was finished."`
	AsOf       time.Time  `json:"as_of" doc:"The plan's last event, or the start of this hour if that is later."`
	Trials     int        `json:"trials"`
	Seed       int        `json:"seed"`

	CostEstimated bool `json:"cost_estimated" doc:"Some of the runs that cost_usd rests on were estimated by a price."`
}

// Finish holds the dates by which half, 85% and 95% of the trials were done, in the plan's time zone.
type Finish struct {
	P50 *string `json:"p50" format:"date"`
	P85 *string `json:"p85" format:"date"`
	P95 *string `json:"p95" format:"date"`
}

// CostRange holds what half and 85% of the trials cost at most. Both are null if no run had a cost, or there is no 95% date.
type CostRange struct {
	P50 *float64 `json:"p50"`
	P85 *float64 `json:"p85"`
}

// DueChance is the chance of meeting a due date.
type DueChance struct {
	Date   string   `json:"date" format:"date"`
	Chance *float64 `json:"chance" doc:"From 0 to 1; null if there is no date to compare it with."`
}

// Chance is the share of trials that were done by the end of a date.
type Chance struct {
	Date   string  `json:"date" format:"date"`
	Chance float64 `json:"chance" doc:"From 0 to 1."`
}

// CauseKind is something that takes time.
type CauseKind string

// The kinds of cause.
const (
	CauseWork    CauseKind = "work"
	CausePeople  CauseKind = "people"
	CauseSlots   CauseKind = "slots"
	CauseCaps    CauseKind = "caps"
	CauseReviews CauseKind = "reviews"
	CauseAnswers CauseKind = "answers"
	CauseOther   CauseKind = "other"
)

// Cause is a share of the time until the finish.
type Cause struct {
	Kind  CauseKind `json:"kind" enum:"work,people,slots,caps,reviews,answers,other"`
	Name  string    `json:"name" doc:"The kind, in words."`
	Share float64   `json:"share" doc:"From 0 to 1."`
}

// Gain is how much sooner the finish would be, on average, if a task's review or question were settled now.
type Gain struct {
	TaskName
	Kind    InboxKind `json:"kind" enum:"review,question"`
	Seconds int64     `json:"seconds"`
}

// OutlookRecord says how a plan's outlook would have done at past dates.
type OutlookRecord struct {
	Items []PastOutlook `json:"items" doc:"Up to 12, oldest first."`
	P50   Held          `json:"p50"`
	P85   Held          `json:"p85"`
	P95   Held          `json:"p95"`
}

// PastOutlook is the outlook for the tasks that were open, and out of the backlog, at a past date.
type PastOutlook struct {
	Date     string     `json:"date" format:"date"`
	Cards    int        `json:"cards"`
	Finish   Finish     `json:"finish"`
	Finished *string    `json:"finished" format:"date" doc:"When the last of them was done; null if one is still open."`
	Result   PastResult `json:"result" enum:"held,missed,open" doc:"Of its 85% date, which is open until it has passed."`
}

// PastResult says whether a forecast date was met.
type PastResult string

// The results.
const (
	PastHeld   PastResult = "held"
	PastMissed PastResult = "missed"
	PastOpen   PastResult = "open"
)

// Held counts the past dates of one percentile that are settled, and those of them that were met.
type Held struct {
	Held int `json:"held"`
	Of   int `json:"of"`
}
