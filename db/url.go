package db

import (
	"cmp"
	"errors"
	"maps"
	neturl "net/url"
	"regexp"
	"slices"
	"strings"
)

const urlExample = "postgres://user:password@host:5432/database"

// No error here repeats the URL, which may hold a password.
var (
	errUnreadableURL = errors.New("the database URL cannot be read; write it as " + urlExample + ", and percent-encode special characters in the password")
	errNotPostgres   = errors.New("the database URL must look like " + urlExample)
	errUnreadableKey = errors.New("the database's settings cannot be read; write them as key=value, with single quotes around a value that has spaces")
)

// keywords are the settings of a connection, by libpq's names for them.
type keywords map[string]string

// readKeywords reads a URL, or a list of key=value settings. An empty value is as good as none.
func readKeywords(url string) (k keywords, err error) {
	url = strings.TrimSpace(url)
	if startsWithKey.MatchString(url) {
		k, err = readPairs(url)
	} else {
		k, err = readURL(url)
	}
	maps.DeleteFunc(k, func(_, value string) bool { return value == "" })
	return k, err
}

var (
	startsWithKey = regexp.MustCompile(`^[\w.]+\s*=`)
	firstPair     = regexp.MustCompile(`(?s)^([\w.]+)\s*=\s*(?:'((?:[^'\\]|\\.)*)'|((?:[^\s'\\]|\\.)(?:[^\s\\]|\\.)*)|$)\s*`)
	backslashed   = regexp.MustCompile(`(?s)\\(.)`)
)

func readPairs(text string) (keywords, error) {
	k := keywords{}
	for text != "" {
		pair := firstPair.FindStringSubmatch(text)
		if pair == nil {
			return nil, errUnreadableKey
		}
		name, quoted, bare := pair[1], pair[2], pair[3]
		k[name] = backslashed.ReplaceAllString(quoted+bare, "$1")
		text = text[len(pair[0]):]
	}
	return k, nil
}

// aroundHosts cuts the hosts out of a URL. Package url takes only one, and no socket's folder.
var aroundHosts = regexp.MustCompile(`(?s)^(postgres(?:ql)?://(?:[^/?]*@)?)([^/?]*)(.*)$`)

func readURL(url string) (keywords, error) {
	parts := aroundHosts.FindStringSubmatch(url)
	if parts == nil {
		return nil, errNotPostgres
	}
	before, hosts, after := parts[1], parts[2], parts[3]
	u, err := neturl.Parse(before + "host" + after)
	if err != nil || u.Host != "host" {
		return nil, errUnreadableURL
	}
	k := keywords{"user": u.User.Username(), "dbname": strings.TrimPrefix(u.Path, "/")}
	k["password"], _ = u.User.Password()
	if k["host"], k["port"], err = readHosts(hosts); err != nil {
		return nil, err
	}
	query, err := neturl.ParseQuery(u.RawQuery)
	if err != nil {
		return nil, errUnreadableURL
	}
	for name, values := range query {
		k[name] = values[len(values)-1]
	}
	return k, nil
}

var hostAndPort = regexp.MustCompile(`^(?:\[(.*)\]|([^:]*))(?::(\d*))?$`)

// readHosts turns "a:5433,b" into the lists "a,b" and "5433,5432".
func readHosts(text string) (hostList, portList string, _ error) {
	var hosts, ports []string
	var anyPort bool
	for one := range strings.SplitSeq(text, ",") {
		parts := hostAndPort.FindStringSubmatch(one)
		if parts == nil {
			return "", "", errUnreadableURL
		}
		ipv6, name, port := parts[1], parts[2], parts[3]
		host, err := neturl.PathUnescape(ipv6 + name)
		if err != nil {
			return "", "", errUnreadableURL
		}
		hosts, ports = append(hosts, host), append(ports, cmp.Or(port, "5432"))
		anyPort = anyPort || port != ""
	}
	if !anyPort { // so that PGPORT counts
		ports = nil
	}
	return strings.Join(hosts, ","), strings.Join(ports, ","), nil
}

var quoteValue = strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace

// text writes the settings as both libpq and lib/pq read them.
func (k keywords) text() string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(k)) {
		pairs = append(pairs, name+"='"+quoteValue(k[name])+"'")
	}
	return strings.Join(pairs, " ")
}

// take removes a setting, and returns its value.
func (k keywords) take(name string) string {
	value := k[name]
	delete(k, name)
	return value
}

// fallBack gives a setting a value, unless it has one.
func (k keywords) fallBack(name, value string) {
	if k[name] == "" && value != "" {
		k[name] = value
	}
}
