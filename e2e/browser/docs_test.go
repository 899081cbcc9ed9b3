package browser

import (
	"context"
	"testing"

	"github.com/planboard-dev/planboard/internal/documents/decompose"
	"github.com/planboard-dev/planboard/web"
	"github.com/planboard-dev/planboard/web/webtest"
	"github.com/planboard-dev/planboard/wire"
)

func (s *site) writeDoc(text string) {
	s.t.Helper()
	webtest.OK[wire.Doc](s.agent.Do("PUT /plans/"+s.plan.ID+"/docs/launch", wire.DocWrite{Content: wire.Set(text), Status: wire.Set("review")}))
}

func TestADocumentIsReviewedLiveAndShowsItsCardsAtWork(t *testing.T) {
	s := newSite(t)
	b := s.board()
	b.click(`.tabs a[href$="/docs"]`)
	b.sees("#docs", "No documents yet")
	s.writeDoc("# Launch\n- [ ] a")
	b.sees("#docs", "Ready for review")
	b.click("#docs a")

	b.click("#request-changes summary")
	b.fill("#changes", "Add b")
	s.writeDoc("# Launch\n- [ ] T1 a\n\n<img src=x onerror=alert(1)> [link](javascript:alert(1))")
	b.sees("#doc-text", "<img src=x onerror=alert(1)> link")
	b.seesNo("#doc-text :is(img, a)")
	b.holds("#changes", "Add b")
	b.click("#changes-form button")
	b.sees("#verdict", "Changes requested by Admin, at revision 2")

	s.writeDoc("# Launch\n- [ ] T1 a\n  More.\n- [ ] b (depends on T1)")
	b.sees("#verdict", "Ready for review")
	b.click("#approve")
	b.sees("main", "2 new cards")
	s.stores("")
	b.click("#apply")
	b.sees("#doc-text li:last-child .line-state", "#2 waiting")
	run := webtest.OK[wire.Claimed](s.agent.Do("POST /plans/"+s.plan.ID+"/claim", nil)).Run
	b.sees("#doc-text li .line-state", "#1 running · builder")
	webtest.OK[wire.Run](s.agent.Do("POST /runs/"+run.ID+"/complete", nil))
	b.sees("#doc-text li:last-child .line-state", "#2 ready")
	b.click("#doc-text .line-state")
	b.sees("#document", "launch")
}

func TestAClashWhileEditingShowsBothTexts(t *testing.T) {
	s := newSite(t)
	s.writeDoc("first")
	b := s.board()
	b.expectRefusals()
	b.visit(s.base + "/plans/" + s.plan.ID + "/docs/launch/edit")
	b.fill("#doc-content", "- [ ] mine")
	b.sees("#preview", "It lists 1 card")
	s.writeDoc("theirs")
	b.sees("#meanwhile", "builder has saved revision 2")
	b.click("#save")
	b.holds("#theirs", "theirs")
	b.holds("#doc-content", "- [ ] mine")
	b.until(find("#doc-form")+".checkValidity()", "false")
	b.click("#overrule")
	b.click("#save")
	b.sees("#doc-text", "mine")
}

// scripted is a model that writes what it is sent, until it is sent "".
type scripted struct {
	pieces chan string
	gone   chan struct{}
}

func (scripted) Name() string { return "scripted" }

func (m scripted) Answer(ctx context.Context, _ decompose.Question, write func(string)) error {
	for {
		select {
		case <-ctx.Done():
			m.gone <- struct{}{}
			return ctx.Err()
		case piece := <-m.pieces:
			if piece == "" {
				return nil
			}
			write(piece)
		}
	}
}

func TestBreakingDownShowsProgressAndCanBeCancelled(t *testing.T) {
	model := scripted{make(chan string, 9), make(chan struct{}, 9)}
	s := newSite(t, func(settings *web.Settings) { settings.Decompose.Model = model })
	b := s.board()
	b.expectRefusals()
	b.visit(s.base + "/plans/" + s.plan.ID + "/break-down")
	b.fill("#goal", "Add passkeys")
	model.pieces <- `{"tasks": [{"id": "a", "title": "Design`
	b.click("#break-down-ask")
	b.sees("#break-down-doing", "1 task so far")
	b.eval(find("#break-down-cancel") + ".click()") // the bar beside it never stops moving, which click waits for
	<-model.gone

	for _, piece := range []string{"no", "", "never", ""} {
		model.pieces <- piece
	}
	b.click("#break-down-ask")
	b.sees("#break-down-error", "could not be used")
	model.pieces <- `{"tasks": [{"id": "a", "title": "Design it"}]}`
	model.pieces <- ""
	b.click("#break-down-ask")
	b.sees("#doc-text", "Design it")
}
