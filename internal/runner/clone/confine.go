package clone

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/planboard-dev/planboard/internal/runner/sandbox"
)

// maxAlternates is how deep git follows the repositories that one borrows from.
const maxAlternates = 5

// Objects returns mounts of the clone's objects and large files, and of nothing else in its folder.
func (c *Clone) Objects() []sandbox.Mount {
	return append(objectsIn(filepath.Join(c.Common, "objects"), maxAlternates),
		sandbox.ReadAs(filepath.Join(c.Common, "lfs", "objects"), filepath.Join(c.LFSStorage(), "objects"))) // where Git LFS looks, beside borrowed objects
}

func objectsIn(dir string, depth int) []sandbox.Mount {
	mounts := []sandbox.Mount{sandbox.Read(dir)}
	alternates, _ := os.ReadFile(filepath.Join(dir, "info", "alternates"))
	for line := range strings.Lines(string(alternates)) {
		if other := strings.TrimSpace(line); depth > 0 && other != "" && other[0] != '#' {
			if !filepath.IsAbs(other) {
				other = filepath.Join(dir, other)
			}
			mounts = append(mounts, objectsIn(filepath.Clean(other), depth-1)...)
		}
	}
	return mounts
}

// ConfinedPrograms returns settings that have the clone's filters and merge drivers run in the sandbox, if there is
// one. Any of them may load code from the worktree at dir, but for Git LFS and git-crypt, which need the clone.
func (c *Clone) ConfinedPrograms(dir string) (settings []string) {
	for key, command := range c.settings {
		needsClone := strings.HasPrefix(key, "filter.lfs.") || strings.HasPrefix(key, "filter.git-crypt")
		if c.Operator.Sandbox != nil && programSetting.MatchString(key) && !needsClone {
			settings = append(settings, c.Confine(dir, key, command))
		}
	}
	return settings
}

// These match each % in a command, with the letter that git replaces.
var (
	filterArgument = regexp.MustCompile(`%[f%]?`)
	driverArgument = regexp.MustCompile(`%[OABLPSXY%]?`)
)

// mergeResult stands for the one file that a merge driver may write, until git's own name for that is put in.
const mergeResult = "planboard-merge-result"

// Confine returns a setting as KEY=VALUE. If it names a program, that runs in the sandbox, and can only read dir.
func (c *Clone) Confine(dir, key, command string) string {
	if c.Operator.Sandbox == nil || !programSetting.MatchString(key) || command == "" {
		return key + "=" + command
	}
	mounts, argument := []sandbox.Mount{sandbox.Read(dir)}, filterArgument
	if strings.HasSuffix(key, ".process") { // git replaces nothing in it
		return key + "=" + c.Operator.Sandbox.OfflineScript(mounts, "/bin/sh", "-c", command)
	}
	if strings.HasPrefix(key, "merge.") {
		mounts, argument = append(mounts, sandbox.Write(filepath.Join(dir, mergeResult))), driverArgument
	}
	// What git puts in may be a worker's file name, so it becomes an argument, and no part of the script.
	var arguments []string
	script := argument.ReplaceAllStringFunc(command, func(found string) string {
		if found == "%" || found == "%%" {
			return "%"
		}
		arguments = append(arguments, found)
		return fmt.Sprintf(`"${%d}"`, len(arguments))
	})
	confined := c.Operator.Sandbox.OfflineScript(mounts, "/bin/sh", "-c", script, "sh")
	return key + "=" + strings.NewReplacer("%", "%%", mergeResult, "%A").Replace(confined) + " " + strings.Join(arguments, " ")
}

// harmless are the settings that shape a worker's commits and checkouts. Any other may hold a password or a token.
var harmless = regexp.MustCompile(`^(user\.(name|email)|init\.defaultbranch|(filter|merge|diff|i18n|index|pull|rebase)\..*|` +
	`core\.(autocrlf|eol|safecrlf|filemode|symlinks|ignorecase|precomposeunicode|whitespace|commentchar|hookspath|sparsecheckout(cone)?)|` +
	`extensions\.partialclone|remote\..+\.(url|fetch|promisor|partialclonefilter)|branch\..+\.merge|submodule\..+\.(url|active))$`)

// signIn matches the parts of an address that may sign in.
var signIn = regexp.MustCompile(`(://)[^/]*@|\?.*`)

// HarmlessSettings returns those of some settings that a sandboxed worker gets, as a settings file has them.
func HarmlessSettings(settings map[string]string) string {
	var text strings.Builder
	for key, value := range settings {
		if strings.HasSuffix(key, ".url") {
			value = signIn.ReplaceAllString(value, "$1")
		}
		if harmless.MatchString(key) && !strings.HasPrefix(key, "filter.lfs.") {
			text.WriteString(settingAsText(key, value))
		}
	}
	return text.String()
}
