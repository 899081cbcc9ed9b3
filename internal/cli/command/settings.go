package command

import (
	"cmp"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planboard-dev/planboard/client"
	"github.com/planboard-dev/planboard/web"
)

// Where a server listens unless it is told otherwise.
const (
	DefaultAddr = "127.0.0.1:8766"
	defaultURL  = "http://" + DefaultAddr
)

// What a runner tells its worker, besides the settings.
const (
	runVariable  = "PLANBOARD_RUN"
	taskVariable = "PLANBOARD_TASK"
)

// AddSettings adds the flags that Connect reads. The environment is not their default, which help would print.
func AddSettings(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.String("url", "", "the server, or PLANBOARD_URL (default: your last login, or the one on this machine)")
	flags.String("token", "", "your token, or PLANBOARD_TOKEN (default: your login's, or the local server's admin token)")
	flags.String("plan", "", "a plan's id or name, or PLANBOARD_PLAN (default: this folder's, or the only one)")
}

// Setting returns --url, --token or --plan, or else its variable.
func Setting(cmd *cobra.Command, name string) string {
	given, _ := cmd.Flags().GetString(name)
	return strings.TrimSpace(cmp.Or(given, os.Getenv("PLANBOARD_"+strings.ToUpper(name))))
}

// Destination is a server, and the token to send it.
type Destination struct {
	URL   string
	Token string
	// tokenFile is where the token was read, if it is the local admin's.
	tokenFile string
	// stored means that the token is from planboard login.
	stored bool
}

func findServer(cmd *cobra.Command) (to Destination, err error) {
	dataDir := cmp.Or(os.Getenv("PLANBOARD_DATA_DIR"), DefaultDataDir())
	local := cmp.Or(ReadDataFile(dataDir, web.URLFile), defaultURL)
	to = Destination{URL: Setting(cmd, "url"), Token: Setting(cmd, "token")}
	var stored Logins
	if to.URL == "" || to.Token == "" {
		if stored, err = ReadLogins(); err != nil {
			return to, err
		}
	}
	if to.URL == "" && len(stored) > 0 {
		to.URL = stored[0].URL
	}
	if to.URL, err = ServerAddress("--url or PLANBOARD_URL", cmp.Or(to.URL, local)); err != nil {
		return to, err
	}
	switch {
	case to.Token != "":
	case os.Getenv(runVariable) != "":
		// A worker whose token was filtered out of its environment must not become the admin by accident.
		return to, Exitf(exitRefused, "%s is set, but PLANBOARD_TOKEN is not; pass the run's token on to this command", runVariable)
	case stored.Token(to.URL) != "":
		to.Token, to.stored = stored.Token(to.URL), true
	case sameServer(to.URL, local):
		to = Destination{URL: local, Token: ReadDataFile(dataDir, web.AdminTokenFile), tokenFile: filepath.Join(dataDir, web.AdminTokenFile)}
	default:
		return to, Exitf(exitRefused, "%s needs a token; run `planboard login %[1]s`, or set PLANBOARD_TOKEN. An admin makes one with `planboard token create NAME`", to.URL)
	}
	return to, to.CheckToken()
}

// CheckToken refuses a token that cannot go in a header.
func (d Destination) CheckToken() error {
	if strings.ContainsFunc(d.Token, func(r rune) bool { return r < ' ' || r == 0x7f }) {
		return Usagef("the token holds a line break or a control code; copy it again")
	}
	return nil
}

// ServerAddress returns an address in the one form by which logins are stored. name says where it was given.
func ServerAddress(name, given string) (string, error) {
	given = strings.TrimSuffix(strings.TrimRight(given, "/"), "/api/v1")
	address, err := url.Parse(given)
	if err != nil || address.Host == "" || (address.Scheme != "http" && address.Scheme != "https") ||
		address.User != nil || strings.ContainsAny(given, "?#") {
		return "", Usagef("%s must be a server's address, such as %s", name, defaultURL)
	}
	return given, nil
}

// sameServer takes localhost for 127.0.0.1. The caller then uses the server's own spelling, since
// another program could be listening on localhost's other address.
func sameServer(a, b string) bool {
	plain := strings.NewReplacer("://localhost:", "://127.0.0.1:")
	return plain.Replace(a) == plain.Replace(b)
}

func (d Destination) client() *client.Client {
	if d.tokenFile == "" {
		return client.New(d.URL, d.Token)
	}
	// The local admin token goes through no proxy, and follows no redirect.
	return client.New(d.URL, d.Token, client.WithHTTPClient(&http.Client{
		Transport:     &http.Transport{MaxIdleConnsPerHost: 32},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}))
}

func (d Destination) whyRefused() string {
	switch {
	case os.Getenv(runVariable) != "":
		return "this run's token no longer works, so the run is over; stop working on its card"
	case d.stored:
		return d.URL + " no longer accepts the stored token; run `planboard login " + d.URL + "` again"
	case d.tokenFile == "":
		return d.URL + " does not accept the token; check --token or PLANBOARD_TOKEN, or ask an admin for another"
	case d.Token == "":
		return "there is no token in " + d.tokenFile + "; set PLANBOARD_TOKEN, or set PLANBOARD_DATA_DIR to the server's --data-dir"
	default:
		return d.URL + " does not accept the token in " + d.tokenFile + "; set PLANBOARD_TOKEN, or set PLANBOARD_DATA_DIR to the server's --data-dir"
	}
}
