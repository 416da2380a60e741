// Xalan writes a file of orders to standard output, for Apache Xalan to
// transform with report.xsl. The same number of orders always gives the same file.
package main

import (
	"bufio"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
)

func main() {
	orders := flag.Int("orders", 5000, "how many orders to write")
	flag.Parse()
	random := rand.New(rand.NewPCG(1, 0))
	out := bufio.NewWriter(os.Stdout)
	fmt.Fprintln(out, "<orders>")
	for id := range *orders {
		fmt.Fprintf(out, "  <order id=\"%d\" customer=\"customer-%03d\" date=\"2024-%02d-%02d\">\n", id, random.IntN(500), 1+random.IntN(12), 1+random.IntN(28))
		for range 1 + random.IntN(6) {
			fmt.Fprintf(out, "    <item quantity=\"%d\" cents=\"%d\">spare part %d, boxed</item>\n", 1+random.IntN(9), 100+random.IntN(20000), random.IntN(2000))
		}
		fmt.Fprintln(out, "  </order>")
	}
	fmt.Fprintln(out, "</orders>")
	if err := out.Flush(); err != nil {
		log.Fatal(err)
	}
}
