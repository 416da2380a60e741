package target

import (
	"github.com/gcbench/gcbench/internal/model/calibration"
	"github.com/gcbench/gcbench/internal/record"
)

// Model is a Collector whose work a calibration prices. It starts with the built-in one.
type Model interface {
	// UseCalibration returns what it took from the file.
	UseCalibration(file *calibration.File) calibration.Pricing
	// Mismatches warns if the calibration is from another host, or another runtime than the peers'.
	Mismatches(host record.Host, peers []record.Collector) []string
}
