package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/planboard-dev/planboard/internal/planner/schedule"
	"github.com/planboard-dev/planboard/internal/planner/schedule/check"
)

// published holds the shortest makespans in the results of github.com/ignac8/msrcpsp, for the instances of
// Myszkowski, Skowroński, Olech and Oślizło.
var published = map[string]float64{
	"100_10_26_15": 234, "100_10_27_9_D2": 207, "100_10_47_9": 253, "100_10_48_15": 244, "100_10_64_9": 242, "100_10_65_15": 243,
	"100_20_22_15": 126, "100_20_23_9_D1": 172, "100_20_46_15": 161, "100_20_47_9": 124, "100_20_65_15": 205, "100_20_65_9": 125,
	"100_5_20_9_D3": 387, "100_5_22_15": 485, "100_5_46_15": 529, "100_5_48_9": 491, "100_5_64_15": 482, "100_5_64_9": 475,
	"200_10_128_15": 460, "200_10_135_9_D6": 534, "200_10_50_15": 485, "200_10_50_9": 486, "200_10_84_9": 506, "200_10_85_15": 474,
	"200_20_145_15": 236, "200_20_150_9_D5": 900, "200_20_54_15": 257, "200_20_55_9": 247, "200_20_97_15": 336, "200_20_97_9": 241,
	"200_40_130_9_D4": 513, "200_40_133_15": 136, "200_40_45_15": 159, "200_40_45_9": 138, "200_40_90_9": 135, "200_40_91_15": 131,
}

// imopseRows returns a row for each instance in a folder, and one for their mean.
func imopseRows(dir string) (rows []benchmark, err error) {
	paths, _ := filepath.Glob(filepath.Join(dir, "*.def")) // a bad pattern matches nothing
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s has no .def files", dir)
	}
	var sum, known float64
	for _, path := range paths {
		p, err := readIMOPSE(path)
		if err != nil {
			return nil, err
		}
		rows = append(rows, func(ctx context.Context, _ *rig, _ plan) (result, error) {
			ctx, stop := context.WithTimeout(ctx, time.Second)
			defer stop()
			s, name := schedule.Optimise(ctx, p, schedule.Search{}), strings.TrimSuffix(filepath.Base(path), ".def")
			row := result{what: "iMOPSE " + name, figure: fmt.Sprintf("%v (bound %v)", s.Makespan, s.LowerBound), baseline: "none published", met: true}
			if best, ok := published[name]; ok {
				sum, known = sum+s.Makespan/best, known+1
				row.baseline, row.ratio, row.target, row.met = fmt.Sprint(best, " published"), fmt.Sprintf("%.3f", s.Makespan/best), "1.01 at most", s.Makespan <= 1.01*best
			}
			return row, check.Schedule(p, s)
		})
	}
	return append(rows, func(context.Context, *rig, plan) (result, error) {
		return result{what: fmt.Sprintf("iMOPSE, the mean of %v", known), ratio: fmt.Sprintf("%.3f", sum/max(known, 1)), target: "1 at most", met: sum <= known}, nil
	}), nil
}
