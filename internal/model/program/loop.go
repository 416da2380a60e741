package program

// Operation is what a loop repeats.
type Operation uint8

// The operations. A store's slot is a Stride past that of the last.
const (
	Chase          Operation = iota // follow a reference, in a shuffled ring of nodes
	Sum                             // add the next integer of an array
	Reread                          // load the same reference, and its node's value
	StoreYoung                      // store a fresh Leaf into a reference array
	StoreOld                        // store one old Leaf into it
	StoreNull                       // store nothing into it
	StorePrimitive                  // store an integer into an array of them
)

// Loop is one operation, repeated with no other work in between, so that its
// barrier shows. Each thread has slots of its own, and goes on in each request
// from where the last one stopped.
//
// Set-up draws a base, and gives slot i the value ValueOf(base, i). After its
// collection it shuffles a ring, since a copying collector would put the nodes
// of a finished ring in order, and collects again. A request draws a base for
// what it stores, and folds one value: the sum, or what it loaded or stored last.
type Loop struct {
	Operation Operation `json:"operation"`
	// Count is the operations in each request.
	Count int `json:"count"`
	Slots int `json:"slots"`
}

// loopStride is a prime number of slots that spans many cards. Stores to one
// card in a row would take only the barrier's path for a card that is dirty already.
const loopStride = 4099

// Stride returns the step between the slots of two stores.
func (l *Loop) Stride() int { return loopStride % l.Slots }

// RingNode is what Chase and Reread load from.
var RingNode = Layout{Kind: Node, Refs: 1, Bytes: 24}

// Primitive reports whether the slots hold integers, not references.
func (l *Loop) Primitive() bool { return l.Operation == Sum || l.Operation == StorePrimitive }

// Table returns the array of slots.
func (l *Loop) Table() Layout {
	if l.Primitive() {
		return Layout{Kind: ByteArray, Bytes: roundUp(jvmArrayHeaderBytes+valueBytes*l.Slots, 8)}
	}
	return Refs(l.Slots)
}

// amounts returns what a thread keeps, and what a request allocates.
func (l *Loop) amounts(f Format) (kept, allocated Amount) {
	kept = f.amount(l.Table())
	switch l.Operation {
	case Chase, Reread:
		kept = kept.plus(f.amount(RingNode), float64(l.Slots))
	case StoreYoung:
		kept = kept.plus(f.amount(Leaf), float64(l.Slots))
		allocated = allocated.plus(f.amount(Leaf), float64(l.Count))
	case StoreOld:
		kept = kept.plus(f.amount(Leaf), 1)
	}
	return kept, allocated
}
