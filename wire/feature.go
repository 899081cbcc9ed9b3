package wire

// Feature is the cards of a document, or those under a parent card, for review in one sitting.
type Feature struct {
	PlanID     string        `json:"plan_id"`
	Doc        string        `json:"doc" doc:"The document's name. Empty for the feature of a parent card."`
	ParentID   string        `json:"parent_id" doc:"The parent card, or the card that the document breaks down, if any."`
	Title      string        `json:"title"`
	Total      int           `json:"total" doc:"How many cards it has, on all pages."`
	Cards      []FeatureCard `json:"cards" doc:"In reading order: each after those that it depends on, and else as the plan has them."`
	Next       string        `json:"next" doc:"The cursor of the next page of cards, or empty."`
	Cost       FeatureCost   `json:"cost" doc:"Of all its cards."`
	Wholes     []Whole       `json:"wholes" doc:"One for each repository that its cards are in."`
	OutsideGit []int         `json:"outside_git" doc:"The numbers of the cards that are in no repository, and so in no whole."`
}

// FeatureCard is one line of a feature's plan, with what has come of it.
type FeatureCard struct {
	Line        FeatureLine  `json:"line"`
	Task        Task         `json:"task" doc:"Without its description and metadata. Its stack says what it stands on."`
	Commit      string       `json:"commit" doc:"The one that an approval would accept, or empty."`
	Summary     string       `json:"summary" doc:"Of the attempt that made it, cut at 4,000 characters."`
	Check       *CheckResult `json:"check" doc:"null unless a runner has run the card's check on this work. It has the last 4 kB of the output."`
	OpenThreads int          `json:"open_threads"`
	Findings    int          `json:"findings" doc:"How many of those are a review agent's."`
	Blocking    int          `json:"blocking" doc:"How many of the findings are blocking."`
	Cost        FeatureCost  `json:"cost"`
	Changes     DiffSize     `json:"changes"`
	Above       []int        `json:"above" doc:"The numbers of the feature's cards that stand on it, at any height. They are updated if it changes."`
	Approvable  bool         `json:"approvable" doc:"The caller could approve it now."`
	WhyNot      string       `json:"why_not,omitempty" doc:"Unless it is approvable, or approved already."`
}

// FeatureLine is what was asked for: the document's line as it was last applied, or else the card's own text.
type FeatureLine struct {
	Title       string `json:"title"`
	Description string `json:"description" doc:"Markdown, cut at 4,000 characters."`
}

// FeatureCost is what some cards' runs have cost.
type FeatureCost struct {
	USD        *float64 `json:"usd" doc:"null if no run's cost is known."`
	Runs       int      `json:"runs" doc:"Those that called a model."`
	Unpriced   int      `json:"unpriced" doc:"Runs whose cost is unknown, and is not in usd."`
	Incomplete bool     `json:"incomplete,omitempty" doc:"A run may have cost more than it reported."`
	Estimated  int      `json:"estimated,omitempty" doc:"Runs whose cost is an estimate."`
}

// DiffSize is how much a diff changes.
type DiffSize struct {
	Files   int `json:"files"`
	Added   int `json:"added"`
	Removed int `json:"removed"`
}

// FeatureApproval approves some cards of a feature, all or none.
type FeatureApproval struct {
	Cards []SeenCard `json:"cards" doc:"One that is approved already, with the same change, is passed over."`
}

// SeenCard is a card as its reviewer saw it.
type SeenCard struct {
	TaskID  string `json:"task_id"`
	Commit  string `json:"commit" doc:"7 or more of its hex digits, or none. If the work is now another, the answer is 409 work_changed."`
	Version int64  `json:"version,omitempty" doc:"For a card that has no commit: the version that was seen."`
}

// Seen returns what approves the card as it is here.
func (c FeatureCard) Seen() SeenCard {
	if c.Commit == "" {
		return SeenCard{TaskID: c.Task.ID, Commit: NoCommit, Version: c.Task.Version}
	}
	return SeenCard{TaskID: c.Task.ID, Commit: c.Commit}
}
