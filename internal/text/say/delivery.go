package say

import "github.com/planboard-dev/planboard/wire"

// Delivery says whether a comment has reached an agent, or is "" if it was for none.
func Delivery(comment wire.Comment) string {
	switch {
	case comment.Delivery == wire.DeliveryDone:
		return "delivered"
	case comment.Delivery == wire.DeliveryMissed:
		return "not delivered"
	case comment.Delivery == "":
		return ""
	case comment.Asks != "":
		return "waits for " + comment.Asks
	}
	return "not delivered yet"
}

// Missed warns a reviewer that some comments did not reach the agent while it worked, or is "" for none.
func Missed(comments int) string {
	switch comments {
	case 0:
		return ""
	case 1:
		return "1 comment was not delivered to the agent, so the work may ignore it."
	}
	return Count(comments, "comment") + " were not delivered to the agent, so the work may ignore them."
}

// Session says whether a run went on with an earlier session, or is "" if there was none to go on with.
func Session(run wire.Run) string {
	const afresh = "It started from the card’s context"
	switch session := run.Session; {
	case session == nil:
		return ""
	case session.Resumed:
		return "It resumed its earlier session."
	case session.Note != "":
		return afresh + ", and did not resume the earlier session: " + session.Note
	case run.Attempt > 1 || run.Kind == wire.RunAnswer:
		return afresh + ", in a new session."
	}
	return ""
}
