package wire

// The kernel sees to it: gcbench starts each fork with a parent-death signal.
func exitWithParent() {}
