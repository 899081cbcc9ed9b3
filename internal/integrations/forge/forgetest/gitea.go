package forgetest

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/planboard-dev/planboard/internal/integrations/forge"
)

// patience is how long Gitea may take to start, or to check a pull request, on a busy machine.
const patience = 2 * time.Minute

type object = map[string]any

// giteaPeople use Gitea's API with their passwords, and share no code with the client that is tested.
type giteaPeople struct {
	site    *Site
	address string
	name    string // of the repository, and of the Site's token
}

func onGitea(site *Site) {
	site.t.Helper()
	address, err := sharedGitea()
	if err != nil {
		site.t.Fatalf("start Gitea: %v", err)
	}
	showGiteaLog(site.t)
	g := &giteaPeople{site: site, address: address, name: "shop-" + strings.ToLower(rand.Text()[:8])}
	site.People, site.URL, site.Path = g, address, string(giteaOwner)+"/"+g.name
	site.CloneURL = strings.Replace(address, "//", fmt.Sprintf("//%s:%s@", Writer, giteaPassword), 1) + "/" + site.Path + ".git"
	g.call(giteaOwner, "POST /user/repos", object{"name": g.name, "auto_init": true, "readme": "Default", "default_branch": "main"})
	for _, who := range []Person{Bot, Writer} {
		g.call(giteaOwner, "PUT ~/collaborators/"+string(who), object{"permission": "write"})
	}
	site.Token = g.token(g.name, Everything)
}

// callGitea takes a route such as "GET /version".
func callGitea(address string, as Person, route string, in object) (gjson.Result, error) {
	method, path, _ := strings.Cut(route, " ")
	body, err := json.Marshal(in)
	if err != nil {
		return gjson.Result{}, err
	}
	request, err := http.NewRequest(method, address+"/api/v1"+path, bytes.NewReader(body))
	if err != nil {
		return gjson.Result{}, err
	}
	request.SetBasicAuth(string(as), giteaPassword)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return gjson.Result{}, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode >= 300 {
		err = fmt.Errorf("%s as %s: %s: %s", route, as, response.Status, answer)
	}
	return gjson.ParseBytes(answer), err
}

// try takes a route in which ~ stands for the repository.
func (g *giteaPeople) try(as Person, route string, in object) (gjson.Result, error) {
	return callGitea(g.address, as, strings.Replace(route, "~", "/repos/"+g.site.Path, 1), in)
}

func (g *giteaPeople) call(as Person, route string, in object) gjson.Result {
	g.site.t.Helper()
	answer, err := g.try(as, route, in)
	if err != nil {
		g.site.t.Fatal(err)
	}
	return answer
}

// list reads every page, and sorts by id.
func (g *giteaPeople) list(route string) []gjson.Result {
	var all []gjson.Result
	for page := 1; len(all) == giteaPageSize*(page-1); page++ {
		all = append(all, g.call(giteaOwner, fmt.Sprintf("%s&limit=%d&page=%d", route, giteaPageSize, page), nil).Array()...)
	}
	slices.SortFunc(all, func(a, b gjson.Result) int { return int(a.Get("id").Int() - b.Get("id").Int()) })
	return all
}

func (g *giteaPeople) Account(who Person) forge.Account {
	return forge.Account{ID: g.call(who, "GET /user", nil).Get("id").Int(), Login: string(who)}
}

func (g *giteaPeople) NewToken(scope Scope) string { return g.token(rand.Text(), scope) }

func (g *giteaPeople) token(name string, scope Scope) string {
	scopes := map[Scope][]string{
		Everything: {"read:user", "write:repository", "write:issue"},
		ReadOnly:   {"read:user", "read:repository", "read:issue"},
		NoIssues:   {"read:user", "write:repository"},
	}
	return g.call(Bot, "POST /users/bot/tokens", object{"name": name, "scopes": scopes[scope]}).Get("sha1").String()
}

func (g *giteaPeople) RevokeToken() { g.call(Bot, "DELETE /users/bot/tokens/"+g.name, nil) }

func (g *giteaPeople) MakeBotAdmin() {
	g.call(giteaOwner, "PUT ~/collaborators/bot", object{"permission": "admin"})
}

func (g *giteaPeople) Protect(rules Rules) {
	if rules.Queue {
		g.site.t.Fatal("Gitea has no merge queue")
	}
	rule := object{"rule_name": "main", "required_approvals": rules.Approvals, "block_on_outdated_branch": rules.UpToDate}
	if rules.Status != "" {
		rule["enable_status_check"], rule["status_check_contexts"] = true, []string{rules.Status}
	}
	_, _ = g.try(giteaOwner, "DELETE ~/branch_protections/main", nil) // there is none the first time
	g.call(giteaOwner, "POST ~/branch_protections", rule)
}

func (g *giteaPeople) SetStatus(commit string, status Status) {
	g.call(Writer, "POST ~/statuses/"+commit, object{
		"context": status.Name, "state": statusWords[status.State], "description": status.Description, "target_url": ciPage(status),
	})
}

// statusWords are Gitea's and GitHub's.
var statusWords = map[forge.CheckState]string{forge.Pending: "pending", forge.Passed: "success", forge.Failed: "failure"}

func ciPage(status Status) string {
	return "https://ci.example.com/" + strings.ReplaceAll(status.Name, " ", "-")
}

// MoveToOrganization, on Gitea, gives the repository to an organization in which Stranger's team may only read.
// It changes Path.
func (s *Site) MoveToOrganization() {
	g := s.People.(*giteaPeople)
	g.call(giteaOwner, "POST /orgs", object{"username": g.name})
	team := g.call(giteaOwner, "POST /orgs/"+g.name+"/teams",
		object{"name": "readers", "permission": "read", "units_map": object{"repo.code": "read", "repo.pulls": "read"}}).Get("id").Int()
	g.call(giteaOwner, fmt.Sprintf("PUT /teams/%d/members/%s", team, Stranger), nil)
	g.call(giteaOwner, "POST ~/transfer", object{"new_owner": g.name, "team_ids": []int64{team}})
	s.Path = g.name + "/" + g.name
}
