package jvm

import (
	"context"
	"strings"
)

// Choice is a collector that a JVM has.
type Choice struct {
	// Name is its kind's, such as jvm/g1.
	Name string
	// Flags select it.
	Flags []string
}

// Choices asks a JVM's launcher, which need not be a JDK's, for the collectors that it has and that free memory.
func Choices(ctx context.Context, java string) ([]Choice, error) {
	var choices []Choice
	for _, a := range algorithms {
		if a.neverFrees {
			continue
		}
		for _, flags := range [][]string{{"-XX:+" + a.flag}, a.selection()} {
			_, stderr, err := runTool(ctx, java, append(flags, "-Xmx64m", "-version")...)
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			if err == nil && !strings.Contains(stderr, "Ignoring option ") {
				choices = append(choices, Choice{"jvm/" + a.name, flags})
			}
			if err == nil || !strings.Contains(err.Error(), "experimental") {
				break
			}
		}
	}
	return choices, nil
}

// CommonChoices lists the collectors that every server build of HotSpot has.
func CommonChoices() []Choice {
	var choices []Choice
	for _, a := range algorithms {
		if a.lacking == "" && !a.neverFrees {
			choices = append(choices, Choice{"jvm/" + a.name, []string{"-XX:+" + a.flag}})
		}
	}
	return choices
}
