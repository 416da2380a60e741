package intake

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/textfile"
	"github.com/gcbench/gcbench/internal/logs/counters"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/logs/profiles"
	"github.com/gcbench/gcbench/internal/logs/unwrap"
)

// Files sorts some files, or the members of archives, by what they hold. Any other text is taken for a log.
func Files(ctx context.Context, inputs []unwrap.Input) (*Sources, error) {
	s := &Sources{Subject: strings.Join(lists.Map(inputs, func(in unwrap.Input) string { return in.Name }), ", ")}
	inputs, err := unwrap.Expand(ctx, inputs)
	if err != nil {
		return nil, fault.Input(err)
	}
	var readings []counters.Reading
	for _, input := range inputs {
		if counters.IsScrape(bytes.NewReader(input.Head())) {
			reading, err := readScrape(input)
			if err != nil {
				return nil, fault.Input(textfile.Explain(input.Name, err))
			}
			if len(readings) > 0 && (reading.Collector == gclog.Go) != (readings[0].Collector == gclog.Go) {
				return nil, fault.Inputf("%s: the scrapes are of both Go and a JVM; give those of one program", input.Name)
			}
			readings = append(readings, reading)
			continue
		}
		switch file, err := profiles.From(input, profiles.CPU, profiles.Heap, profiles.Histogram); {
		// A rotated set has empty files, and an archive whatever else was in the folder.
		case errors.Is(err, profiles.ErrOtherText), err != nil && len(input.Head()) == 0 && input.InArchive():
			s.Logs = append(s.Logs, input)
		case err != nil && input.InArchive():
			s.warnf("%v; it is left out", err)
		case err != nil:
			return nil, err
		default:
			if err := s.addProfile(file); err != nil {
				return nil, err
			}
		}
	}
	s.addScrapes(readings)
	return s, nil
}

func readScrape(input unwrap.Input) (counters.Reading, error) {
	content, err := input.Open()
	if err != nil {
		return counters.Reading{}, err
	}
	defer content.Close()
	return counters.FromScrape(content)
}

func (s *Sources) addScrapes(readings []counters.Reading) {
	if len(readings) == 0 {
		return
	}
	// Scrapes that are known to be of one process may come in any order.
	started := readings[0].Values[counters.StartedAt]
	if lists.Count(readings, func(r counters.Reading) bool { return r.Values[counters.StartedAt] == started }) == len(readings) {
		slices.SortStableFunc(readings, func(a, b counters.Reading) int {
			return cmp.Compare(a.Values[counters.CPUSeconds], b.Values[counters.CPUSeconds])
		})
	}
	source := "the scrapes"
	if len(readings) == 1 {
		source = "the scrape, since the process began"
	}
	s.setSpan(source, readings...)
}

// addProfile takes two of a kind in the order of their own times, or else as they were given.
func (s *Sources) addProfile(file *profiles.File) error {
	pair := &s.Memory
	if file.Kind == profiles.CPU {
		pair = &s.CPU
	}
	switch first := pair.Latest; {
	case first == nil:
		pair.Latest = file
	case first.Kind != file.Kind:
		return fault.Inputf("%s is a %s and %s a %s; give the files of one program", first.Name, first.Kind, file.Name, file.Kind)
	case pair.Earlier != nil:
		return fault.Inputf("%s is a third %s; give one, or two for their difference", file.Name, file.Kind)
	case file.Profile != nil && 0 < file.Profile.TimeNanos && file.Profile.TimeNanos < first.Profile.TimeNanos:
		pair.Earlier = file
	default:
		*pair = Profiles{file, first}
	}
	return nil
}
