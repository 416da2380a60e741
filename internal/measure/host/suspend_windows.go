package host

// WatchSuspension returns a function that reports false: Windows has no Ctrl-Z.
func WatchSuspension() func() bool { return func() bool { return false } }
