// Load sends a fixed number of requests to the server example, and prints
// percentiles of their latency. Each connection waits for its answer before it
// asks again, so the work is the same however fast the server is.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
)

// productIDs is a little more than the server's default cache holds, so that some requests miss.
const productIDs = 22000

func main() {
	address := flag.String("address", "127.0.0.1:8080", "the server's `host:port`")
	addressFile := flag.String("address-file", "", "read the address from this `file` instead")
	requests := flag.Int("requests", 5000, "how many requests to send")
	connections := flag.Int("connections", 4, "how many to have under way at once")
	pause := flag.Duration("pause", 0, "how long each connection waits between requests")
	flag.Parse()
	if *requests < 1 || *connections < 1 {
		log.Fatal("-requests and -connections must be at least 1")
	}
	if *addressFile != "" {
		text, err := os.ReadFile(*addressFile)
		if err != nil {
			log.Fatal(err)
		}
		*address = strings.TrimSpace(string(text))
	}

	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: *connections}, Timeout: 30 * time.Second}
	latencies := make([]time.Duration, *requests)
	failures := make([]error, *connections)
	began := time.Now()
	var senders sync.WaitGroup
	for connection := range *connections {
		senders.Go(func() {
			random := rand.New(rand.NewPCG(uint64(connection), 0))
			for i := connection; i < *requests && failures[connection] == nil; i += *connections {
				sent := time.Now()
				failures[connection] = get(client, fmt.Sprintf("http://%s/products/%d", *address, random.IntN(productIDs)))
				latencies[i] = time.Since(sent)
				time.Sleep(*pause)
			}
		})
	}
	senders.Wait()
	if err := errors.Join(failures...); err != nil {
		log.Fatal(err)
	}

	fmt.Printf("%d requests in %v\n", *requests, time.Since(began).Round(time.Millisecond))
	slices.Sort(latencies)
	for _, percent := range []int{50, 99} {
		rank := (len(latencies)*percent + 99) / 100
		fmt.Printf("p%d %.3fms\n", percent, latencies[rank-1].Seconds()*1000)
	}
}

func get(client *http.Client, url string) error {
	response, err := client.Get(url)
	if err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, response.Body)
	if response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s answered %s", url, response.Status)
	}
	return errors.Join(err, response.Body.Close())
}
