package kit

// ReplaceQuestion asks before a form's text replaces what someone else has saved meanwhile. back is the form's page.
func ReplaceQuestion(back string, losses ...Loss) Question {
	return Question{
		Title: "Replace what someone else has just saved?", Text: "While you were editing, this was saved. Yours would take its place.",
		Yes: "Save mine", Back: back, Losses: losses,
	}
}
