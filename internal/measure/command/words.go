package command

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// SplitWords takes a command line apart at its spaces, honouring quotes. Nothing is expanded.
// A backslash is plain text, as in a Windows path, except before a space, a quote or another.
func SplitWords(line string) ([]string, error) {
	var words []string
	var word strings.Builder
	var quote rune
	inWord, plain := false, true
	endWord := func() error {
		text := word.String()
		if plain && (text == "&" || strings.ContainsAny(text, "|<>;") || strings.Contains(text, "&&")) {
			return fmt.Errorf("%q has a meaning to a shell, and none reads this command; quote it if it is text, or put the command in a script", text)
		}
		if inWord {
			words = append(words, text)
		}
		word.Reset()
		inWord, plain = false, true
		return nil
	}
	runes := []rune(line)
	for i := 0; i < len(runes); i++ {
		switch r := runes[i]; {
		case r == '\\' && quote != '\'' && i+1 < len(runes) && (strings.ContainsRune(`"\`, runes[i+1]) || quote == 0 && strings.ContainsRune(` '`, runes[i+1])):
			i++
			word.WriteRune(runes[i])
			inWord = true
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote, inWord, plain = r, true, false
		case quote == 0 && unicode.IsSpace(r):
			if err := endWord(); err != nil {
				return nil, err
			}
		default:
			word.WriteRune(r)
			inWord = true
		}
	}
	if quote != 0 {
		return nil, fmt.Errorf("the quote %c is never closed; close it, or put a backslash before it", quote)
	}
	if err := endWord(); err != nil {
		return nil, err
	}
	if len(words) == 0 {
		return nil, errors.New("the command is empty; give a program and its arguments")
	}
	return words, nil
}
