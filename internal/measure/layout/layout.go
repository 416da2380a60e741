// Package layout has the go command link a program with its functions in a random order. Where a
// function lies can move a program's speed by a few percent, and is the same in every fork of one binary.
package layout

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Flag is the linker's flag for one layout. Seeds are above 0.
func Flag(seed int64) string { return fmt.Sprint("-randlayout=", seed) }

// goflagsWord splits GOFLAGS as the go command does: quotes may stand around a whole word, and nothing escapes them.
var goflagsWord = regexp.MustCompile(`'([^']*)'|"([^"]*)"|(\S+)`)

// isLinkerFlag matches -ldflags, with its value or without.
var isLinkerFlag = regexp.MustCompile(`^--?ldflags(=|$)`)

// InArguments adds linker flags to each -ldflags among a go command's arguments, since only the last that applies counts.
func InArguments(args []string, flags string) []string {
	merged := slices.Clone(args)
	for i, arg := range args {
		switch {
		case !isLinkerFlag.MatchString(arg):
		case strings.Contains(arg, "="):
			merged[i] += " " + flags
		case i+1 < len(args):
			merged[i+1] += " " + flags
		}
	}
	return merged
}

// InGOFLAGS returns a GOFLAGS that gives the linker those flags, beside any that it gave before.
func InGOFLAGS(goflags, flags string) (string, error) {
	words := []string{"-ldflags="}
	for _, match := range goflagsWord.FindAllStringSubmatch(goflags, -1) {
		words = append(words, match[1]+match[2]+match[3])
	}
	words = InArguments(words, flags)
	for i, word := range words {
		switch {
		case !strings.ContainsAny(word, " \t\n\r"):
		case !strings.Contains(word, "'"):
			words[i] = "'" + word + "'"
		case !strings.Contains(word, `"`):
			words[i] = `"` + word + `"`
		default:
			return "", errors.New("its -ldflags in GOFLAGS hold both kinds of quote, so nothing can be added to them")
		}
	}
	return strings.Join(words, " "), nil
}
