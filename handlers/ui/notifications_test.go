package ui_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/planboard-dev/planboard/internal/notify/mail/mailtest"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/web"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func TestAPersonFollowsTheLinksInTheirMail(t *testing.T) {
	t.Parallel()
	pit := apptest.Try(mailtest.Start(t.TempDir())).OK(t)
	t.Cleanup(pit.Stop)
	s := webtest.Start(t, func(s *web.Settings) { s.SMTPURL, s.MailFrom = "smtp://"+pit.SMTP, "board@example.com" })
	v, stranger := setUp(t, s), newVisitor(t, s, "")
	mailedLink := func(page string) (path string) {
		link := regexp.MustCompile(regexp.QuoteMeta(s.URL+page) + `\S+`)
		expect.Eventually(t, "a link to "+page+" is mailed", func() bool {
			path = link.FindString(apptest.Join(apptest.Try(pit.To(email)).OK(t), func(m mailtest.Mail) string { return m.Text }))
			return path != ""
		})
		return strings.TrimPrefix(path, s.URL)
	}

	task := s.Admin.Task(s.Admin.Plan("Shop").ID, "Cart", "todo")
	card := "/tasks/" + task.ID
	v.get(card).submit(card+"/watch").is(http.StatusOK, "Stop watching")
	webtest.OK[wire.Comment](s.Admin.Do("POST "+card+"/comments", wire.NewComment{Body: "Any news?"}))

	unsubscribe := mailedLink("/unsubscribe")
	stranger.get(unsubscribe).is(http.StatusOK, "Stop all notifications by mail to "+email)
	ticked := func() bool { return strings.Contains(v.get("/profile").source, `name="email" value="comment" checked`) }
	expect.Equal(t, "whether comments are mailed after a GET", ticked(), true)
	stranger.post(unsubscribe, "List-Unsubscribe", "One-Click").is(http.StatusOK, "Unsubscribed")
	expect.Equal(t, "and after one click", ticked(), false)
	v.post("/profile/notifications", "channel", "email", "email", "comment", "time_zone", "Mars").is(http.StatusUnprocessableEntity, "Europe/Berlin")
	v.post("/profile/notifications", "channel", "email", "email", "comment").is(http.StatusOK, "Saved")
	expect.Equal(t, "and once they are ticked", ticked(), true)

	v.get("/inbox").is(http.StatusOK, "Any news?").submit("/inbox", "action", "reply", "text", "Soon").is(http.StatusOK, "Nothing needs you")
	v.get(card).is(http.StatusOK, "Soon").submit(card+"/unwatch").is(http.StatusOK, "Nobody is told")

	for _, address := range []string{"nobody@example.com", email} {
		stranger.get("/forgot-password").submit("/forgot-password", "email", address).is(http.StatusOK, "If that address has an account")
	}
	stranger.get(mailedLink("/password")).submit("/password", "password", "another long password").is(http.StatusOK, "Shop")
}
