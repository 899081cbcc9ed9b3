package runner

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/planboard-dev/planboard/wire"
)

const (
	steeringWait = 25 * time.Second
	maxQuestions = 10 // the server's limit
	// One prompt has this many comments at most, and no more once it has this many bytes. The rest go in the next.
	commentsAtOnce     = 50
	commentBytesAtOnce = 128 << 10
)

// inbox holds what people have said to a run, until its agent has it.
type inbox struct {
	// interrupts has a value while the agent's turn should stop.
	interrupts chan struct{}
	// questions has a value for each request for permission that is shown. Any more wait their turn.
	questions chan struct{}

	mu      sync.Mutex
	waiting comments
	answers map[string]chan wire.StepAnswer // by the id of the step that asks
}

// comments are as they stood at a cursor.
type comments struct {
	list   []wire.Comment
	cursor string
}

func newInbox() *inbox {
	return &inbox{
		interrupts: make(chan struct{}, 1), questions: make(chan struct{}, maxQuestions), answers: map[string]chan wire.StepAnswer{},
	}
}

// listen fills the inbox until stop is called.
func (r *run) listen() (stop func()) {
	ctx, cancel := context.WithCancel(r.working)
	var listening sync.WaitGroup
	listening.Go(func() {
		for ctx.Err() == nil {
			if !r.readSteering(ctx, steeringWait) {
				select {
				case <-ctx.Done():
				case <-time.After(lookEvery):
				}
			}
		}
	})
	return func() {
		cancel()
		listening.Wait()
	}
}

func (r *run) readSteering(ctx context.Context, wait time.Duration) (open bool) {
	from := r.inbox.cursor()
	news, err := r.client.Steering(ctx, r.Run.ID, from, wait)
	if r.Run.Kind != wire.RunWork { // they are for whoever does the work, or get an answer of their own
		news.Comments = nil
	}
	if err == nil {
		r.inbox.add(from, news)
	}
	return err == nil && !news.Ended
}

func (in *inbox) cursor() string {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.waiting.cursor
}

// add ignores news that another reader has been quicker with.
func (in *inbox) add(from string, news wire.Steering) {
	in.mu.Lock()
	defer in.mu.Unlock()
	defer in.drop(news.Deleted...)
	if from != in.waiting.cursor {
		return
	}
	in.waiting.cursor = news.Cursor
	for _, comment := range news.Comments {
		if !comment.EditedAt.IsZero() { // the replies in a thread share an id too, and replace nothing
			in.drop(comment.ID)
		}
		in.waiting.list = append(in.waiting.list, comment)
		if comment.Interrupt && comment.EditedAt.IsZero() && len(in.interrupts) == 0 {
			in.interrupts <- struct{}{}
		}
	}
	for _, answer := range news.Answers {
		if asker := in.answers[answer.StepID]; asker != nil && len(asker) == 0 {
			asker <- answer
		}
	}
}

// drop forgets the comments that have some ids. The caller holds the lock.
func (in *inbox) drop(ids ...string) {
	in.waiting.list = slices.DeleteFunc(in.waiting.list, func(comment wire.Comment) bool { return slices.Contains(ids, comment.ID) })
}

// undelivered returns the comments for the next prompt. Any interrupt has thereby had its effect.
func (in *inbox) undelivered() comments {
	in.mu.Lock()
	defer in.mu.Unlock()
	select {
	case <-in.interrupts:
	default:
	}
	next, size := comments{cursor: in.waiting.cursor}, 0
	for _, comment := range in.waiting.list {
		if comment.Interrupt || len(next.list) < commentsAtOnce && size < commentBytesAtOnce {
			next.list, size = append(next.list, comment), size+len(comment.Body)
		}
	}
	return next
}

// remove keeps a comment that has been edited since.
func (in *inbox) remove(told comments) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.waiting.list = slices.DeleteFunc(in.waiting.list, func(comment wire.Comment) bool { return slices.Contains(told.list, comment) })
}

// expect calls ask, which returns a step, and has the step's answer sent to the channel until forget is called.
func (in *inbox) expect(ask func() wire.StepChange) (step wire.StepChange, _ <-chan wire.StepAnswer, forget func()) {
	in.mu.Lock()
	defer in.mu.Unlock()
	step = ask()
	answer := make(chan wire.StepAnswer, 1)
	in.answers[step.ID] = answer
	return step, answer, func() {
		in.mu.Lock()
		defer in.mu.Unlock()
		delete(in.answers, step.ID)
	}
}
