package cli

import (
	"os"
	"testing"
)

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func rowsOf(t *testing.T, path string) []map[string]string {
	t.Helper()
	return readCSV(func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}, path)
}
