package mail

import (
	"context"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	netmail "net/mail"
	"slices"
	"strings"
	"sync"

	gomail "github.com/wneessen/go-mail"

	"github.com/planboard-dev/planboard/internal/notify"
)

// letter is one email. Both of its bodies are made from the same fields.
type letter struct {
	To, Subject string
	// ID and Thread become message ids. Letters with the same Thread are shown together.
	ID, Thread string
	Site       string
	// Paragraphs are our own words, and come before the Parts.
	Paragraphs []string
	Parts      []notify.Part
	More       int
	// Action is the label of Link.
	Action, Link string
	// Unsubscribe is empty in a letter that someone has asked for.
	Unsubscribe string
}

//go:embed letter.html
var letterHTML string

var letterTemplate = sync.OnceValue(func() *template.Template { return template.Must(template.New("letter").Parse(letterHTML)) })

func (s *Service) post(ctx context.Context, l letter) error {
	var html strings.Builder
	if err := letterTemplate().Execute(&html, l); err != nil {
		return err
	}
	from := s.Server.from
	domain := from.Address[strings.LastIndexByte(from.Address, '@'):]

	message := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	message.FromMailAddress(from)
	message.ToMailAddress(&netmail.Address{Address: l.To})
	message.Subject(asText(l.Subject))
	message.SetMessageIDWithValue(l.ID + domain)
	message.SetGenHeader("Auto-Submitted", "auto-generated") // so that no out-of-office reply comes back
	if l.Thread != "" {
		message.SetGenHeaderPreformatted(gomail.HeaderInReplyTo, "<"+l.Thread+domain+">")
		message.SetGenHeaderPreformatted(gomail.HeaderReferences, "<"+l.Thread+domain+">")
	}
	if l.Unsubscribe != "" {
		message.SetGenHeaderPreformatted(gomail.HeaderListUnsubscribe, "<"+l.Unsubscribe+">")
		message.SetListUnsubscribePost()
	}
	message.SetBodyString(gomail.TypeTextPlain, l.text())
	message.AddAlternativeString(gomail.TypeTextHTML, html.String())
	return s.Server.submit(ctx, message)
}

// asText encodes a subject that a mail program would otherwise decode, since it looks like RFC 2047's encoded words.
func asText(subject string) string {
	if !strings.Contains(subject, "=?") {
		return subject
	}
	const charsInWord = 11 // of up to four bytes each, which keeps a word within its 75 characters
	var words []string
	for chars := range slices.Chunk([]rune(subject), charsInWord) {
		words = append(words, "=?UTF-8?b?"+base64.StdEncoding.EncodeToString([]byte(string(chars)))+"?=")
	}
	return strings.Join(words, " ")
}

// text marks each line that a user wrote, so that none can pass for ours.
func (l letter) text() string {
	blocks := append([]string{l.Subject}, l.Paragraphs...)
	for _, part := range l.Parts {
		lines := []string{part.About, part.News + "."}
		if part.Quote != "" {
			lines = append(lines, "> "+strings.ReplaceAll(part.Quote, "\n", "\n> "))
		}
		if part.Path != "" {
			lines = append(lines, l.Site+part.Path)
		}
		blocks = append(blocks, strings.TrimSpace(strings.Join(lines, "\n")))
	}
	if l.More > 0 {
		blocks = append(blocks, fmt.Sprintf("And %d more.", l.More))
	}
	blocks = append(blocks, l.Action+": "+l.Link)
	if l.Unsubscribe != "" {
		blocks = append(blocks, "Replies to this mail do not reach the board.\nChoose what you are sent: "+l.Site+"/profile#notifications\nUnsubscribe: "+l.Unsubscribe)
	}
	return strings.Join(blocks, "\n\n") + "\n"
}
