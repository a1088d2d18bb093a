package configuration

import (
	"fmt"

	"github.com/zclconf/go-cty/cty"

	"github.com/trestle-dev/trestle/internal/terraform/statefile"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// A data source may only read back a resource of the same configuration, as when a service asks for the newest revision
// of its own task definition. Its answers must then follow that resource, or an update would never reach their users.

// repeatedAttributes returns the labelled attributes of the resource that a data source has found, by their paths.
// It has only those that the data source repeats, and that are no less sensitive than its answers.
func (s *scope) repeatedAttributes(dataType string, answer statefile.Instance, asked Origin) map[string]string {
	found, isFound := s.config.foundResource(dataType, answer, asked)
	if !isFound {
		return nil
	}
	repeated := map[string]string{}
	mapScalars(s.managedValue(found), nil, func(attribute cty.Value, path tf.Path) cty.Value {
		keepsSecret := isSensitive(found, path) || !isSensitive(answer, path)
		if isLabelled(attribute) && keepsSecret && agreeAt(path, found, answer) {
			repeated[fmt.Sprint(path)] = attribute.AsString()
		}
		return attribute
	})
	return repeated
}

// foundResource returns the resource that a data source's query is made of, if it has the answer's type and id or ARN.
func (c *Configuration) foundResource(
	dataType string, answer statefile.Instance, asked Origin,
) (_ statefile.Instance, isFound bool) {
	for _, address := range asked.Resources {
		candidate, isStored := c.instances[address]
		isSameObject := agreeAt(tf.Path{"id"}, candidate, answer) || agreeAt(tf.Path{"arn"}, candidate, answer)
		if isStored && candidate.Stored.Type == dataType && isSameObject {
			return candidate, true
		}
	}
	return statefile.Instance{}, false
}

// agreeAt reports whether two instances have the same string, number or bool at a path. An empty string does not count.
func agreeAt(path tf.Path, a, b statefile.Instance) bool {
	value := fromJSON(path.GetJSON(a.Stored.State))
	isEmpty := value.RawEquals(cty.StringVal(""))
	return isScalar(value) && !isEmpty && value.RawEquals(fromJSON(path.GetJSON(b.Stored.State)))
}
