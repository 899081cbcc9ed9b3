package app

import "context"

// tellNamesakesApart gives each person a name of their own. Cards that can only be theirs follow them to it.
func (a *App) tellNamesakesApart(ctx context.Context) error {
	renamed, err := a.People.TellApart(ctx)
	if err != nil {
		return err
	}
	for _, person := range renamed {
		a.Log.Warn("two people had one name, so one was renamed", "email", person.Email, "from", person.Name, "to", person.NewName)
		if !person.OwnSpelling {
			continue
		}
		if err := a.Tasks.Reassign(ctx, person.Name, person.NewName); err != nil {
			a.Log.Warn("some cards are still assigned to the old name", "name", person.Name, "error", err)
		}
	}
	return nil
}
