package main

import (
	"hash/crc32"
	"math/rand/v2"
	"strconv"
	"strings"
)

// churn keeps nothing, and splits every line into new strings.
func churn() func() {
	line := strings.Repeat("key=value,", 20)
	return func() {
		for range 100 {
			fields = parse(line)
		}
	}
}

var fields []*field //nolint:unused // it is written so that the fields escape to the heap

type field struct{ key, value string }

func parse(line string) (parsed []*field) {
	for item := range strings.SplitSeq(line, ",") {
		key, value, _ := strings.Cut(item, "=")
		parsed = append(parsed, &field{key, strings.ToUpper(value)})
	}
	return parsed
}

type entry struct {
	name          string
	next, related *entry
}

// cache fills a cache of small linked entries and hardly touches it again.
// Its requests allocate one plain buffer each.
func cache(size int) func() {
	random := rand.New(rand.NewPCG(1, 1))
	entries := make([]*entry, size)
	for i := range entries {
		entries[i] = &entry{name: "entry " + strconv.Itoa(i)}
	}
	for _, e := range entries {
		e.next, e.related = entries[random.IntN(size)], entries[random.IntN(size)]
	}
	return func() { respond(entries[0].name) }
}

// tight holds plain rows, which are cheap to collect until GOMEMLIMIT leaves no room above them.
func tight(size int) func() {
	rows := make([][]byte, size/5)
	for i := range rows {
		rows[i] = make([]byte, 512)
	}
	return func() { respond(string(rows[0][:8])) }
}

// calm computes, and allocates nothing.
func calm() func() {
	buffer := make([]byte, 4096)
	return func() { checksum += crc32.ChecksumIEEE(buffer) }
}

var (
	response []byte
	checksum uint32
)

func respond(text string) {
	response = make([]byte, 4096)
	copy(response, text)
	for _, b := range response {
		checksum = 31*checksum + uint32(b)
	}
}
