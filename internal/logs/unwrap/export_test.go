package unwrap

import (
	"io"
	"strings"
	"testing"
)

func TestEachStoresRecordsGiveTheirTextAndWriter(t *testing.T) {
	for store, export := range map[string]string{
		"Elasticsearch's fields":     `{"hits":[{"fields":{"message":["one"],"kubernetes.pod.name":["a"]}},{"fields":{"message":["two"],"kubernetes.pod.name":["b"]}}]}`,
		"Elasticsearch's sources":    `[{"message":"one","host":{"name":"n"},"kubernetes":{"pod":{"name":"a"}}},{"message":"two","host":{"name":"n"},"kubernetes":{"pod":{"name":"b"}}}]`,
		"Elasticsearch's highlights": `[{"_source":{"message":"one","pod":"a"},"fields":{"message":["one"]},"highlight":{"message":["<em>one</em>"]}},{"_source":{"message":"two","pod":"b"}}]`,
		"a table":                    `{"columns":[{"name":"pod"},{"name":"other"},{"name":"LogMessage"}],"rows":[["a",null,"one"],["b","a longer text","two"]]}`,
		"Datadog":                    `[{"message":"one","host":"n","tags":["env:x","pod_name:a"]},{"message":"two","host":"n","tags":["env:x","pod_name:b"]}]`,
		"Kibana's CSV":               "kubernetes.pod.name,message\na,one\nb,two\n",
		"OpenTelemetry": `[{"resource":{"attributes":[{"key":"k8s.pod.name","value":{"stringValue":"a"}}]},"logRecords":[{"body":{"stringValue":"one"}}]},
			{"resource":{"attributes":[{"key":"k8s.pod.name","value":{"stringValue":"b"}}]},"logRecords":[{"body":{"stringValue":"two"}}]}]`,
	} {
		text, err := Lines(strings.NewReader(export))
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := io.ReadAll(text); string(got) != "[pod/\"a\"] one\n[pod/\"b\"] two\n" {
			t.Errorf("%s gave %q", store, got)
		}
	}
}

func TestOnePIDOnTwoHostsIsTwoWriters(t *testing.T) {
	names := []string{"_PID", "_HOSTNAME"}
	if a, b := recordOf(names, []string{"1", "a"}), recordOf(names, []string{"1", "b"}); a.writer == b.writer {
		t.Errorf("both are %q", a.writer)
	}
}
