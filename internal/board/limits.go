package board

// The limits on what a board holds. docs/reference/limits.md lists them.
const (
	MaxTitleChars      = 1000
	MaxTextBytes       = 256 << 10
	MaxPlanTextBytes   = 64 << 10
	MaxMetadataBytes   = 64 << 10
	MaxMetadataDepth   = 32
	MaxDeps            = 1000
	MaxSubtaskDepth    = 32
	MaxColumns         = 100
	MaxMilestones      = 1000
	MaxPullChecks      = 50
	MaxBatch           = 1000
	MaxBatchDeps       = 50_000
	MaxMagnitude       = 1_000_000_000 // of a priority, an effort or a WIP limit
	maxWaitsNamed      = 10
	maxCycleStepsShown = 50
)
