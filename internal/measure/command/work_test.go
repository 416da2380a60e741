package command

import "testing"

func TestWorkIsReadAsLoadGeneratorsPrintIt(t *testing.T) {
	for text, want := range map[string]float64{
		"12345": 12345, "12,345": 12345, "1,234,567": 1234567, "12,345.5": 12345.5, "1.2k": 1200, "1.5 M": 1.5e6, "987.25": 987.25,
		"0": 0, "-3": 0, "": 0, "5ms": 0, "many": 0,
	} {
		if got, err := parseWork(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
}
