package settings

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/planboard-dev/planboard/handlers/ui/door"
	"github.com/planboard-dev/planboard/internal/fault"
	"github.com/planboard-dev/planboard/internal/text/remote"
	views "github.com/planboard-dev/planboard/views/settings"
	"github.com/planboard-dev/planboard/wire"
)

func (h handlers) showRepos(w http.ResponseWriter, r *door.Request) error {
	return h.renderRepos(w, r, "", nil)
}

func (h handlers) renderRepos(w http.ResponseWriter, r *door.Request, form string, refused error) (err error) {
	if err := r.By.Can(wire.RoleAdmin, r.ID()); err != nil {
		return err
	}
	v := views.Repos{Site: h.Gate.URL(r.Request, ""), Saved: r.Query("saved")}
	if v.Plan, err = h.App.Plans.Get(r.Context(), r.By, r.ID()); err != nil {
		return err
	}
	joined, err := h.App.Repos.List(r.Context(), r.By, r.ID(), wire.Paging{})
	if err != nil {
		return err
	}
	forges, err := h.App.Repos.Forges(r.Context(), r.By, wire.Paging{})
	if err != nil && !fault.Is(err, fault.KindForbidden) {
		return err
	}
	v.Joined, v.Forges = joined.Items, forges.Items
	var status int
	v.Refusal, status = h.Outcome(w, r, form, refused)
	return door.Render(w, r, status, views.ReposPage(v))
}

// answerRepos answers one of the page's forms. saved is the form that is then marked as saved.
func (h handlers) answerRepos(w http.ResponseWriter, r *door.Request, form, saved string, err error) error {
	if fault.Is(err, fault.KindNotFound) { // the form is no longer on the page
		return err
	}
	if err != nil {
		return h.renderRepos(w, r, form, err)
	}
	return h.Redirect(w, "/plans/"+r.ID()+"/repos?saved="+url.QueryEscape(saved))
}

func (h handlers) joinRepo(w http.ResponseWriter, r *door.Request) error {
	repo, err := h.join(r)
	return h.answerRepos(w, r, views.FormJoin, views.RepoForm(repo.Name), inFormWords(err))
}

// join also has the plan's new cards go into the repository, unless they go somewhere already.
func (h handlers) join(r *door.Request) (none wire.Repo, err error) {
	plan, err := h.App.Plans.Get(r.Context(), r.By, r.ID())
	if err != nil {
		return none, err
	}
	known, err := h.App.Repos.Forges(r.Context(), r.By, wire.Paging{})
	if err != nil {
		return none, err
	}
	fields, err := remote.Join(r.Text("address"), wire.ForgeKind(r.Text("kind")), r.Text("token"), known.Items)
	if err != nil {
		return none, err
	}
	fields.Merge, fields.IssueLabel = wire.MergeMethod(r.Text("merge")), r.Text("issue_label")
	name := strings.TrimPrefix(strings.TrimSpace(r.Text("name")), wire.RepoWorkspace)
	if usual := plan.DefaultRepo(); name == "" && !slices.Contains(plan.JoinedRepos, usual) {
		name = usual
	}
	name = cmp.Or(name, path.Base(fields.Path))
	if slices.Contains(plan.JoinedRepos, name) {
		return none, fault.Conflict("repo_joined", "is %s, which is joined already; change that above, or give this one another name", name).On("name")
	}
	repo, err := h.App.Repos.Join(r.Context(), r.By, h.Gate.URL(r.Request, ""), plan.ID, name, fields)
	if err == nil && plan.Defaults.Workspace.Value == "scratch" {
		plan.Defaults.Workspace = wire.Set(wire.RepoWorkspace + name)
		_, err = h.App.Plans.Update(r.Context(), r.By, plan.ID, wire.PlanPatch{WorkflowFields: wire.WorkflowFields{Defaults: wire.Set(plan.Defaults)}})
	}
	return repo, err
}

// formFields are the join form's names for the fields that an operation may refuse.
var formFields = map[string]string{
	"path": "address", "forge": "address", "set_forge.name": "address", "set_forge.url": "address", "set_forge.kind": "kind", "set_forge.token": "token",
}

func inFormWords(err error) error {
	switch {
	case errors.Is(err, remote.ErrNoPage):
		return fault.Invalid("address", "invalid_value", "must be a repository's page or its clone address, such as https://github.com/acme/app")
	case errors.Is(err, remote.ErrNoKind):
		return fault.Invalid("kind", "required", "cannot be told from that address; choose one")
	case errors.Is(err, remote.ErrNoToken):
		return fault.Invalid("token", "required", "is required, since the server has none for that forge; make one there")
	}
	if refusal, ok := errors.AsType[*fault.Error](err); ok && formFields[refusal.Field] != "" {
		renamed := *refusal
		renamed.Field = formFields[refusal.Field]
		return &renamed
	}
	return err
}

// lending is for the forms that use a forge's token.
func lending(handle func(http.ResponseWriter, *door.Request) error) func(http.ResponseWriter, *door.Request) error {
	return func(w http.ResponseWriter, r *door.Request) error {
		if err := cmp.Or(r.By.Can(wire.RoleAdmin, r.ID()), r.By.CanEverywhere(wire.RoleAdmin)); err != nil {
			return err
		}
		return handle(w, r)
	}
}

func (h handlers) editRepo(w http.ResponseWriter, r *door.Request) error {
	joined, err := h.App.Repos.List(r.Context(), r.By, r.ID(), wire.Paging{})
	i := slices.IndexFunc(joined.Items, func(repo wire.Repo) bool { return repo.Name == r.Text("name") })
	if i < 0 {
		return cmp.Or[error](err, fault.NotFound("repository"))
	}
	repo := joined.Items[i]
	fields := wire.RepoFields{Forge: repo.Forge, Path: repo.Path, Merge: wire.MergeMethod(r.Text("merge")), IssueLabel: r.Text("issue_label")}
	_, err = h.App.Repos.Join(r.Context(), r.By, h.Gate.URL(r.Request, ""), r.ID(), repo.Name, fields)
	return h.answerRepos(w, r, views.RepoForm(repo.Name), views.RepoForm(repo.Name), err)
}

func (h handlers) removeRepo(w http.ResponseWriter, r *door.Request) error {
	return h.answerRepos(w, r, views.RepoForm(r.Text("name")), "", h.App.Repos.Part(r.Context(), r.By, r.ID(), r.Text("name")))
}

func (h handlers) editForge(w http.ResponseWriter, r *door.Request) error {
	forge, err := h.App.Repos.Forge(r.Context(), r.By, r.Text("name"))
	if err != nil {
		return err
	}
	fields := wire.ForgeFields{Kind: forge.Kind, URL: forge.URL, Token: r.Text("token")}
	if secret := r.Text("webhook_secret"); secret != "" {
		fields.WebhookSecret = wire.Set(secret)
	}
	_, err = h.App.Repos.SetForge(r.Context(), r.By, forge.Name, fields)
	return h.answerRepos(w, r, views.ForgeForm(forge.Name), views.ForgeForm(forge.Name), err)
}

func (h handlers) removeForge(w http.ResponseWriter, r *door.Request) error {
	return h.answerRepos(w, r, views.ForgeForm(r.Text("name")), "", h.App.Repos.RemoveForge(r.Context(), r.By, r.Text("name")))
}
