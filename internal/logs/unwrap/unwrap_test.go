package unwrap

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type wrapper func(content []byte) []byte

func gzipped(content []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(content)
	_ = w.Close()
	return out.Bytes()
}

func zipped(content []byte) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	member, _ := w.Create("../logs/gc.log")
	_, _ = member.Write(content)
	_ = w.Close()
	return out.Bytes()
}

func tarred(content []byte) []byte {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	_ = w.WriteHeader(&tar.Header{Name: "gc.log", Size: int64(len(content))})
	_, _ = w.Write(content)
	_ = w.Close()
	return out.Bytes()
}

func TestAnyWrappingComesOffUpToTheLimit(t *testing.T) {
	const text = "gc 1 @0.1s 1%: and so on\n"
	rapid.Check(t, func(r *rapid.T) {
		wrappers := rapid.SliceOfN(rapid.SampledFrom([]wrapper{gzipped, zipped, tarred}), 0, maxLayers+2).Draw(r, "wrappers")
		data := []byte(text)
		for _, wrap := range wrappers {
			data = wrap(data)
		}
		var got []byte
		files, err := Expand(t.Context(), []Input{{Name: "given", Reader: bytes.NewReader(data)}})
		if err == nil {
			var content io.ReadCloser
			if content, err = files[0].Open(); err == nil {
				got, err = io.ReadAll(content)
			}
		}
		if tooDeep := len(wrappers) > maxLayers; tooDeep != (err != nil) || !tooDeep && string(got) != text {
			r.Fatalf("got %q, %v", got, err)
		}
	})
}

func TestAnArchiveOfTooManyFilesIsRefused(t *testing.T) {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for i := range maxFiles + 1 {
		member, _ := w.Create(fmt.Sprint("gc.log.", i))
		_, _ = member.Write([]byte("x\n"))
	}
	_ = w.Close()
	if _, err := Expand(t.Context(), []Input{{Name: "many.zip", Reader: &out}}); err == nil || !strings.Contains(err.Error(), "many.zip") {
		t.Errorf("got %v", err)
	}
}
