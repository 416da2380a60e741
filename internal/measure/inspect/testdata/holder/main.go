// Holder keeps 64 MiB, collects three times, says so and waits.
package main

import (
	"os"
	"runtime"
	"time"
)

var held []byte

func main() {
	held = make([]byte, 64<<20)
	for i := 0; i < 3; i++ {
		runtime.GC()
	}
	_, _ = os.Stdout.WriteString("ready\n")
	time.Sleep(time.Minute)
}
