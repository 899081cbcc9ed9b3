//go:build unix

package forgetest

import (
	"os"
	"os/exec"
	"os/user"
	"strconv"
	"syscall"
)

// detach keeps Ctrl-C from a command, so that it can clean up. Gitea refuses to run as root, so root runs it as
// nobody, who is given the files.
func detach(cmd *exec.Cmd, files ...string) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	account, err := user.Current()
	if err == nil && account.Uid == "0" {
		account, err = user.Lookup("nobody")
	}
	if err != nil {
		return err
	}
	cmd.Env = append(cmd.Env, "USER="+account.Username)
	if os.Geteuid() != 0 {
		return nil
	}
	uid, _ := strconv.Atoi(account.Uid) // a number on every Unix
	gid, _ := strconv.Atoi(account.Gid)
	cmd.SysProcAttr.Credential = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	for _, file := range files {
		if err := os.Chown(file, uid, gid); err != nil {
			return err
		}
	}
	return nil
}
