package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
)

type review struct {
	Author string `json:"author"`
	Stars  int    `json:"stars"`
	Text   string `json:"text"`
}

type product struct {
	ID         int               `json:"id"`
	Name       string            `json:"name"`
	Cents      int               `json:"cents"`
	Attributes map[string]string `json:"attributes"`
	Reviews    []*review         `json:"reviews"`
}

// fetch stands for a query to a database. An id always gives the same product.
func fetch(id int) *product {
	random := rand.New(rand.NewPCG(uint64(id), 0))
	p := &product{ID: id, Name: "Product " + strconv.Itoa(id), Cents: random.IntN(100000), Attributes: map[string]string{}}
	for _, name := range []string{"colour", "size", "maker"} {
		p.Attributes[name] = name + "-" + strconv.Itoa(random.IntN(50))
	}
	for range 2 + random.IntN(6) {
		p.Reviews = append(p.Reviews, &review{
			Author: "customer-" + strconv.Itoa(random.IntN(1e6)),
			Stars:  1 + random.IntN(5),
			Text:   strings.Repeat("Does the job. ", 2+random.IntN(6)),
		})
	}
	return p
}

// catalog is a direct-mapped cache of products. It starts full, so the live heap holds still.
type catalog struct {
	slots []atomic.Pointer[product]
}

func newCatalog(size int) *catalog {
	c := &catalog{slots: make([]atomic.Pointer[product], size)}
	for id := range size {
		c.slots[id].Store(fetch(id))
	}
	return c
}

func (c *catalog) product(id int) *product {
	slot := &c.slots[id%len(c.slots)]
	p := slot.Load()
	if p.ID != id {
		p = fetch(id)
		slot.Store(p)
	}
	return p
}

// card is a product as a page lists it.
type card struct {
	Link    string   `json:"link"`
	Price   string   `json:"price"`
	Stars   float64  `json:"stars"`
	Excerpt []string `json:"excerpt"`
}

const relatedProducts = 40

// servePage answers with a product and the best rated of those near it.
func (c *catalog) servePage(w http.ResponseWriter, r *http.Request) {
	id, err := strconv.ParseUint(r.PathValue("id"), 10, 30)
	if err != nil {
		http.Error(w, "a product's id is a number", http.StatusBadRequest)
		return
	}
	var related []*card
	for offset := range relatedProducts {
		p := c.product(int(id) + 1 + offset)
		item := &card{Link: fmt.Sprintf("/products/%d", p.ID), Price: fmt.Sprintf("%d.%02d", p.Cents/100, p.Cents%100)}
		for _, review := range p.Reviews {
			item.Stars += float64(review.Stars) / float64(len(p.Reviews))
			item.Excerpt = strings.Fields(review.Text)[:3]
		}
		related = append(related, item)
	}
	slices.SortFunc(related, func(a, b *card) int { return cmp.Compare(b.Stars, a.Stars) })
	page := struct {
		Product *product `json:"product"`
		Related []*card  `json:"related"`
	}{c.product(int(id)), related[:10]}
	w.Header().Set("Content-Type", "application/json")
	if err := json.NewEncoder(w).Encode(page); err != nil {
		log.Print(err)
	}
}
