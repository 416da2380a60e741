package record

// Imported describes a run that was read from another tool's output. Each of its iterations is one operation.
type Imported struct {
	// Tool names what wrote the file.
	Tool string
	// Setup is what the file says of its host and runtime, or "".
	Setup string
	// Caveats say what the file cannot show, and how to make one that can.
	Caveats []string
	// FailedPackages are those whose run failed, so that some of their benchmarks may not have run.
	FailedPackages []string
}

// PackageKey is the varied key that tells an imported benchmark from one of its name in another package.
const PackageKey = "pkg"
