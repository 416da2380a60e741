package workloads

import (
	"maps"
	"slices"
	"time"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/schema"
	"github.com/gcbench/gcbench/internal/base/suggest"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
)

func computeKey(rounds *int) schema.Key {
	return schema.Field("compute", rounds, schema.Int(0, maxRounds), "Rounds of integer mixing in each request, of about five cycles each. It allocates nothing.")
}

func waitKey(wait *time.Duration) schema.Key {
	return schema.Field("wait", wait, schema.Duration(0, time.Minute), "How long each request blocks, as for I/O, while it holds its objects.")
}

func arrivalsType() schema.Type[bool] {
	words := map[bool]string{false: "even", true: "poisson"}
	isPoisson := func(word string) bool { return word == words[true] }
	return schema.Convert(schema.Choice(words[false], words[true]), isPoisson, func(poisson bool) string { return words[poisson] }).Default(false)
}

func (k *Kind) keys() []schema.Key {
	return []schema.Key{
		schema.Field("name", &k.Name, schema.Name(), "What reports, phases and a sweep's vary call it.").Need("browse"),
		schema.Field("weight", &k.Weight, schema.Pointer(weightType()), "How often it comes, beside the other kinds. Default: 1."),
		computeKey(&k.ComputeRounds),
		waitKey(&k.Wait),
		objectsKey(&k.Objects),
	}
}

func (p *Phase) keys() []schema.Key {
	return []schema.Key{
		schema.Field("name", &p.Name, schema.Name(), "What reports and a sweep's vary call it.").Need("day"),
		schema.Field("share", &p.Share, weightType(), "Its part of an iteration's requests, beside the other phases'.").Need("0.5"),
		schema.Field("weights", &p.Weights, weightsType(), "The weights of some kinds in this phase, such as {browse: 0, report: 1}. The others keep their own."),
		schema.Field("restart", &p.Restart, schema.Bool(), "Whether it begins as a new process would: every object with a lifetime is dropped and collected."),
	}
}

func weightsType() schema.Type[map[string]float64] {
	weight := weightType()
	json := schema.Table(nil, weight.JSON)
	json.MinProperties = 1
	return schema.Type[map[string]float64]{
		JSON: json,
		Decode: func(d *yamldoc.Decoder, n *yamldoc.Node) map[string]float64 {
			if n.Kind != yamldoc.Map || len(n.Keys) == 0 {
				d.Failf(n, "this names no kind; give kinds with their weights, such as {browse: 0, report: 1}, or remove the key")
				return nil
			}
			weights := map[string]float64{}
			for i, key := range n.Keys {
				weights[key.Text] = weight.Decode(d, n.Items[i])
			}
			return weights
		},
		Encode: func(weights map[string]float64) *yamldoc.Node {
			n := &yamldoc.Node{Kind: yamldoc.Map}
			for _, name := range slices.Sorted(maps.Keys(weights)) {
				n.Keys = append(n.Keys, yamldoc.Word("weights", name))
				n.Items = append(n.Items, weight.Encode(weights[name]))
			}
			return n
		},
	}
}

// objectsOfAKind returns those of the first kind that has any, or nil.
func objectsOfAKind(root *yamldoc.Node) *yamldoc.Node {
	kinds := root.Get("kinds")
	if kinds == nil {
		return nil
	}
	for _, kind := range append([]*yamldoc.Node{kinds}, kinds.Items...) {
		if objects := kind.Get("objects"); objects != nil {
			return objects
		}
	}
	return nil
}

// checkMix holds the keys that say which requests come, and when, against each other.
func checkMix(d *yamldoc.Decoder, root *yamldoc.Node, w *Workload) {
	if w.PoissonArrivals && w.RatePerSecond == 0 {
		d.Failf(root.Get("arrivals"), `requests that run back to back have no arrivals; add a rate, such as "rate: 500/s"`)
	}
	for _, key := range []string{"compute", "wait", "objects"} {
		if n := root.Get(key); n != nil && len(w.Kinds) > 0 {
			d.Failf(n, "in a workload with kinds, each kind has its own %s; move this into the kinds that it is for", key)
		}
	}
	for i := range w.Phases {
		checkPhase(d, root.Get("phases").Item(i), &w.Phases[i], w.Kinds)
	}
	if len(w.Phases) == 0 && allWeighZero(w.Kinds, nil) {
		d.Failf(root.Get("kinds"), "every kind has a weight of 0, so no request would come; give one a weight above 0")
	}
}

// checkPhase also spells each kind in the phase's weights as the kind itself does.
func checkPhase(d *yamldoc.Decoder, n *yamldoc.Node, p *Phase, kinds []Kind) {
	if p.Share == 0 {
		d.Failf(n.Get("share"), "a phase needs a share above 0; raise it, or remove the phase")
	}
	given := n.Get("weights")
	if given == nil {
		if allWeighZero(kinds, nil) {
			d.Failf(n, "every kind has a weight of 0, so no request would come in this phase; give it weights, such as {%s: 1}", kinds[0].Name)
		}
		return
	}
	if len(kinds) == 0 {
		d.Failf(given, `the workload has no kinds to weigh; list them under "kinds", or remove this key`)
		return
	}
	names := lists.Map(kinds, func(k Kind) string { return k.Name })
	weights := map[string]float64{}
	for _, key := range given.Keys {
		i := slices.IndexFunc(names, func(name string) bool { return yamldoc.Fold(name) == yamldoc.Fold(key.Text) })
		if i < 0 {
			d.Failf(key, "%s", suggest.Unknown("kind", key.Text, names))
			return
		}
		weights[names[i]] = p.Weights[key.Text]
	}
	p.Weights = weights
	if allWeighZero(kinds, weights) {
		d.Failf(given, "every kind has a weight of 0, so no request would come in this phase; give one a weight above 0")
	}
}

func allWeighZero(kinds []Kind, replaced map[string]float64) bool {
	return len(kinds) > 0 && !slices.ContainsFunc(kinds, func(k Kind) bool {
		if weight, found := replaced[k.Name]; found {
			return weight > 0
		}
		return k.Weight == nil || *k.Weight > 0
	})
}
