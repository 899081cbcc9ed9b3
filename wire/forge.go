package wire

import "time"

// ForgeKind is the program that a forge runs.
type ForgeKind string

// The kinds of forge. Forgejo is of the kind gitea.
const (
	GitHub ForgeKind = "github"
	GitLab ForgeKind = "gitlab"
	Gitea  ForgeKind = "gitea"
)

// ForgeKinds lists every kind of forge.
var ForgeKinds = []ForgeKind{GitHub, GitLab, Gitea}

// Forge is a site that holds repositories, and to which the server has a token.
type Forge struct {
	Name       string    `json:"name"`
	Kind       ForgeKind `json:"kind"`
	URL        string    `json:"url"`
	Account    string    `json:"account" doc:"Whose token it is, if the forge says."`
	NeedsToken bool      `json:"needs_token" doc:"This server's secret key does not open the token. Set the token again."`
	HasWebhook bool      `json:"has_webhook" doc:"It has a webhook_secret."`
	Trouble    string    `json:"trouble" doc:"Why the server cannot work with one of its repositories now, or empty."`
	UpdatedAt  time.Time `json:"updated_at"`
}

// ForgeFields set a forge up. Neither secret is ever sent back.
type ForgeFields struct {
	Kind          ForgeKind        `json:"kind"`
	URL           string           `json:"url" doc:"The site's address, such as https://github.com."`
	Token         string           `json:"token,omitempty" doc:"Leave it out to keep the one that the forge has, if kind and url stay."`
	WebhookSecret Optional[string] `json:"webhook_secret,omitzero" doc:"Lets the forge's webhooks, sent to /forges/NAME/webhook, start a poll early. null removes it."`
}

// MergeMethod is how a forge merges a pull request.
type MergeMethod string

// The ways to merge.
const (
	MergeBySquash MergeMethod = "squash"
	MergeByCommit MergeMethod = "merge"
	MergeByRebase MergeMethod = "rebase"
)

// MergeMethods lists every way to merge.
var MergeMethods = []MergeMethod{MergeBySquash, MergeByCommit, MergeByRebase}

// Repo is one of a plan's repositories that is joined to a forge.
type Repo struct {
	PlanID       string      `json:"plan_id"`
	Name         string      `json:"name" doc:"As in the workspace repo:NAME."`
	Forge        string      `json:"forge"`
	Path         string      `json:"path"`
	URL          string      `json:"url" doc:"Its page on the forge."`
	Merge        MergeMethod `json:"merge"`
	IssueLabel   string      `json:"issue_label"`
	PolledAt     *time.Time  `json:"polled_at" doc:"When the forge was last asked."`
	Trouble      string      `json:"trouble" doc:"Why the server cannot work with it now, or empty."`
	TroubleSince *time.Time  `json:"trouble_since"`
}

// RepoFields join a repository to a forge.
type RepoFields struct {
	Forge      string       `json:"forge" doc:"A forge's name."`
	Path       string       `json:"path" doc:"Such as owner/name."`
	Merge      MergeMethod  `json:"merge,omitempty" doc:"squash by default."`
	IssueLabel string       `json:"issue_label,omitempty" doc:"Issues with this label become cards. Empty is none."`
	SetForge   *ForgeFields `json:"set_forge,omitempty" doc:"Sets that forge up too, as PUT /forges/{name} does. Both are stored, or neither."`
}
