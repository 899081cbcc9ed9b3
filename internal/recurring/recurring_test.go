package recurring_test

import (
	"strings"
	"testing"
	"time"

	"github.com/planboard-dev/planboard/db/dbtest"
	"github.com/planboard-dev/planboard/internal/recurring/when"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/testkit/apptest"
	"github.com/planboard-dev/planboard/internal/testkit/expect"
	"github.com/planboard-dev/planboard/wire"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func TestSchedulesAreRead(t *testing.T) {
	for text, want := range map[string]string{
		"Every Monday at 9, update the dependencies": "0 9 * * 1|update the dependencies",
		"every mon, wed and Fridays at 5:30pm, a, b": "30 17 * * 1,3,5|a, b",
		"every Monday, at 10":                        "0 10 * * 1|",
		"daily at 12am":                              "0 0 * * *|",
		"every weekday at noon":                      "0 12 * * 1-5|",
		"on the 15th of each month":                  "0 9 15 * *|",
		"every 6 hours":                              "0 */6 * * *|",
		" 0  9 * * 5-7":                              "0 9 * * 5-7|",
		"@weekly":                                    "@weekly|",
	} {
		s, rest, err := when.Read(text)
		expect.Equal(t, text, s.Cron+"|"+rest+apptest.Code(err), want+apptest.Code(nil))
	}
	for text := range strings.SplitSeq("|every other week|every 7 hours|every day at 25|every day at 13pm|every month on the 32nd|0 9 30 2 *|61 * * * *|* * * *|@every 1s|TZ=UTC", "|") {
		_, _, err := when.Read(text)
		expect.Equal(t, text, apptest.Code(err), "invalid_value")
	}
}

func TestEachDayHasOneOccasionWhenTheClocksChange(t *testing.T) {
	for _, c := range []struct{ zone, cron, from, want string }{
		{"America/New_York", "30 2 * * *", "2027-03-13", "13 02:30, 14 03:30, 15 02:30"},
		{"Europe/Berlin", "30 2 * * *", "2027-03-27", "27 02:30, 28 03:30, 29 02:30"},
		{"America/New_York", "30 1 * * *", "2027-11-06", "6 01:30, 7 01:30, 8 01:30"},
		{"Europe/Berlin", "30 2 * * *", "2027-10-30", "30 02:30, 31 02:30, 1 02:30"},
	} {
		zone, _ := time.LoadLocation(c.zone)
		at, _ := time.ParseInLocation(time.DateOnly, c.from, zone)
		s, _, _ := when.Read(c.cron)
		var got []string
		for range 3 {
			at = s.Next(at, zone)
			got = append(got, at.In(zone).Format("2 15:04"))
		}
		expect.Equal(t, c.zone+" from "+c.from, strings.Join(got, ", "), c.want)
	}
}

func TestAnOccasionMakesOneCard(t *testing.T) {
	w := apptest.New(t)
	other, ana := w.Beside(), w.Person("ana", wire.RoleMember)
	in := wire.NewRecurring{Cron: "every year, sweep", Task: apptest.Fields[wire.TaskFields](t, `"status": "todo", "check": "make"`)}
	apptest.Try(w.Recurring.Create(w.Ctx, w.Agent("coder"), w.Plan.ID, in)).Refused(t, "forbidden")
	expect.Equal(t, "with no title", apptest.Try(w.Recurring.Create(w.Ctx, ana, w.Plan.ID, wire.NewRecurring{Cron: "daily"})).Refused(t, "required").Field, "task.title")
	made := apptest.Try(w.Recurring.Create(w.Ctx, ana, w.Plan.ID, in)).OK(t)
	expect.Equal(t, "the dates", made.Upcoming[2], made.NextAt.AddDate(2, 0, 0))

	afterTwentyYearsDown := func() string {
		w.SQL(`UPDATE recurring SET next_at = now() - interval '20 years'`)
		for w.Count(`SELECT count(*) FROM recurring WHERE next_at < now()`) > 0 {
			apptest.AtOnce(4, func(i int) error { return []*apptest.World{w, other}[i%2].Recurring.MakeDue(w.Ctx, w.Plan.ID) })
		}
		return apptest.Titles(w.Cards()) + "|" + apptest.Try(w.Recurring.List(w.Ctx, ana, w.Plan.ID)).OK(t).Items[0].Skipped
	}
	expect.Equal(t, "on two servers", afterTwentyYearsDown(), "sweep|")
	expect.Equal(t, "while that is open", afterTwentyYearsDown(), "sweep|#1 was still open")
	card := w.Cards()[0]
	expect.Equal(t, "the card", card.Status+" "+card.Check+" "+card.Reviewer, "todo make ana")

	apptest.Try(w.Tasks.Move(w.Ctx, w.Admin, tasks.Ref{ID: card.ID}, wire.Move{Status: "done"})).OK(t)
	w.SQL(`UPDATE people SET role = 'viewer' WHERE id = $1`, ana.ID)
	expect.Contains(t, afterTwentyYearsDown(), "sweep|ana, who set it up, may no longer write")
	apptest.Try(w.Recurring.Update(w.Ctx, w.Admin, w.Plan.ID, made.ID, wire.RecurringPatch{})).OK(t)
	expect.Equal(t, "once it is taken over", afterTwentyYearsDown(), "sweep sweep|")
}
