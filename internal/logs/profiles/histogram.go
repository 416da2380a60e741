package profiles

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// maxHeapBytes is far above any heap, and keeps sums from overflowing.
const maxHeapBytes = 1 << 50

func isHeader(line string) bool {
	fields := strings.Fields(line)
	return len(fields) >= 3 && slices.EqualFunc(fields[:3], []string{"num", "#instances", "#bytes"}, strings.EqualFold)
}

// readHistogram reads what jcmd's GC.class_histogram and jmap -histo print:
//
//	 num     #instances         #bytes  class name (module)
//	-------------------------------------------------------
//	   1:          8231         412040  [B (java.base@17)
//	Total         27135        1303512
func readHistogram(text string) (*Memory, error) {
	t := newTally()
	var sum Amount
	var begun, ended, whole bool
	number := 0
	for line := range lines(text) {
		number++
		fields := strings.Fields(line)
		switch {
		case isHeader(line) && begun:
			return nil, fmt.Errorf("line %d: a second class histogram begins; keep one in a file", number)
		case isHeader(line):
			begun = true
		case !begun, ended, len(fields) == 0, strings.HasPrefix(fields[0], "--"), fields[0] == "...":
		case strings.EqualFold(fields[0], "Total"):
			total, ok := readAmount(fields)
			if ok && (total.Bytes < sum.Bytes || total.Objects < sum.Objects) {
				return nil, fmt.Errorf("line %d: the class histogram is damaged: its rows add up to %d objects and %d bytes, which is over its total; save the output again", number, sum.Objects, sum.Bytes)
			}
			ended, whole = true, total == sum
		case sum.Objects > 0 && (fields[0][0] < '0' || fields[0][0] > '9'):
			ended = true // a prompt or the like follows the rows that head kept
		default:
			amount, ok := readAmount(fields)
			if !ok || len(fields) < 4 || !strings.HasSuffix(fields[0], ":") || sum.Bytes > maxHeapBytes {
				return nil, fmt.Errorf("line %d: the class histogram is truncated or damaged: a row is a rank, objects, bytes and a class; save the output again", number)
			}
			sum = Amount{sum.Bytes + amount.Bytes, sum.Objects + amount.Objects}
			if amount.Objects > 0 {
				t.add(Place{Name: className(fields[3])}, amount.Bytes/amount.Objects, Usage{Live: amount})
			}
		}
	}
	if !ended && sum.Objects == 0 {
		return nil, fmt.Errorf("line %d: the class histogram is truncated before its first class; save the whole output", number)
	}
	m := t.memory()
	m.Partial = !whole
	return m, nil
}

func readAmount(fields []string) (Amount, bool) {
	if len(fields) < 3 {
		return Amount{}, false
	}
	objects, objectsErr := strconv.ParseInt(fields[1], 10, 64)
	size, sizeErr := strconv.ParseInt(fields[2], 10, 64)
	ok := objectsErr == nil && sizeErr == nil && objects >= 0 && objects <= size && size <= maxHeapBytes && (objects > 0 || size == 0)
	return Amount{size, objects}, ok
}

// className turns the JVM's name of an array, such as [B or [Ljava.lang.String;, into Java's.
func className(name string) string {
	element := strings.TrimLeft(name, "[")
	brackets := strings.Repeat("[]", len(name)-len(element))
	if brackets == "" {
		return name
	}
	if i := strings.Index("BCDFIJSZ", element); len(element) == 1 && i >= 0 {
		return primitives[i] + brackets
	}
	return strings.TrimSuffix(strings.TrimPrefix(element, "L"), ";") + brackets
}

var primitives = []string{"byte", "char", "double", "float", "int", "long", "short", "boolean"}

// PointerFree reports whether a histogram's class is an array of primitives, which no collector looks into.
func PointerFree(class string) bool {
	element, isArray := strings.CutSuffix(class, "[]")
	return isArray && (slices.Contains(primitives, element) || element == "jdk.internal.vm.FillerElement")
}

func lines(text string) iter.Seq[string] {
	return strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text))
}
