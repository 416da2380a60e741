package record

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// difference names the first thing that would make two runs' forks unlike, or returns "".
func difference(was, now *Manifest) string {
	if len(was.Parts) > 0 {
		return "it was merged from other runs, and it is those that can be resumed"
	}
	if was.Shard != now.Shard && was.Shard.Count == 0 {
		return "it was started without --shard"
	} else if was.Shard != now.Shard {
		return "it was started with --shard " + was.Shard.String()
	}
	if !was.Host.Like(now.Host) {
		return fmt.Sprintf("it ran on another kind of host (%s, %d CPUs)", was.Host.CPUModel, was.Host.CPUs)
	}
	if was.Gcbench != now.Gcbench {
		return fmt.Sprintf("it was started by gcbench %s, and this is %s", was.Gcbench, now.Gcbench)
	}
	switch {
	case was.Against == nil && now.Against != nil:
		return "it was started without --against"
	case was.Against != nil && (now.Against == nil || now.Against.Commit != was.Against.Commit):
		return "it was started with --against " + was.Against.Commit
	case was.Against != nil && (was.Against.Threshold != now.Against.Threshold || !slices.Equal(was.Against.Metrics, now.Against.Metrics)):
		return "it was started with another --threshold or --metric, which compare can change afterwards"
	}
	for i, c := range now.Cells[:min(len(now.Cells), len(was.Cells))] {
		if c.Key() == was.Cells[i].Key() && c.Build != was.Cells[i].Build {
			return "the program of " + c.Workload + " has changed"
		}
	}
	if change := changedKey(was.Sweep, now.Sweep); change != "" {
		return "the sweep has changed: " + change
	}
	return cmp.Or(changedItem("workloads", was.Workloads, now.Workloads),
		changedItem("collectors", was.Collectors, now.Collectors), changedItem("cells", was.Cells, now.Cells))
}

func changedItem[T any](list string, was, now []T) string {
	if len(was) != len(now) {
		return fmt.Sprintf("the sweep has changed: it had %d %s and now has %d", len(was), list, len(now))
	}
	for i := range was {
		if change := changedKey(was[i], now[i]); change != "" {
			return fmt.Sprintf("the sweep has changed: in item %d of its %s, %s", i+1, list, change)
		}
	}
	return ""
}

// changedKey compares two values by the keys that they have in the manifest.
func changedKey[T any](was, now T) string {
	var keys [2]map[string]json.RawMessage
	for i, value := range []T{was, now} {
		encoded, err := json.Marshal(value)
		if err == nil {
			err = json.Unmarshal(encoded, &keys[i])
		}
		if err != nil {
			return err.Error()
		}
	}
	all := slices.AppendSeq(slices.Collect(maps.Keys(keys[0])), maps.Keys(keys[1]))
	for _, key := range slices.Sorted(slices.Values(all)) {
		if before, after := string(keys[0][key]), string(keys[1][key]); before != after {
			const maxShown = 80
			if len(before)+len(after) > maxShown {
				return key + " differs"
			}
			return fmt.Sprintf("%s was %s and is now %s", key, cmp.Or(before, "not set"), cmp.Or(after, "not set"))
		}
	}
	return ""
}
