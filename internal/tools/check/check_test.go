package check

import (
	"context"
	"errors"
	"io"
	"testing"
)

func TestCtrlCEndsACheck(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := File(ctx, "quick", io.Discard); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
