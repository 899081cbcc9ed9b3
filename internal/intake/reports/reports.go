// Package reports reads what is posted to an intake. It tells the sender from the shape of the JSON.
package reports

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/input"
	"github.com/planboard-dev/planboard/internal/text/say"
)

const (
	// MaxBytes bounds a post. One of Sentry's has a whole stack trace.
	MaxBytes            = 1 << 20
	maxDescriptionBytes = 64 << 10
	maxAlerts           = 500
	maxIgnored          = 20
	// What a monitor writes is cut to these, since it cannot be asked to shorten it.
	maxAlertTitleChars, maxAlertTextChars = 200, 8000
)

// Report is one thing that someone or something has to tell.
type Report struct {
	Title, Description, URL string
	// Key is the same in each repeat of it, or empty.
	Key string
	// Resolved means that it is over. That makes no card.
	Resolved bool
	// Once means that a repeat is the same sending, and counts for nothing.
	Once bool
}

// SentOnce marks a report as one sending of a form. Its text is part of the key, since going back to a form keeps the nonce.
func (r *Report) SentOnce(nonce string) {
	r.Key, r.Once = "form "+hashOf(fmt.Sprintf("%q %q %q", nonce, r.Title, r.Description)), true
}

// Clean accepts a report that a person or their script wrote, and trims its key.
func (r *Report) Clean() error {
	var badKey error
	r.Key, badKey = input.CleanOptionalName("key", r.Key)
	return cmp.Or(input.CheckFilled("title", r.Title), input.CheckChars("title", r.Title, board.MaxTitleChars),
		input.CheckText("description", r.Description, maxDescriptionBytes), badKey, board.CheckLink("url", r.URL))
}

// Read returns the reports in some JSON, and the fields of plain JSON that it left out.
func Read(body string) (reports []Report, ignored []string, err error) {
	post := gjson.Parse(body)
	if !post.IsObject() || !json.Valid([]byte(body)) { // gjson's own check recurses, with no limit of depth
		return nil, nil, fault.Invalid("body", "invalid_json", `is not a JSON object; send one such as {"title": "…", "description": "…", "key": "…"}`)
	}
	switch {
	case post.Get("alerts").IsArray():
		reports, err = readAlerts(post.Get("alerts"))
	case post.Get("action").Exists() && post.Get("data").IsObject() && !post.Get("title").Exists():
		reports = readSentry(post)
	case post.Get("project_name").Exists() && post.Get("event").IsObject():
		reports = []Report{sentryReport(post.Get("id"), post.Get("event"), post.Get("url").Str)}
	default:
		return readPlain(post)
	}
	for i := range reports {
		reports[i].fit()
	}
	return reports, nil, err
}

func readPlain(post gjson.Result) (_ []Report, ignored []string, _ error) {
	var r Report
	fields := map[string]*string{"title": &r.Title, "description": &r.Description, "key": &r.Key, "url": &r.URL}
	for name, value := range post.ForEach {
		switch field := fields[name.Str]; {
		case field == nil && len(ignored) < maxIgnored:
			ignored = append(ignored, say.Cut(name.Str, input.MaxNameChars))
		case field != nil && value.IsObject(), field != nil && value.IsArray():
			return nil, nil, fault.Invalid(name.Str, "invalid_value", "must be a text")
		case field != nil:
			*field = value.String()
		}
	}
	err := r.Clean()
	return []Report{r}, ignored, err
}

// readAlerts reads Alertmanager's webhook, and Grafana's, which has its shape.
func readAlerts(alerts gjson.Result) (reports []Report, _ error) {
	if count := alerts.Get("#").Int(); count > maxAlerts {
		return nil, fault.Invalid("alerts", "too_many", "has %d entries; set the receiver's max_alerts to %d", count, maxAlerts)
	}
	for _, alert := range alerts.Array() {
		name, summary, labels := alert.Get("labels.alertname").Str, alert.Get("annotations.summary").Str, linesOf(alert.Get("labels"))
		parts := []string{alert.Get("annotations.description").Str, say.Fence("text", labels+linesOf(alert.Get("annotations"), "summary", "description"))}
		reports = append(reports, Report{
			Title:       strings.Join(slices.DeleteFunc([]string{name, summary}, func(s string) bool { return s == "" }), ": "),
			Description: strings.TrimSpace(strings.Join(parts, "\n\n")),
			URL:         cmp.Or(alert.Get("panelURL").Str, alert.Get("generatorURL").Str),
			Key:         cmp.Or(alert.Get("fingerprint").Str, hashOf(labels)),
			Resolved:    alert.Get("status").Str == "resolved",
		})
	}
	return reports, nil
}

// linesOf writes an object's members in order, but for some.
func linesOf(object gjson.Result, but ...string) string {
	var lines []string
	for name, value := range object.ForEach {
		if !slices.Contains(but, name.Str) {
			lines = append(lines, name.Str+": "+value.String()+"\n")
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

// readSentry reads the webhooks of an integration. Those that tell of no trouble, such as an assignment, give no report.
func readSentry(post gjson.Result) []Report {
	data, action := post.Get("data"), post.Get("action").Str
	var r Report
	switch event, issue, metric := cmp.Or(data.Get("event").Raw, data.Get("error").Raw), data.Get("issue"), data.Get("metric_alert"); {
	case event != "":
		r = sentryReport(gjson.Get(event, "issue_id"), gjson.Parse(event), gjson.Get(event, "web_url").Str)
	case issue.Exists() && slices.Contains([]string{"created", "unresolved", "triggered", "resolved"}, action):
		r = sentryReport(issue.Get("id"), issue, cmp.Or(issue.Get("web_url").Str, issue.Get("permalink").Str))
	case metric.Exists():
		r = Report{
			Title: data.Get("description_title").Str, Description: data.Get("description_text").Str,
			URL: data.Get("web_url").Str, Key: "metric " + metric.Get("alert_rule.id").String(),
		}
	default:
		return nil
	}
	r.Resolved = action == "resolved"
	return []Report{r}
}

func sentryReport(issueID, about gjson.Result, link string) Report {
	var lines []string
	for _, name := range []string{"culprit", "level", "environment", "release"} {
		if value := about.Get(name).Str; value != "" {
			lines = append(lines, name+": "+value)
		}
	}
	r := Report{Title: cmp.Or(about.Get("title").Str, about.Get("message").Str), URL: link, Key: issueID.String()}
	if lines != nil {
		r.Description = say.Fence("text", strings.Join(lines, "\n"))
	}
	return r
}

// fit makes a monitor's report one that Clean accepts.
func (r *Report) fit() {
	r.Title = say.Cut(cmp.Or(strings.Join(strings.Fields(input.Storable(r.Title)), " "), "An alert"), maxAlertTitleChars)
	r.Description = say.Cut(input.Storable(r.Description), maxAlertTextChars)
	if board.CheckLink("url", r.URL) != nil {
		r.URL = ""
	}
	key, err := input.CleanOptionalName("key", r.Key)
	if err != nil {
		key = hashOf(r.Key)
	}
	r.Key = key
}

func hashOf(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }
