package surface

import (
	"encoding/json"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"semantic-browser/internal/page"
)

// infinity stands for every number too large for a double. JavaScript reads it as Infinity too.
const infinity = "1e999"

// readNumber gives a JSON number the value that JavaScript would, so that 7.0
// is 7 and 1e999999999 costs no arithmetic. Only a number written as plain
// digits stays exact, so that revisions beyond 2^53 still compare rightly.
func readNumber(literal string) json.Number {
	// The syntax is checked already, and a range error comes with ±Inf.
	value, _ := strconv.ParseFloat(literal, 64)
	switch size := math.Abs(value); {
	case math.IsInf(value, 1):
		return infinity
	case math.IsInf(value, -1):
		return "-" + infinity
	case size == 0:
		return "0"
	case !strings.ContainsAny(literal, ".eE"):
		return json.Number(literal)
	case size < 1e-6 || size >= 1e21: // where JavaScript turns to exponents
		return json.Number(strconv.FormatFloat(value, 'e', -1, 64))
	default:
		return json.Number(strconv.FormatFloat(value, 'f', -1, 64))
	}
}

func exact(number json.Number) *big.Rat {
	var value big.Rat
	value.SetString(string(number))
	return &value
}

// compareNumbers orders two results of readNumber exactly.
func compareNumbers(a, b json.Number) int { return exact(a).Cmp(exact(b)) }

var unsignedNumber = regexp.MustCompile(`^\d+(\.\d+)?([eE][+-]?\d+)?$`)

// readEcho reads a surfaceRevision, which is empty when none was sent.
func readEcho(echo string) (json.Number, error) {
	if echo == "" {
		return "", nil
	}
	if unsignedNumber.MatchString(echo) {
		if number := readNumber(echo); exact(number).IsInt() {
			return number, nil
		}
	}
	return "", page.Errorf(page.CodeInvalidRequest, "surfaceRevision must be a whole number, 0 or more: send the snapshot's surface.revision, or leave it out")
}
