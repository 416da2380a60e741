package host

import "context"

// WatchSuspension returns a function that reports false: Windows has no Ctrl-Z.
func WatchSuspension(bool) func() bool { return func() bool { return false } }

// EndAtCtrlZ returns ctx as it is.
func EndAtCtrlZ(ctx context.Context) (_ context.Context, done func()) { return ctx, func() {} }
