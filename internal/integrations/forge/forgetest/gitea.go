package forgetest

import (
	"bytes"
	"crypto/rand"
	"encoding/base64"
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

func (g *giteaPeople) OpenPull(by Person, draft forge.Draft) int {
	head := draft.Branch
	if by == Stranger {
		head = string(by) + ":" + draft.Branch
		_, _ = g.try(by, "POST ~/forks", object{}) // it exists the second time
		g.call(by, fmt.Sprintf("POST /repos/%s/%s/contents/fork.txt", by, g.name),
			object{"new_branch": draft.Branch, "content": base64.StdEncoding.EncodeToString([]byte(draft.Title))})
	}
	return int(g.call(by, "POST ~/pulls", object{"title": draft.Title, "body": draft.Body, "head": head, "base": draft.Base}).Get("number").Int())
}

func (g *giteaPeople) RequestChanges(by Person, number int, body string, comments ...forge.LineComment) {
	var lines []object
	for _, comment := range comments {
		lines = append(lines, object{"path": comment.Path, "new_position": comment.Line, "body": comment.Body})
	}
	g.call(by, fmt.Sprintf("POST ~/pulls/%d/reviews", number), object{"event": "REQUEST_CHANGES", "body": body, "comments": lines})
}

func (g *giteaPeople) Approve(by Person, number int) {
	g.call(by, fmt.Sprintf("POST ~/pulls/%d/reviews", number), object{"event": "APPROVED"})
}

func (g *giteaPeople) DismissReviews(number int) {
	for _, review := range g.list(fmt.Sprintf("GET ~/pulls/%d/reviews?", number)) {
		if review.Get("state").String() == "REQUEST_CHANGES" {
			g.call(giteaOwner, fmt.Sprintf("POST ~/pulls/%d/reviews/%s/dismissals", number, review.Get("id")), object{"message": "Settled."})
		}
	}
}

func (g *giteaPeople) Merge(number int) {
	for deadline := time.Now().Add(patience); ; time.Sleep(100 * time.Millisecond) {
		answer, err := g.try(Writer, fmt.Sprintf("POST ~/pulls/%d/merge", number), object{"Do": "merge"})
		if err == nil {
			return
		}
		if !strings.Contains(answer.Raw, "try again later") || time.Now().After(deadline) {
			g.site.t.Fatal(err)
		}
	}
}

func (g *giteaPeople) RunQueue()  { g.site.t.Fatal("Gitea has no merge queue") }
func (g *giteaPeople) FailQueue() { g.RunQueue() }

// To Gitea, a pull request is an issue too.
func (g *giteaPeople) ClosePull(number int)  { g.CloseIssue(number) }
func (g *giteaPeople) ReopenPull(number int) { g.ReopenIssue(number) }

func (g *giteaPeople) Pulls() []forge.Pull {
	var pulls []forge.Pull
	for _, p := range g.list("GET ~/pulls?state=all") {
		pull := forge.Pull{
			Number: int(p.Get("number").Int()), Title: p.Get("title").Str, Body: p.Get("body").Str, State: forge.PullState(p.Get("state").Str),
			Branch: p.Get("head.label").Str, Base: p.Get("base.label").Str, Commit: p.Get("head.sha").Str,
		}
		if p.Get("merged").Bool() {
			pull.State = forge.Merged
		}
		pulls = append(pulls, pull)
	}
	return pulls
}
