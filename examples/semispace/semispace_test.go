package main

import (
	"testing"

	"github.com/gcbench/gcbench/collectors/collectortest"
)

func TestConformance(t *testing.T) { collectortest.Run(t, semispace) }
