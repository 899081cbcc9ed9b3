package costs

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/planboard-dev/planboard/internal/access/auth"
	"github.com/planboard-dev/planboard/internal/board"
	"github.com/planboard-dev/planboard/internal/portability/planfile"
	"github.com/planboard-dev/planboard/internal/text/say"
	"github.com/planboard-dev/planboard/wire"
)

// CSV returns all of a plan's costs for a spreadsheet. An unknown cost is an empty cell.
func (s *Service) CSV(ctx context.Context, by auth.Actor, planID string, query wire.CostQuery) ([]byte, error) {
	costs, err := s.All(ctx, by, planID, query)
	if err != nil {
		return nil, err
	}
	grouping := cmp.Or(query.By, wire.CostsByTask)
	rows := [][]string{{
		string(grouping), "name", "cost_usd", "tokens", "runs", "unpriced", "estimated", "incomplete",
		"wasted_usd", "failed_runs", "failed_unpriced", "failed_estimated",
	}}
	for _, g := range costs.Items {
		key := g.Key
		switch { // a spreadsheet would take some ids for numbers
		case g.Number > 0:
			key = board.Ref(g.Number)
		case grouping == wire.CostsByMilestone:
			key = g.Name
		}
		rows = append(rows, []string{
			planfile.Cell(key), planfile.Cell(say.CostKey(grouping, g)), dollarsCell(g.Cost), strconv.FormatInt(g.Tokens, 10),
			strconv.Itoa(g.Runs), strconv.Itoa(g.Unpriced), strconv.Itoa(g.Estimated), strconv.Itoa(g.Incomplete),
			dollarsCell(g.Wasted), strconv.Itoa(g.Wasted.Runs), strconv.Itoa(g.Wasted.Unpriced), strconv.Itoa(g.Wasted.Estimated),
		})
	}
	file := []byte("\ufeff") // without it, Excel does not take the file for UTF-8
	for _, row := range rows {
		file = append(file, strings.Join(row, ",")+"\r\n"...)
	}
	return file, nil
}

func dollarsCell(cost wire.Cost) string {
	switch {
	case cost.Runs == 0:
		return "0"
	case cost.CostUSD == nil:
		return ""
	}
	return say.Decimal(*cost.CostUSD)
}
