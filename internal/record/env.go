package record

import (
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// setsRuntime reports whether an environment variable is a setting of Go, a JVM or their allocator. Any other may hold a secret.
func setsRuntime(name string) bool {
	return slices.Contains([]string{
		"GOGC", "GOMEMLIMIT", "GOMAXPROCS", "GODEBUG", "GOTRACEBACK", "GORACE", "GOEXPERIMENT", "GOFLAGS", "GOTOOLCHAIN", "GOROOT",
		"GOOS", "GOARCH", "GOAMD64", "GOARM", "GOARM64", "GO386", "GOPPC64", "GORISCV64", "GOFIPS140", "CGO_ENABLED",
		"JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS", "JAVA_HOME",
		"MALLOC_ARENA_MAX", "MALLOC_CONF", "GLIBC_TUNABLES", "LD_PRELOAD",
	}, name)
}

// MayBeSecret reports whether a variable's value must stay out of a run folder. A JVM's options may set a password too.
func MayBeSecret(name, value string) bool {
	value = strings.ToLower(value)
	return !setsRuntime(name) || slices.ContainsFunc([]string{"passw", "secret", "token", "key="}, func(word string) bool { return strings.Contains(value, word) })
}

// concealer takes the values of variables out of a manifest's workloads, since people share run folders.
type concealer struct {
	// varied holds the settings that the cells' labels show anyway, tidied.
	varied map[Setting]bool
	// digests saves working one out for each choice of a workload's varied keys.
	digests map[[2]string]string
}

// concealed returns a manifest in which each variable that is not varied and does not set the runtime has moved
// from its workload's env to env_digests. A manifest that is so already comes back the same.
func (m *Manifest) concealed() (*Manifest, error) {
	c := concealer{map[Setting]bool{}, map[[2]string]string{}}
	for _, cell := range m.Cells {
		for _, s := range cell.Vary {
			c.varied[Setting{s.Key, tidied(unquoted(s.Value))}] = true
		}
	}
	safe := *m
	safe.Workloads = slices.Clone(m.Workloads)
	for i, workload := range safe.Workloads {
		var err error
		if safe.Workloads[i], err = c.conceal(workload); err != nil {
			return nil, fmt.Errorf("workload %d of the manifest: %w", i+1, err)
		}
	}
	return &safe, nil
}

func (c concealer) conceal(workload json.RawMessage) (json.RawMessage, error) {
	var given struct {
		Name string   `json:"name"`
		Env  []string `json:"env"`
	}
	if err := json.Unmarshal(workload, &given); err != nil {
		return nil, err
	}
	var shown []string
	digests := map[string]string{}
	for _, item := range given.Env {
		name, value, _ := strings.Cut(item, "=")
		if !MayBeSecret(name, value) || c.varied[Setting{variablePrefix + strings.ToLower(name), tidied(value)}] {
			shown = append(shown, item)
			continue
		}
		var err error
		if digests[name], err = c.digest(given.Name+" "+name, value); err != nil {
			return nil, err
		}
	}
	if len(digests) == 0 {
		return workload, nil
	}
	var keys map[string]json.RawMessage
	if err := json.Unmarshal(workload, &keys); err != nil {
		return nil, err
	}
	delete(keys, "env")
	if len(shown) > 0 {
		keys["env"], _ = json.Marshal(shown) // text always encodes
	}
	keys["env_digests"], _ = json.Marshal(digests)
	return json.Marshal(keys)
}

// digest is salted, so that no table of known hashes has it, and slow to guess at. It is the same in every run, so that runs can be held against each other.
func (c concealer) digest(salt, value string) (string, error) {
	// Some tens of milliseconds, which a run pays once for each variable.
	const rounds, digestBytes = 100_000, 16
	id := [2]string{salt, value}
	if c.digests[id] == "" {
		sum, err := pbkdf2.Key(sha256.New, value, []byte("gcbench variable "+salt), rounds, digestBytes)
		if err != nil {
			return "", err
		}
		c.digests[id] = fmt.Sprintf("%x", sum)
	}
	return c.digests[id], nil
}
