package record

// Handle is what a results.Run is made of. Packages of this module convert a pointer to either into the other,
// while other modules, which cannot name this type, see nothing of the records.
type Handle struct{ run *Run }

// NewHandle wraps a run, for a conversion to *results.Run.
func NewHandle(run *Run) *Handle { return &Handle{run} }

// Unwrap returns the run behind a handle.
func Unwrap(h *Handle) *Run { return h.run }
