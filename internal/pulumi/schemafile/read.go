// Package schemafile reads anybody's package schema into Pulumi's own types. A schema may leave out almost any part,
// and the functions that get a part return the zero value for one that is absent.
package schemafile

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/trestle-dev/trestle/internal/disk"
)

// maxSchemaSize is that of the largest message in which a plugin can give its schema to Pulumi.
const maxSchemaSize = 400 << 20

// Read reads a package schema from a JSON file.
func Read(path string) (*schema.PackageSpec, error) {
	text, err := disk.ReadText(path, maxSchemaSize)
	if err != nil {
		return nil, err
	}
	if err := disk.CheckJSONDepth(path, text); err != nil {
		return nil, err
	}
	notASchema := func(reason string) error {
		return fmt.Errorf("%s: not a package schema: %s; `trestle schema SOURCE` prints one", path, reason)
	}
	var pkg schema.PackageSpec
	err = json.Unmarshal(text, &pkg)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("%s:%d: not JSON: %w", path, disk.LineAt(text, syntax.Offset), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, notASchema("unexpected " + mismatch.Value + " at /" + mismatch.Field)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	hasMembers := pkg.Provider != nil || pkg.Resources != nil || pkg.Functions != nil || pkg.Types != nil
	if pkg.Name == "" || !hasMembers {
		return nil, notASchema("it has no name or no members")
	}
	return &pkg, nil
}
