package store

const reviewStatus = `state = 'review' AND NOT archived AND review -> 'agent' ->> 'status'`

// These are SQL about a row of tasks, by the status of its wire.AgentReview. The index tasks_to_review serves each.
const (
	ReviewWaiting    = reviewStatus + ` = 'waiting'`
	ReviewClaimable  = reviewStatus + ` IN ('waiting', 'late')`
	ReviewComesFirst = reviewStatus + ` IN ('waiting', 'running')`
	ReviewUnfinished = reviewStatus + ` IN ('waiting', 'late', 'running')`
)
