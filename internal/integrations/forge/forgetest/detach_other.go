//go:build !unix

package forgetest

import (
	"errors"
	"os/exec"
)

func detach(*exec.Cmd, ...string) error { return errors.New("the tests run Gitea only on Unix") }
