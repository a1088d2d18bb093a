package sdkgen

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/blang/semver"
	"github.com/hashicorp/hcl/v2"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// loader offers Pulumi's libraries only the packages that it holds, where their own loader would start or download plugins.
type loader []schema.PackageReference

func (l loader) LoadPackageReference(name string, _ *semver.Version) (schema.PackageReference, error) {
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

func (l loader) LoadPackage(name string, version *semver.Version) (*schema.Package, error) {
	ref, err := l.LoadPackageReference(name, version)
	if err != nil {
		return nil, err
	}
	return ref.Definition()
}

func (l loader) LoadPackageReferenceV2(_ context.Context, d *schema.PackageDescriptor) (schema.PackageReference, error) {
	return l.LoadPackageReference(d.PackageName(), nil)
}

func (l loader) LoadPackageV2(_ context.Context, d *schema.PackageDescriptor) (*schema.Package, error) {
	return l.LoadPackage(d.PackageName(), nil)
}

// explain lists every diagnostic, where their own Error method gives the first.
func explain(diags hcl.Diagnostics) error {
	errs := make([]error, len(diags))
	for i, d := range diags {
		errs[i] = errors.New(strings.TrimSpace(d.Summary + " " + d.Detail))
	}
	return errors.Join(errs...)
}

// recoverTo turns a panic into an error: the generators assert, rather than report, what they cannot express.
func recoverTo(err *error) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("the code generator failed: %v", r)
	}
}
