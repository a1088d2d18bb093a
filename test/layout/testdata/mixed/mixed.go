// Package mixed has one function for each way of mixing Terraform's values with others, and two that are right.
package mixed

import (
	"fmt"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

func SwitchOnValue(v tf.Value) bool {
	switch v.(type) {
	case []any:
		return true
	}
	return false
}

func AssertOnAny(v any) tf.Object { return v.(tf.Object) }

func ValueAsAny(v tf.Value) any { return prop.Item(v, 0) }

func AnyAsValue(m prop.Map) tf.Value { return tf.Get(m["a"], "b") }

func SliceAsValue() tf.Value { return []any{} }

func ListAsAny(items []any) []any { return append(items, tf.List{}) }

func Printed(v tf.Value) string { return fmt.Sprint(v) }

func WrittenOut(v any) tf.Value { return tf.Value(v) }
