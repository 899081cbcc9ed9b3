package setup

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/internal/cli/command"
	"github.com/planboard-dev/planboard/wire"
)

var deviceListing = command.Listing[wire.Device]{
	Heading: []string{"ID", "DEVICE", "ADDED", "TROUBLE"},
	Row:     func(d wire.Device) []string { return []string{d.ID, d.Name, command.LocalTime(d.CreatedAt), d.Trouble} },
}

func devicesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "devices",
		Short:   "List where you get web push, test it, or remove a device",
		Example: "  planboard devices --test",
		Args:    command.Takes(0, 0),
	}
	test := cmd.Flags().Bool("test", false, "push a test to each")
	remove := cmd.Flags().String("remove", "", "first remove the device with this `id`")
	return command.WithAction(cmd, func(ctx context.Context, a *command.Action) error {
		if *remove != "" {
			if err := a.Client.RemoveDevice(ctx, *remove); err != nil {
				return err
			}
		}
		read := a.Client.Devices
		if *test {
			read = a.Client.TestDevices
		}
		devices, err := read(ctx)
		if err != nil {
			return err
		}
		return a.Report(devices, func() {
			if len(devices.Items) == 0 {
				a.Hint("You have no device. Add one from its browser, under Profile and then Devices.")
			}
			a.Print(deviceListing.Table(a.Width(), devices.Items))
		})
	})
}
