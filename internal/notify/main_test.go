package notify_test

import (
	"net/netip"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/access/secret"
	"github.com/planboard-dev/planboard/internal/app"
	"github.com/planboard-dev/planboard/internal/integrations/webhooks"
	"github.com/planboard-dev/planboard/internal/notify/mail"
	"github.com/planboard-dev/planboard/internal/notify/mail/mailtest"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

const site = "https://board.example.com/team"

// office is a server that mails through a Mailpit of its own, which asks for a password.
type office struct {
	*apptest.World
	pit    *mailtest.Mailpit
	option apptest.Option
	// read counts the mails that each address has been looked at for.
	read map[string]int
}

func open(t *testing.T) *office {
	t.Parallel()
	dir := t.TempDir()
	passwords := filepath.Join(dir, "passwords")
	expect.Same(t, os.WriteFile(passwords, []byte("board:p@ss\n"), 0o600), nil)
	pit := apptest.Try(mailtest.Start(dir, "--smtp-auth-file", passwords, "--smtp-auth-allow-insecure")).OK(t)
	t.Cleanup(pit.Stop)
	server := apptest.Try(mail.ParseServer("smtp://board:p%40ss@"+pit.SMTP, "Board <board@example.com>")).OK(t)
	option := func(s *app.Settings) {
		s.Mail = mail.Settings{Server: server, Site: site, Key: secret.Key{Text: "a key that is only for tests"}}
		s.Forges.Key, s.WebhookAllow = s.Mail.Key, webhooks.Guard{netip.MustParsePrefix("127.0.0.1/32")}
	}
	return &office{World: apptest.Serial(t, option), pit: pit, option: option, read: map[string]int{}}
}

// hurry skips the pauses between messages and between tries.
func (o *office) hurry() {
	o.SQL(`UPDATE notice_queues SET not_before = now(), due_at = now() WHERE (person_id, channel) IN (
		SELECT person_id, channel FROM notice_queues WHERE due_at < now() + interval '5 seconds' AND greatest(due_at, not_before) > now() FOR UPDATE SKIP LOCKED)`)
	o.SQL(`UPDATE account_mails SET due_at = now() WHERE failures > 0 AND due_at BETWEEN now() AND now() + interval '20 seconds'`)
}

// settle waits until all that has happened has been sent, or passed over.
func (o *office) settle() {
	o.T.Helper()
	o.Watch.CatchUp(o.Ctx, o.Plan.ID)
	expect.Eventually(o.T, "nothing waits to be sent", func() bool {
		o.hurry()
		waiting := o.Count(`SELECT (SELECT count(*) FROM account_mails) + (SELECT count(*) FROM people p WHERE active AND NOT EXISTS (
			SELECT FROM notice_queues WHERE person_id = p.id AND channel = 'email' AND lease = '' AND due_at > now() + interval '5 seconds'))`)
		return waiting == 0
	})
}

// fresh returns the mail that someone has got since it was last asked.
func (o *office) fresh(name string) []mailtest.Mail {
	o.T.Helper()
	o.settle()
	all := apptest.Try(o.pit.To(name + "@example.com")).OK(o.T)
	from := o.read[name]
	o.read[name] = len(all)
	return all[from:]
}

// got checks that someone has got one mail since, which has those parts.
func (o *office) got(name string, parts ...string) mailtest.Mail {
	o.T.Helper()
	mails := o.fresh(name)
	if len(mails) != 1 {
		o.T.Fatalf("%s got %d mails, and not one: %s", name, len(mails), texts(mails))
	}
	expect.Contains(o.T, mails[0].Text, parts...)
	return mails[0]
}

func (o *office) gotNothing(names ...string) {
	o.T.Helper()
	for _, name := range names {
		expect.Equal(o.T, "the mail to "+name, texts(o.fresh(name)), "")
	}
}

func texts(mails []mailtest.Mail) string {
	return apptest.Join(mails, func(m mailtest.Mail) string { return m.Text })
}

// during holds all delivery while some things happen, so that they count as one moment.
func (o *office) during(things func()) {
	o.T.Helper()
	o.settle()
	o.SQL(`UPDATE notice_queues SET not_before = now() + interval '1 hour'`)
	things()
}

func (o *office) choose(person auth.Actor, fields ...string) wire.Notifications {
	o.T.Helper()
	return apptest.Try(o.Notify.Update(o.Ctx, person, apptest.Fields[wire.NotificationsPatch](o.T, fields...))).OK(o.T)
}

// codeIn returns the code of the link to a page.
func codeIn(t *testing.T, text, page string) string {
	t.Helper()
	match := regexp.MustCompile(regexp.QuoteMeta(site+page) + `\?code=([\w-]+)`).FindStringSubmatch(text)
	if match == nil {
		t.Fatalf("there is no link to %s in:\n%s", page, text)
	}
	return match[1]
}

func cardBy(w *apptest.World, by auth.Actor, title string, fields ...string) wire.Task {
	w.T.Helper()
	in := apptest.Fields[wire.NewTask](w.T, fields...)
	in.Title, in.Status = wire.Set(title), wire.Set(in.Status.Or("todo"))
	return apptest.Try(w.Tasks.Create(w.Ctx, by, w.Plan.ID, in)).OK(w.T)
}

// mine returns a person's own items, each as kind:title.
func mine(w *apptest.World, by auth.Actor) string {
	w.T.Helper()
	box := apptest.Try(w.Inbox.Find(w.Ctx, by, wire.InboxQuery{Mine: true})).OK(w.T)
	return apptest.Join(box.Items, func(item wire.InboxItem) string { return string(item.Kind) + ":" + strings.TrimSpace(item.Title) })
}

// ask has an agent block the next card with a question.
func ask(w *apptest.World, agent auth.Actor) {
	w.T.Helper()
	apptest.Try(w.Runs.Block(w.Ctx, agent, w.Claim(agent).Run.ID, wire.RunBlock{Reason: "Which port?"})).OK(w.T)
}
