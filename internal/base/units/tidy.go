package units

import (
	"cmp"
	"strconv"
)

// usualCase spells units one way, so that 64mib and 64MiB are one cell.
var usualCase = map[string]string{
	"b": "B", "kb": "kB", "mb": "MB", "gb": "GB", "tb": "TB", "kib": "KiB", "mib": "MiB", "gib": "GiB", "tib": "TiB",
	"ki": "Ki", "mi": "Mi", "gi": "Gi", "ti": "Ti",
}

// Tidy writes a number with a unit in the usual way, and leaves other text alone.
func Tidy(text string) string {
	number, unit := Split(text)
	n, err := ParseNumber(number)
	if err != nil {
		return text
	}
	return strconv.FormatFloat(n, 'f', -1, 64) + cmp.Or(usualCase[unit], unit)
}
