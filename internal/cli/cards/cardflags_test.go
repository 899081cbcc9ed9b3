package cards

import (
	"reflect"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/planboard-dev/planboard/internal/cli/command"
)

func TestEveryFieldOfACardHasAFlag(t *testing.T) {
	var flags cardFlags
	cmd := &cobra.Command{}
	flags.addTo(cmd)
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { flag.Changed = true })
	card, err := flags.fields(t.Context(), command.NewAction(cmd, nil))
	if err != nil {
		t.Fatal(err)
	}
	for field, value := range reflect.ValueOf(card).Fields() {
		// The title is an argument of create.
		if value.IsZero() && field.Name != "Title" {
			t.Errorf("no flag sets %s; bind one in cardflags.go", field.Name)
		}
	}
}
