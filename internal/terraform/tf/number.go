package tf

import (
	"encoding/json"
	"errors"
	"math/big"
	"strconv"
	"strings"
)

const (
	// precision is the number of bits with which Terraform reads a number.
	precision = 512
	// maxDigits bounds a number's length and exponent. Written out, 1e999999999 would take a gigabyte.
	maxDigits = 1000
)

var errNumber = errors.New("not a finite decimal number of at most 1000 digits")

// ParseNumber reads a decimal number into its canonical text: no exponent, no needless zeros.
// For example, "+1.50" becomes 1.5 and "1e3" becomes 1000.
func ParseNumber(text string) (json.Number, error) {
	if i, err := strconv.ParseInt(text, 10, 64); err == nil {
		return json.Number(strconv.FormatInt(i, 10)), nil
	}
	mantissa, exponent, scaled := strings.Cut(strings.ToLower(text), "e")
	power, err := strconv.Atoi(exponent)
	if scaled && (err != nil || power > maxDigits || power < -maxDigits) {
		return "", errNumber
	}
	if len(mantissa) > maxDigits || strings.Trim(mantissa, "+-.0123456789") != "" {
		return "", errNumber
	}
	f, _, err := big.ParseFloat(text, 10, precision, big.ToNearestEven)
	switch {
	case err != nil:
		return "", errNumber
	case f.Sign() == 0:
		return "0", nil
	}
	if short, _ := f.Float64(); strconv.FormatFloat(short, 'f', -1, 64) == text {
		return json.Number(text), nil // The text is canonical already, and f.Text is slow.
	}
	return json.Number(f.Text('f', -1)), nil
}

// FloatNumber returns the shortest decimal number that rounds to f.
func FloatNumber(f float64) (json.Number, error) {
	return ParseNumber(strconv.FormatFloat(f, 'f', -1, 64))
}

func bigFloat(n json.Number) *big.Float {
	f, _ := new(big.Float).SetPrec(precision).SetString(string(n))
	return f
}
