package logreport

import (
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/gclog"
)

const dateLayout = "2006-01-02T15:04:05.000Z07:00"

func formatDuration[D ~int64](d D) string {
	if Millis(d) == unknown {
		return ""
	}
	return units.Seconds(time.Duration(d).Seconds())
}

func nameFiles(files []string) string {
	const maxNamed = 3
	if len(files) > maxNamed {
		return fmt.Sprintf("%s and %d more files", files[0], len(files)-1)
	}
	return strings.Join(files, ", ")
}

func describeStamp(at gclog.Stamp) string {
	uptime := fmt.Sprintf("%.3fs", at.Uptime.Seconds())
	switch {
	case at.HasUptime && at.HasWall:
		return uptime + " (" + at.Time().Format(dateLayout) + ")"
	case at.HasWall:
		return at.Time().Format(dateLayout)
	}
	return uptime
}

// listCounts writes "System.gc() ×2, Ergonomics ×1" for the first few groups.
func listCounts(all []Group, quote string) string {
	const maxNamed = 4
	var parts []string
	for _, g := range all[:min(len(all), maxNamed)] {
		parts = append(parts, quote+g.Name+quote+" ×"+humanize.Comma(g.Count))
	}
	if len(all) > maxNamed {
		parts = append(parts, "and others")
	}
	return strings.Join(parts, ", ")
}

func sum(all []Group) (total Totals) {
	for _, g := range all {
		total = Totals{total.Count + g.Count, total.Total + g.Total, max(total.Max, g.Max)}
		if g.Total == unknown {
			total.Total, total.Max = unknown, unknown
		}
	}
	return total
}

// describeSlope writes a trend in the unit of time that suits the span it was fitted over.
func describeSlope(bytesPerSecond float64, over Seconds) string {
	unit, name := time.Second, "second"
	if time.Duration(over) >= 2*time.Hour {
		unit, name = time.Hour, "hour"
	} else if time.Duration(over) >= 2*time.Minute {
		unit, name = time.Minute, "minute"
	}
	text := units.Bytes(bytesPerSecond*unit.Seconds()) + " per " + name
	if bytesPerSecond > 0 {
		return "+" + text
	}
	return text
}
