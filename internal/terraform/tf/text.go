package tf

import (
	"encoding/json"
	"strconv"
)

// Text returns a string, number or boolean as Terraform converts it to a string. For any other value it is empty.
func Text(v Value) string {
	switch v := v.(type) {
	case string:
		return v
	case json.Number:
		return string(v)
	case bool:
		return strconv.FormatBool(v)
	}
	return ""
}
