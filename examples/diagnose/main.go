// Command diagnose holds small programs, each with one planted cause of GC cost,
// to try 'gcbench diagnose' on. See docs/diagnose.md.
package main

import (
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	_ "net/http/pprof"
	"os"
	"runtime"
	"runtime/pprof"
	"time"
)

func main() {
	duration := flag.Duration("for", 3*time.Second, "how long to run")
	entries := flag.Int("entries", 500_000, "the size of what cache and tight hold")
	listen := flag.String("listen", "", "serve net/http/pprof at this `address`, and print its URL")
	cpuPath := flag.String("cpuprofile", "", "write a CPU profile to this `file`")
	heapPath := flag.String("memprofile", "", "write a heap profile to this `file`")
	flag.Parse()

	var step func()
	switch flag.Arg(0) {
	case "churn":
		step = churn()
	case "cache":
		step = cache(*entries)
	case "tight":
		step = tight(*entries)
	case "calm":
		step = calm()
	default:
		log.Fatal("name a program: churn, cache, tight or calm")
	}
	if *listen != "" {
		listener, err := net.Listen("tcp", *listen)
		check(err)
		fmt.Printf("http://%s/debug/pprof/\n", listener.Addr())
		go func() { check(http.Serve(listener, nil)) }()
	}
	if *cpuPath != "" {
		file, err := os.Create(*cpuPath)
		check(err)
		check(pprof.StartCPUProfile(file))
		defer pprof.StopCPUProfile()
	}
	for start := time.Now(); time.Since(start) < *duration; {
		step()
	}
	if *heapPath != "" {
		file, err := os.Create(*heapPath)
		check(err)
		check(pprof.WriteHeapProfile(file))
		check(file.Close())
	}
	runtime.KeepAlive(step)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
