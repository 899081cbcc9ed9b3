// Package app wires the operations to one database, and runs their background work.
package app

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/planboard-dev/planboard/db"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/access/people"
	"github.com/planboard-dev/planboard/internal/access/shares"
	"github.com/planboard-dev/planboard/internal/access/sso"
	"github.com/planboard-dev/planboard/internal/access/tokens"
	"github.com/planboard-dev/planboard/internal/agents"
	"github.com/planboard-dev/planboard/internal/charts"
	"github.com/planboard-dev/planboard/internal/costs"
	"github.com/planboard-dev/planboard/internal/documents"
	"github.com/planboard-dev/planboard/internal/documents/decompose"
	"github.com/planboard-dev/planboard/internal/fault/panics"
	"github.com/planboard-dev/planboard/internal/feed"
	"github.com/planboard-dev/planboard/internal/intake"
	"github.com/planboard-dev/planboard/internal/integrations/repos"
	"github.com/planboard-dev/planboard/internal/integrations/webhooks"
	"github.com/planboard-dev/planboard/internal/journal"
	"github.com/planboard-dev/planboard/internal/milestones"
	"github.com/planboard-dev/planboard/internal/notify"
	"github.com/planboard-dev/planboard/internal/notify/mail"
	"github.com/planboard-dev/planboard/internal/notify/push"
	"github.com/planboard-dev/planboard/internal/notify/watch"
	"github.com/planboard-dev/planboard/internal/planner/team"
	"github.com/planboard-dev/planboard/internal/plans"
	"github.com/planboard-dev/planboard/internal/portability/exports"
	"github.com/planboard-dev/planboard/internal/portability/imports"
	"github.com/planboard-dev/planboard/internal/portability/purge"
	"github.com/planboard-dev/planboard/internal/queries"
	"github.com/planboard-dev/planboard/internal/queries/inbox"
	"github.com/planboard-dev/planboard/internal/queries/search"
	"github.com/planboard-dev/planboard/internal/queries/visits"
	"github.com/planboard-dev/planboard/internal/recurring"
	"github.com/planboard-dev/planboard/internal/review"
	"github.com/planboard-dev/planboard/internal/runs"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/tasks/store"
)

// Settings are what an App needs to start.
type Settings struct {
	DatabaseURL string
	// DiskIsFull, if not nil, looks at the disk of a database on this machine.
	DiskIsFull func() bool
	// KeepLogs is how long the output of a run is kept after it ends, or 0 for ever.
	KeepLogs time.Duration
	// AdminToken, if not empty, has admin rights.
	AdminToken   string
	Decompose    decompose.Settings
	WebhookAllow webhooks.Guard
	Forges       repos.Settings
	OIDC         sso.Settings
	Mail         mail.Settings
	Log          *slog.Logger
	// BaseURL is the server's public address, if it has been told one.
	BaseURL string
}

// App is every operation that a door can call.
type App struct {
	Auth       *auth.Service
	Tokens     *tokens.Service
	People     *people.Service
	SSO        *sso.Provider // nil unless a provider is set
	Plans      *plans.Service
	Milestones *milestones.Service
	Tasks      *tasks.Service
	Queries    *queries.Service
	Runs       *runs.Service
	Review     *review.Service
	Agents     *agents.Service
	Docs       *documents.Service
	Decompose  *decompose.Service
	Charts     *charts.Service
	Costs      *costs.Service
	Shares     *shares.Service
	Team       *team.Service
	Webhooks   *webhooks.Service
	Repos      *repos.Service
	Intakes    *intake.Service
	Recurring  *recurring.Service
	Push       *push.Service
	Search     *search.Service
	Inbox      *inbox.Service
	Watch      *watch.Service
	Notify     *notify.Service
	Mail       *mail.Service
	Visits     *visits.Service
	Imports    *imports.Service
	Exports    *exports.Service
	Purge      *purge.Service
	Feed       *feed.Feed
	Health     *db.Health
	Log        *slog.Logger

	db       *db.DB
	keepLogs time.Duration
	journal  *journal.Journal
	stop     context.CancelFunc
	running  sync.WaitGroup
}

// Open migrates the database, and starts the background work. Close the App when done.
func Open(ctx context.Context, settings Settings) (*App, error) {
	if err := db.Migrate(ctx, settings.DatabaseURL); err != nil {
		return nil, err
	}
	database, err := db.Open(ctx, settings.DatabaseURL)
	if err != nil {
		return nil, err
	}
	if database.Pooled() {
		settings.Log.Info("the database is behind a transaction pooler: polling instead of listening, and preparing nothing")
	}
	a := &App{Auth: auth.New(database, settings.AdminToken), Feed: feed.New(database, settings.Log), Log: settings.Log, db: database, keepLogs: settings.KeepLogs}
	a.Health = db.NewHealth(database, settings.DiskIsFull)
	a.journal = journal.New(database, a.Feed.Committed)
	a.Tokens = tokens.New(database, a.journal, a.Auth)
	a.Mail = mail.New(database, a.Auth, settings.Mail, settings.Log)
	a.People, a.SSO = people.New(database, a.journal, a.Auth, a.Mail), sso.New(settings.OIDC)
	a.Plans = plans.New(database, a.journal, a.Auth)
	a.Milestones = milestones.New(database, a.journal)
	a.Charts = charts.New(database, a.Plans, settings.Log)
	a.Shares = shares.New(database, a.journal, a.Auth, a.Charts)
	a.Tasks, a.Queries = tasks.New(database, a.journal), queries.New(database)
	a.Costs = costs.New(database, a.Tasks)
	a.Docs = documents.New(database, a.journal, a.Feed, a.Queries)
	a.Team = team.New(database, a.journal, a.Feed, a.Docs, a.Charts)
	a.Imports, a.Exports, a.Purge = imports.New(database, a.journal, a.Auth), exports.New(database), purge.New(a.journal, a.Auth, a.Queries)
	a.Agents = agents.New(database)
	a.Decompose = decompose.New(settings.Decompose, a.journal, a.Queries, a.Agents, a.Docs)
	a.Runs = runs.New(database, a.journal, a.Feed, a.Queries, a.Agents)
	a.Review = review.New(database, a.journal)
	a.Watch = watch.New(database, a.Queries)
	a.Search, a.Inbox, a.Visits = search.New(database), inbox.New(database, a.Runs, a.Team, a.Watch), visits.New(database)
	a.Webhooks = webhooks.New(database, a.journal, a.Runs, settings.WebhookAllow, settings.Log)
	a.Push = push.New(database, settings.Forges.Key, settings.WebhookAllow, settings.BaseURL)
	a.Notify = notify.New(database, a.Auth, a.Inbox, settings.Log, a.channels()...)
	a.Intakes, a.Recurring = intake.New(database, a.journal), recurring.New(database, a.journal)
	a.Repos = repos.New(database, a.journal, settings.Forges, settings.Log)
	if err := errors.Join(a.tellNamesakesApart(ctx), store.CountOldChecklists(ctx, database)); err != nil {
		return nil, errors.Join(err, database.Close())
	}

	ctx, a.stop = context.WithCancel(context.WithoutCancel(ctx))
	for _, work := range []func(context.Context){a.Feed.Run, a.Auth.Run, a.Webhooks.Run, a.Repos.Run, a.Charts.Run, a.Notify.Run} {
		a.running.Go(func() { panics.Restart(ctx, a.Log, work) })
	}
	for _, j := range a.jobs() {
		a.running.Go(func() { a.repeat(ctx, j) })
	}
	return a, nil
}

// channels are the ways in which this server can reach people.
func (a *App) channels() (channels []notify.Channel) {
	if a.Mail.Enabled() {
		channels = append(channels, a.Mail)
	}
	return append(channels, a.Push.Channel())
}

// Pool says how busy the connections to the database are.
func (a *App) Pool() sql.DBStats { return a.db.Stats() }

// Close stops the background work, and closes the database.
func (a *App) Close() error {
	a.stop()
	a.running.Wait()
	return a.db.Close()
}
