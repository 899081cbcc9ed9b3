package forgetest

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

// giteaOwner owns the repositories, and is the site's administrator.
const giteaOwner Person = "owner"

const (
	giteaPassword = "only-for-tests"
	// giteaPageSize is a fifth of the default, so that a second page is cheap to make.
	giteaPageSize = 10
)

// giteaSettings takes the folder, the port and the page size.
const giteaSettings = `WORK_PATH = %[1]s
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[2]d
ROOT_URL = http://127.0.0.1:%[2]d/
DISABLE_SSH = true
OFFLINE_MODE = true
[repository]
ROOT = %[1]s/repositories
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 30000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2$1$16
[git.config]
core.hooksPath = %[1]s/hooks
core.fsync = none
receive.autogc = false
maintenance.auto = false
[api]
MAX_RESPONSE_ITEMS = %[3]d
[oauth2]
ENABLED = false
JWT_SIGNING_ALGORITHM = HS256
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[queue]
TYPE = channel
[webhook]
ALLOWED_HOST_LIST = loopback
[log]
LEVEL = Error
logger.router.MODE =
`

// giteaHook takes the folder and the hook's name. It is what Gitea's own hooks run, less the starts of Gitea that do
// nothing, such as for its pushes to refs/pull. The hook "update", which only guards those refs, is left out.
const giteaHook = `#!/bin/sh
[ "$GITEA_INTERNAL_PUSH" = true ] || exec '%[1]s/gitea' hook --config '%[1]s/app.ini' %[2]s
`

// giteaScript runs Gitea until its input ends, which is when the test binary does, however that comes about.
const giteaScript = `
./gitea migrate --config app.ini &&
./gitea admin user create --config app.ini --admin --username "$1" --password "$2" --email "$1@example.com" --must-change-password=false || exit
./gitea web --config app.ini &
read -r _
kill -9 $!
wait
rm -rf "$PWD"
`

// giteaDir has Gitea's data, and its log of errors.
var giteaDir string

func giteaLog() string { return filepath.Join(giteaDir, "output") }

// sharedGitea starts one Gitea for the whole test binary, and returns its address.
var sharedGitea = sync.OnceValues(func() (string, error) {
	dir, err := os.MkdirTemp("", "planboard-gitea-")
	if err != nil {
		return "", err
	}
	port, err := freePort()
	if err != nil {
		return "", err
	}
	giteaDir = dir
	log, err := os.Create(giteaLog())
	if err != nil {
		return "", err
	}
	defer log.Close()
	address := fmt.Sprintf("http://127.0.0.1:%d", port)
	if err := startGitea(dir, port, log); err != nil {
		return "", errors.Join(err, os.RemoveAll(dir))
	}
	if err := awaitGitea(address); err != nil {
		said, _ := os.ReadFile(giteaLog())
		return "", fmt.Errorf("%w\n%s", err, said)
	}
	for _, who := range []Person{Bot, Writer, Stranger} {
		account := object{"username": who, "password": giteaPassword, "email": who + "@example.com", "must_change_password": false}
		if _, err := callGitea(address, giteaOwner, "POST /admin/users", account); err != nil {
			return "", err
		}
	}
	return address, nil
})

func startGitea(dir string, port int, log *os.File) error {
	if err := copyGitea(filepath.Join(dir, "gitea")); err != nil {
		return err
	}
	settings := filepath.Join(dir, "app.ini")
	if err := os.WriteFile(settings, fmt.Appendf(nil, giteaSettings, dir, port, giteaPageSize), 0o600); err != nil {
		return err
	}
	if err := writeHooks(dir); err != nil {
		return err
	}
	cmd := exec.Command("sh", "-c", giteaScript, "sh", string(giteaOwner), giteaPassword)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, log, log
	// Git starts Gitea again for each hook of a push, and without the collector it starts in half the time.
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "GITEA_WORK_DIR=" + dir, "GOGC=off", "GOMEMLIMIT=500MiB"}
	if err := detach(cmd, dir, settings); err != nil {
		return err
	}
	if _, err := cmd.StdinPipe(); err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }() // which keeps the collector from closing the script's input
	return nil
}

func writeHooks(dir string) error {
	err := os.Mkdir(filepath.Join(dir, "hooks"), 0o755)
	for _, name := range []string{"pre-receive", "post-receive"} {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, "hooks", name), fmt.Appendf(nil, giteaHook, dir, name), 0o755))
	}
	return err
}

// copyGitea puts the program where another user can run it, which root's cache folder is not.
func copyGitea(to string) error {
	program, err := exec.LookPath("gitea")
	if err != nil {
		home, _ := os.UserHomeDir()
		cache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(home, ".cache"))
		program = filepath.Join(cache, "planboard-ci", "gitea", "bin", "gitea")
	}
	if out, err := exec.Command("cp", program, to).CombinedOutput(); err != nil {
		return fmt.Errorf("this test needs Gitea, which scripts/test installs: %w: %s", err, out)
	}
	return nil
}

func freePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port, nil
}

func awaitGitea(address string) error {
	for deadline := time.Now().Add(patience); ; time.Sleep(50 * time.Millisecond) {
		_, err := callGitea(address, giteaOwner, http.MethodGet+" /version", nil)
		if err == nil || time.Now().After(deadline) {
			return err
		}
	}
}

// showGiteaLog adds the end of Gitea's log to a test that fails.
func showGiteaLog(t testing.TB) {
	before, _ := os.ReadFile(giteaLog()) // with no log, there is nothing to show
	t.Cleanup(func() {
		if all, _ := os.ReadFile(giteaLog()); t.Failed() && len(all) > len(before) {
			t.Logf("Gitea's errors, from this test and any beside it:\n%s", all[max(len(before), len(all)-4000):])
		}
	})
}
