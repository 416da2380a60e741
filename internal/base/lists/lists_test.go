package lists

import (
	"reflect"
	"strings"
	"testing"
)

func TestOrderIsKeptAndTheArgumentUnchanged(t *testing.T) {
	words := []string{"b", "", "A", "B", "a"}
	lower := func(word string) bool { return word == strings.ToLower(word) }
	got := [][]string{Map(words, strings.ToUpper), Filter(words, lower), Distinct(words, strings.ToLower), Map(nil, strings.ToUpper)}
	got = append(append(got, GroupBy(words, strings.ToLower)...), words)
	want := [][]string{{"B", "", "A", "B", "A"}, {"b", "", "a"}, {"b", "a"}, {}, {"b", "B"}, {""}, {"A", "a"}, {"b", "", "A", "B", "a"}}
	if !reflect.DeepEqual(got, want) || Count(words, lower) != 3 {
		t.Errorf("got %q and a count of %d, want %q and 3", got, Count(words, lower), want)
	}
}
