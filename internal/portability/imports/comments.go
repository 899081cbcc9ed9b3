package imports

import (
	"cmp"
	"slices"

	"github.com/planboard-dev/planboard/internal/documents/proposal"
	"github.com/planboard-dev/planboard/internal/ident"
	"github.com/planboard-dev/planboard/internal/portability/planfile"
	"github.com/planboard-dev/planboard/internal/tasks"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// newComment is one of a card's comments, by its index, that its task is to get under an id.
type newComment struct {
	index int
	id    string
}

// addComment notes that a card's comment is to be added, and returns what its memo keeps of it.
func (a *applying) addComment(i, index int) planfile.SaidComment {
	comment, id := a.Cards[i].Comments[index], ident.New()
	if a.whole {
		id = a.renamer.ID(comment.ID)
	}
	a.newComments[i] = append(a.newComments[i], newComment{index, id})
	if a.Own != nil { // it may be in the name of someone with an account, which no later file may put words to
		id = ""
	}
	return planfile.SaidComment{ID: id, Hash: proposal.Digest(comment.Body)}
}

// unseenComments returns the indexes of a card's comments that the file has not had before, the entries of its memo that
// the others account for, and the entries that are left.
func (a *applying) unseenComments(i int) (unseen []int, seen, left []planfile.SaidComment) {
	byHash := map[uint32][]planfile.SaidComment{}
	for _, said := range a.matches[i].memo.Comments {
		byHash[said.Hash] = append(byHash[said.Hash], said)
	}
	for index, comment := range a.Cards[i].Comments {
		hash := proposal.Digest(comment.Body)
		if same := byHash[hash]; len(same) > 0 {
			seen, byHash[hash] = append(seen, same[0]), same[1:]
		} else {
			unseen = append(unseen, index)
		}
	}
	for _, said := range a.matches[i].memo.Comments {
		if same := byHash[said.Hash]; len(same) > 0 {
			left, byHash[said.Hash] = append(left, same[0]), same[1:]
		}
	}
	return unseen, seen, left
}

func (a *applying) hasNewComments(i int) bool {
	unseen, _, _ := a.unseenComments(i)
	return len(unseen) > 0
}

// mergeComments adds a card's new comments to its task, and passes on the edits to those that the file brought before.
// One that has been edited or deleted on the board does not come back.
func (a *applying) mergeComments(i int) (edits []wire.FieldEdit, _ error) {
	unseen, seen, left := a.unseenComments(i)
	if len(unseen) == 0 {
		return nil, nil
	}
	free, err := postedOn(a.tx, a.ids[i])
	if err != nil {
		return nil, err
	}
	t := &thread{free, left}
	for _, said := range seen {
		t.take(func(c posted) bool { return c.ID == said.ID || said.ID == "" && c.hadDigest(said.Hash) })
	}
	var changed []int
	for _, index := range unseen {
		theirs := a.Cards[i].Comments[index]
		same, found := t.take(func(c posted) bool { return !c.deleted && c.Body == theirs.Body })
		if !found {
			same, found = t.take(func(c posted) bool { return a.isOldTextOf(theirs, c, t) })
		}
		if found {
			seen = append(seen, a.settle(t, same, theirs.Body))
		} else {
			changed = append(changed, index)
		}
	}
	for _, index := range changed {
		theirs := a.Cards[i].Comments[index]
		ours, found := t.take(func(c posted) bool { return a.isEditOf(theirs, c, t) })
		if !found {
			seen, edits = append(seen, a.addComment(i, index)), append(edits, proposal.Edit("comment", "", theirs.Body, ""))
			continue
		}
		kept := a.whyNotEdited(t, ours)
		if kept == wire.KeptRefused {
			a.warnings.Add("%s: someone else wrote or imported the comment %s, so it stays as it is", a.Where(a.Cards[i]), say.Quote(ours.Body))
		}
		if edits = append(edits, proposal.Edit("comment", ours.Body, theirs.Body, kept)); kept != "" {
			continue
		}
		ours.EditedAt = a.tx.Now
		if err := tasks.EditComment(a.tx, ours.Comment, theirs.Body); err != nil {
			return nil, err
		}
		said := a.settle(t, ours, theirs.Body)
		said.ID = ours.ID
		seen = append(seen, said)
	}
	a.matches[i].memo.Comments = slices.Concat(seen, t.left)
	return edits, nil
}

// settle returns the memo's entry for a comment that has, or has had, the file's text.
func (a *applying) settle(t *thread, comment posted, body string) planfile.SaidComment {
	said := planfile.SaidComment{Hash: proposal.Digest(body)}
	if at := t.base(comment); at >= 0 {
		said.ID, t.left = comment.ID, slices.Delete(t.left, at, at+1)
	} else if a.Own == nil && comment.AuthorID == a.tx.By.ID && comment.Author != a.tx.By.Name { // an earlier import of theirs
		said.ID = comment.ID
	}
	return said
}

// isOldTextOf reports whether a file's comment is one as it was before the board edited or deleted it. If the memo has
// another text for that one, it is the file that has gone back, which is an edit.
func (a *applying) isOldTextOf(theirs wire.Comment, ours posted, t *thread) bool {
	if t.base(ours) >= 0 || !slices.Contains(ours.texts, theirs.Body) {
		return false
	}
	return theirs.CreatedAt.IsZero() || a.sameOrigin(theirs, ours)
}

// isEditOf reports whether a file's comment is one of the task's, in other words. It has that one's author and time or,
// in a file with no times, most of the words of one that the file brought, or that the board has changed.
func (a *applying) isEditOf(theirs wire.Comment, ours posted, t *thread) bool {
	if theirs.CreatedAt.IsZero() {
		return (t.base(ours) >= 0 || ours.changed()) && ours.resembles(theirs.Body)
	}
	return a.sameOrigin(theirs, ours)
}

// sameOrigin reports whether two comments have one id, or one time and author.
func (a *applying) sameOrigin(theirs wire.Comment, ours posted) bool {
	if theirs.ID != "" && theirs.ID == ours.ID {
		return true
	}
	return a.stamp(theirs.CreatedAt).Equal(ours.CreatedAt) && cmp.Or(theirs.Author, ours.Author) == ours.Author
}

// whyNotEdited returns "" if the file may change a comment's text.
func (a *applying) whyNotEdited(t *thread, ours posted) wire.Kept {
	changedOnBoard := ours.changed()
	if at := t.base(ours); at >= 0 {
		changedOnBoard = ours.deleted || t.left[at].Hash != proposal.Digest(ours.Body)
	}
	switch {
	case a.Own != nil, changedOnBoard:
		return wire.KeptClash
	case ours.AuthorID != a.tx.By.ID:
		return wire.KeptRefused
	}
	return ""
}

// comment adds the comments that the tasks do not have yet.
func (a *applying) comment() error {
	var comments []wire.Comment
	var seqs []int64
	store := func() error {
		err := cmp.Or(tasks.ImportComments(a.tx, comments, seqs), a.advance(len(comments)))
		comments, seqs = comments[:0], seqs[:0]
		return err
	}
	for i, c := range a.Cards {
		for _, added := range a.newComments[i] {
			comment := c.Comments[added.index]
			comment.ID, comment.TaskID, comment.CreatedAt, comment.AuthorID = added.id, a.ids[i], a.stamp(comment.CreatedAt), a.vouched(comment.AuthorID)
			if comment.Author == "" {
				comment.Author, comment.AuthorKind = a.tx.By.Name, a.tx.By.Kind
			}
			told := commentKey{comment.TaskID, comment.ID}
			seq := a.history.comments[told]
			if delete(a.history.comments, told); seq == 0 {
				if err := a.tx.EmitData(wire.CommentAdded, comment.TaskID, comment); err != nil {
					return err
				}
				seq = a.tx.Plan.Seq
			}
			if comments, seqs = append(comments, comment), append(seqs, seq); len(comments) == chunk {
				if err := store(); err != nil {
					return err
				}
			}
		}
	}
	return store()
}
