package setup

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"
)

// flagsFromEnvironment sets each flag that was not given from PLANBOARD_<NAME>.
func flagsFromEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		name := "PLANBOARD_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		value := os.Getenv(name)
		if flag.Changed || value == "" || flags.Set(flag.Name, value) == nil {
			return
		}
		wanted := map[string]string{"int": "a whole number", "bool": "true or false"}[flag.Value.Type()]
		err = errors.Join(err, fmt.Errorf("%s must be %s, not %q", name, wanted, value))
	})
	return err
}
