//go:build !linux

package collectors

// reserve leaves the array to grow as any other.
func reserve[T any](*reservations) []T { return nil }

type reservations struct{}

func (reservations) release() {}
