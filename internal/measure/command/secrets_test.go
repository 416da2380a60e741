package command

import (
	"bufio"
	"strings"
	"testing"
)

func TestASecretThatTearsTheTraceIsNotKept(t *testing.T) {
	spec := &Spec{Runtime: Go, Env: []string{"TOKEN=hunter&22", "JAVA_TOOL_OPTIONS=-Dstore.Password=x", "GODEBUG=madvdontneed=1"}}
	var kept strings.Builder
	trace := bufio.NewWriter(&kept)
	newListener(spec, trace, nil).handleLine([]byte(`gc 8 @0.067s 1%: hunter&22 "hunter\u002622" hunter%2622 -Dstore.Password=x madvdontneed=1`), true)
	if err := trace.Flush(); err != nil || kept.String() != `gc 8 @0.067s 1%: ${TOKEN} "${TOKEN}" ${TOKEN} ${JAVA_TOOL_OPTIONS} madvdontneed=1`+"\n" {
		t.Errorf("kept %q, %v", &kept, err)
	}
}
