package schemadiff

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadFile reads a package schema from a JSON file.
func ReadFile(path string) (*schema.PackageSpec, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	// Windows PowerShell saves redirected output as UTF-16.
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	const advice = "`trestle schema SOURCE` prints one"
	var spec schema.PackageSpec
	err = json.Unmarshal(data, &spec)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(data[:syntax.Offset], []byte("\n"))
		return nil, fmt.Errorf("%s:%d: not JSON: %w", path, line, err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, fmt.Errorf("%s: not a package schema: unexpected %s at /%s; %s", path, mismatch.Value, mismatch.Field, advice)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if spec.Name == "" || spec.Provider == nil && spec.Resources == nil && spec.Functions == nil && spec.Types == nil {
		return nil, fmt.Errorf("%s: not a package schema: it has no name or no members; %s", path, advice)
	}
	return &spec, nil
}
