// Package reserve makes arrays that grow without a copy.
package reserve

// Set is the arrays that are released together. The zero Set is empty.
type Set struct{ mappings [][]byte }
