package main

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/planboard-dev/planboard/internal/planner/schedule"
	"github.com/planboard-dev/planboard/internal/text/textfile"
)

var (
	skillLevel = regexp.MustCompile(`(?i)Q(\d+)\s*:\s*(\d+)`)
	numbers    = regexp.MustCompile(`\d+`)
	imopseRow  = regexp.MustCompile(`^\s*(\d+)\s+([\d.]+)\s(.*)`)
)

// readIMOPSE reads an instance of the multi-skill project scheduling benchmark. A resource is an agent with
// one slot, who can do the tasks that need one of its skills at its level or below.
func readIMOPSE(path string) (p schedule.Problem, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return p, err
	}
	text, err := textfile.Decode(string(data))
	if err != nil {
		return p, fmt.Errorf("%s: %w", path, err)
	}
	var section string
	var levels []map[string]int
	var after [][]string
	jobs := map[string]int{}
	for line := range strings.Lines(text) {
		if first, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(line)), "id"); first == "resource" || first == "task" {
			section = first
		}
		row := imopseRow.FindStringSubmatch(line)
		if row == nil || section == "" {
			continue
		}
		skills := map[string]int{}
		for _, skill := range skillLevel.FindAllStringSubmatch(row[3], -1) {
			level, _ := strconv.Atoi(skill[2]) // it is digits
			skills[skill[1]] = level + 1
		}
		if section == "resource" {
			levels, p.Slots = append(levels, skills), append(p.Slots, 1)
			continue
		}
		job := schedule.Job{Agents: able(levels, skills)}
		if job.Effort, err = strconv.ParseFloat(row[2], 64); err != nil || len(job.Agents) == 0 {
			return p, fmt.Errorf("%s: task %s has a bad duration, or a skill that nobody has", path, row[1])
		}
		jobs[row[1]], p.Jobs = len(p.Jobs), append(p.Jobs, job)
		after = append(after, numbers.FindAllString(skillLevel.ReplaceAllString(row[3], ""), -1))
	}
	for j, ids := range after {
		for _, id := range ids {
			first, ok := jobs[id]
			if !ok {
				return p, fmt.Errorf("%s: no task has the id %s", path, id)
			}
			p.Jobs[j].After = append(p.Jobs[j].After, first)
		}
	}
	if len(p.Jobs) == 0 {
		return p, fmt.Errorf("%s has no tasks in the iMOPSE format", path)
	}
	return p, nil
}

func able(levels []map[string]int, needs map[string]int) (agents []int) {
	for agent, has := range levels {
		enough := true
		for skill, level := range needs {
			enough = enough && has[skill] >= level
		}
		if enough {
			agents = append(agents, agent)
		}
	}
	return agents
}
