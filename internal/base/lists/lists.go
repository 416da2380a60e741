// Package lists holds the operations on slices that package slices lacks. None changes its argument.
package lists

import "slices"

// Map returns f of each item. The result is never nil.
func Map[T, U any](items []T, f func(T) U) []U {
	all := make([]U, len(items))
	for i, item := range items {
		all[i] = f(item)
	}
	return all
}

// Filter returns the items that pass.
func Filter[T any](items []T, pass func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !pass(item) })
}

// Count returns how many items pass.
func Count[T any](items []T, pass func(T) bool) int { return len(Filter(items, pass)) }

// GroupBy groups items by a key, in order of first appearance.
func GroupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	places := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, found := places[k]; !found {
			places[k], groups = len(groups), append(groups, nil)
		}
		groups[places[k]] = append(groups[places[k]], item)
	}
	return groups
}

// FirstOfEach returns the first item that has each key, in their order.
func FirstOfEach[T any, K comparable](items []T, key func(T) K) []T {
	return Map(GroupBy(items, key), func(same []T) T { return same[0] })
}

// Distinct returns each name that the items have, once, in order of first appearance. It leaves out the empty one.
func Distinct[T any](items []T, name func(T) string) (names []string) {
	for _, item := range items {
		if n := name(item); n != "" && !slices.Contains(names, n) {
			names = append(names, n)
		}
	}
	return names
}
