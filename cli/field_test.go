package cli

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// TestInputsFromTheField holds each value that testdata/field/EXPECTED.tsv gives for a file there.
func TestInputsFromTheField(t *testing.T) {
	const dir = "testdata/field"
	expected, err := os.ReadFile(filepath.Join(dir, "EXPECTED.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	outputs := map[string][]byte{}
	for _, line := range strings.Split(strings.TrimSpace(string(expected)), "\n")[1:] {
		row := strings.Split(line, "\t")
		file, command, key, want := row[0], row[1], row[2], row[3]
		if outputs[command+file] == nil {
			var stdout, stderr bytes.Buffer
			if code := execute(t.Context(), []string{command, filepath.Join(dir, file), "--format", "json"}, nil, &stdout, &stderr); code != 0 {
				t.Errorf("%s %s: %s", command, file, &stderr)
			}
			outputs[command+file] = stdout.Bytes()
		}
		value := json.RawMessage(outputs[command+file])
		for part := range strings.SplitSeq(key, ".") {
			var object map[string]json.RawMessage
			_ = json.Unmarshal(value, &object) // the value is then empty
			value = object[part]
		}
		got := strings.Trim(string(value), `"`)
		gotNumber, gotErr := strconv.ParseFloat(got, 64)
		wantNumber, wantErr := strconv.ParseFloat(want, 64)
		other, negated := strings.CutPrefix(want, "!")
		if !(got == want || negated && got != "" && got != other || gotErr == nil && wantErr == nil && math.Abs(gotNumber-wantNumber) <= 0.002*wantNumber) {
			t.Errorf("%s %s: %s is %s, want %s", command, file, key, got, want)
		}
	}
}

func TestInputsThatWouldMisleadAreRefused(t *testing.T) {
	const dir = "testdata/field/"
	for want, files := range map[string][]string{
		"not of pauses": {dir + "jstat-shenandoah.txt"},
		"count twice":   {dir + "one-jvm-uptime.log", dir + "one-jvm-dated.log"},
	} {
		var stdout, stderr bytes.Buffer
		if code := execute(t.Context(), append([]string{"log"}, files...), nil, &stdout, &stderr); code == 0 || !strings.Contains(stderr.String(), want) {
			t.Errorf("%s: exit code %d, %s", files, code, &stderr)
		}
	}
}
