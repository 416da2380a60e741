// Server is a small shop front to try gcbench on. It keeps products in a cache
// and renders them as JSON, so it has both a live heap and short-lived garbage.
// The load example sends it requests.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"net/http/pprof"
	"os"
	"os/signal"
	"syscall"
	"time"
)

func main() {
	listen := flag.String("listen", "127.0.0.1:8080", "the `address` to listen on; port 0 picks a free one")
	addressFile := flag.String("address-file", "", "write the address in use to this `file`")
	products := flag.Int("products", 20000, "how many products the cache holds")
	profiles := flag.Bool("pprof", false, "serve profiles under /debug/pprof/")
	flag.Parse()
	if *products < 1 {
		log.Fatal("-products must be at least 1")
	}

	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})
	mux.HandleFunc("GET /products/{id}", newCatalog(*products).servePage)
	if *profiles {
		mux.HandleFunc("GET /debug/pprof/", pprof.Index)
		mux.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	}
	if err := serve(mux, *listen, *addressFile); err != nil {
		log.Fatal(err)
	}
}

// serve answers requests until the process is told to stop.
func serve(handler http.Handler, address, addressFile string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	if addressFile != "" {
		if err := os.WriteFile(addressFile, []byte(listener.Addr().String()+"\n"), 0o644); err != nil {
			return err
		}
	}
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	fmt.Println("listening on", listener.Addr())
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return server.Close()
	}
}
