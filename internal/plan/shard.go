package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gcbench/gcbench/internal/record"
)

// ParseShard reads I/N.
func ParseShard(text string) (record.Shard, error) {
	before, after, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(strings.TrimSpace(before))
	count, countErr := strconv.Atoi(strings.TrimSpace(after))
	if indexErr != nil || countErr != nil || index < 1 || index > count || count > maxCells {
		return record.Shard{}, fmt.Errorf("%q is not a shard; write I/N with I from 1 to N, such as 2/4, and N at most %d", text, maxCells)
	}
	return record.Shard{Index: index, Count: count}, nil
}

// keepShard leaves no forks to the cells of the other shards. They stay in the plan,
// so that merge can see that all the shards split the same sweep.
//
// A workload's measured cells will be compared with each other, so they go to
// one shard. Model cells are the same on any host, and are dealt out singly.
func (p *Plan) keepShard() {
	shard := p.Shard
	whole := map[string]bool{} // a search for the minimum heap needs all of a workload's collectors
	for _, c := range p.Cells {
		whole[c.Workload] = whole[c.Workload] || c.NeedsBasis()
	}
	var groups []string
	var singles []*Cell
	for _, c := range p.Cells {
		if c.Basis == record.Modelled && !whole[c.Workload] {
			singles = append(singles, c)
			continue
		}
		if !slices.Contains(groups, c.Workload) {
			groups = append(groups, c.Workload)
		}
		if slices.Index(groups, c.Workload)%shard.Count != shard.Index-1 {
			c.Forks = 0
		}
	}
	for i, c := range singles {
		if (len(groups)+i)%shard.Count != shard.Index-1 {
			c.Forks = 0
		}
	}
	if parts := len(groups) + len(singles); shard.Index > parts {
		p.warnf("shard %s is empty: a workload's measured cells stay on one host, so this sweep splits at most %d ways", shard, parts)
	}
}
