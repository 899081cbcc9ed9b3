package clone

import "testing"

func TestThePullRequestLinkFollowsTheRemoteAndHasNoPassword(t *testing.T) {
	const compare, request = "/compare/main...planboard/7?expand=1",
		"/-/merge_requests/new?merge_request%5Bsource_branch%5D=planboard%2F7&merge_request%5Btarget_branch%5D=main"
	for _, c := range []struct{ remote, kind, want string }{
		{"git@github.com:team/app.git", "", "https://github.com/team/app" + compare},
		{"https://bot:secret@github.com/team/app/", "", "https://github.com/team/app" + compare},
		{"ssh://git@gitlab.example.com:2222/team/group/app.git", "", "https://gitlab.example.com/team/group/app" + request},
		{"git@code.example.com:team/app.git", "gitlab", "https://code.example.com/team/app" + request},
		{"http://gitea.example.com:3000/team/app.git", "", "http://gitea.example.com:3000/team/app" + compare},
		{"/srv/git/app.git", "", ""}, {"file:///srv/git/app.git", "", ""}, {`C:\git\app`, "", ""}, {"../app", "", ""},
	} {
		if got := forgeAt(c.remote, c.kind).pullRequestURL("main", "planboard/7"); got != c.want {
			t.Errorf("%s: got %q, want %q", c.remote, got, c.want)
		}
	}
}

func TestASubmodulesAddressIsResolvedAsGitDoesIt(t *testing.T) {
	for _, c := range []struct{ parent, address, want string }{
		{"https://example.com/team/app.git", "../lib.git", "https://example.com/team/lib.git"},
		{"https://example.com/team/app.git/", "./../../other/lib", "https://example.com/other/lib"},
		{"git@example.com:team/app.git", "../../other/lib.git", "git@example.com:other/lib.git"},
		{"git@example.com:app.git", "../lib.git", "git@example.com:lib.git"},
		{"/srv/git/app", "./lib", "/srv/git/app/lib"},
		{"/srv/git/app", "https://example.com/lib", "https://example.com/lib"},
	} {
		if got := resolveAddress(c.parent, c.address); got != c.want {
			t.Errorf("%s from %s: got %s, want %s", c.address, c.parent, got, c.want)
		}
	}
}
