// Package codegen holds what every use of Pulumi's code generators needs.
package codegen

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/blang/semver"
	"github.com/hashicorp/hcl/v2"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// Loader offers Pulumi's libraries only the packages that it holds. Their own loader would start or download plugins.
type Loader []schema.PackageReference

// LoadPackageReference implements [schema.ReferenceLoader].
func (l Loader) LoadPackageReference(name string, _ *semver.Version) (schema.PackageReference, error) {
	if name == "pulumi" {
		return schema.DefaultPulumiPackage.Reference(), nil
	}
	for _, pkg := range l {
		if pkg.Name() == name {
			return pkg, nil
		}
	}
	return nil, fmt.Errorf("it refers to another package, %s; use `pulumi package gen-sdk`", name)
}

// LoadPackage implements [schema.ReferenceLoader].
func (l Loader) LoadPackage(name string, version *semver.Version) (*schema.Package, error) {
	ref, err := l.LoadPackageReference(name, version)
	if err != nil {
		return nil, err
	}
	return ref.Definition()
}

// LoadPackageReferenceV2 implements [schema.ReferenceLoader].
func (l Loader) LoadPackageReferenceV2(
	_ context.Context, d *schema.PackageDescriptor,
) (schema.PackageReference, error) {
	return l.LoadPackageReference(d.PackageName(), nil)
}

// LoadPackageV2 implements [schema.ReferenceLoader].
func (l Loader) LoadPackageV2(_ context.Context, d *schema.PackageDescriptor) (*schema.Package, error) {
	return l.LoadPackage(d.PackageName(), nil)
}

// Error returns an error with every diagnostic. The Error method of hcl.Diagnostics gives only the first.
func Error(diags hcl.Diagnostics) error {
	errs := make([]error, len(diags))
	for i, d := range diags {
		errs[i] = errors.New(strings.TrimSpace(d.Summary + " " + d.Detail))
	}
	return errors.Join(errs...)
}

// Recover turns a panic into an error, if it is deferred. The generators panic at what they cannot express.
func Recover(err *error) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("the code generator failed: %v", r)
	}
}
