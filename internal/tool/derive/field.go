package derive

import (
	"cmp"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/pulumi/schemafile"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

const (
	assetRef    = "pulumi.json#/Asset"
	archiveRef  = "pulumi.json#/Archive"
	resourceRef = "#/resources/"
)

// deriveShape settles whether programs see a list or its one item.
func deriveShape(f *mapping.Field, rule *mapping.FieldRule, p property) {
	_, publishedDepth := unwrap(p.TypeSpec)
	flat := publishedDepth < depthOf(f.Attr.Type)
	if f.Attr.Type.IsSequence() && flat != f.Flatten {
		rule.Flatten = &flat
	}
}

// deriveInput settles whether a program gives the field, and what fills it if the program does not.
func deriveInput(class upstream.Class, f *mapping.Field, rule *mapping.FieldRule, p property, isTopLevel bool) {
	rule.OutputOnly = isTopLevel && !p.isInput && f.Attr.Optional && class != upstream.Config
	if !f.IsInput() {
		return
	}
	rule.Default = defaultOf(p.input)
	if class == upstream.Config { // A schema may have a key, or its default, in the stack's config alone.
		rule.Default = cmp.Or(rule.Default, defaultOf(p.output))
	}
	if class == upstream.Resource && isTopLevel && p.isInput && rule.Default == nil {
		rule.AutoName = autoName(f, p)
	}
}

func defaultOf(p schema.PropertySpec) *mapping.Default {
	env := schemafile.DefaultEnv(p)
	if p.Default == nil && len(env) == 0 {
		return nil
	}
	return &mapping.Default{Env: env, Value: p.Default}
}

// autoName returns the rule for a name that the package generates and the defaults do not, or the reverse, or nil.
// A package generates a name if programs may leave it out and yet always get one, though upstream computes none.
func autoName(f *mapping.Field, p property) *mapping.AutoName {
	a := f.Attr
	mayBeName := a.Type == tf.String && !a.Computed && !a.WriteOnly && strings.HasSuffix(a.Name, "name")
	isGenerated := !p.required && p.alwaysSet
	if !mayBeName || isGenerated == (f.AutoName != nil) {
		return nil
	}
	return &mapping.AutoName{Off: !isGenerated}
}

func deriveFlags(f *mapping.Field, rule *mapping.FieldRule, p property) {
	if p.Secret && !f.Secret {
		rule.Secret = new(true)
	}
	if p.isInput && f.IsInput() && p.required != f.Required {
		rule.Required = new(p.required)
	}
	if p.isOutput && p.alwaysSet != f.AlwaysSet && !f.Attr.WriteOnly {
		rule.AlwaysSet = new(p.alwaysSet)
	}
	if f.Attr.Deprecation == "" {
		rule.Deprecated = p.DeprecationMessage
	}
	rule.CSharpName = cmp.Or(
		schemafile.Setting[string](p.output.Language, "csharp", "name"),
		schemafile.Setting[string](p.input.Language, "csharp", "name"),
	)
}

// deriveScalar settles the type of a field that holds no nested object.
func (w *walk) deriveScalar(f *mapping.Field, rule *mapping.FieldRule, p property) {
	innermost, _ := unwrap(p.TypeSpec)
	if len(innermost.OneOf) > 0 && f.IsInput() {
		for _, alternative := range innermost.OneOf[1:] {
			token, isResource := strings.CutPrefix(alternative.Ref, resourceRef)
			token = schemafile.TypeToken(schemafile.TypeRefPrefix + token)
			if !isResource {
				rule.AltTypes = append(rule.AltTypes, w.typeOf(alternative))
			} else if w.pkg.IsResourceToken(token) {
				rule.AltTypes = append(rule.AltTypes, token)
			}
		}
	}
	switch t := firstVariant(innermost); t.Ref {
	case assetRef:
		rule.Asset = &mapping.Asset{}
	case archiveRef:
		rule.Asset = &mapping.Asset{Archive: "zip"}
	default:
		if name := w.typeOf(t); name != f.Scalar {
			rule.Type = name
		}
	}
}

// typeOf returns a type as a mapping names it, and declares it if it is the package's own.
func (d *deriver) typeOf(t schema.TypeSpec) string {
	switch token := schemafile.TypeToken(t.Ref); {
	case token != "":
		d.copyType(token)
		return token
	case t.Ref != "" || t.Type == "array" || t.Type == "object" || t.Type == "":
		return "any"
	}
	return t.Type
}

// copyType declares a published type in the mapping, with those that it refers to.
func (d *deriver) copyType(token string) {
	published, exists := d.Published.Types[token]
	if !exists || d.file.Types[token] != nil {
		return
	}
	declaration := recast[map[string]any](published)
	d.file.Types[token] = declaration
	for node := range prop.Nodes(declaration) {
		ref := prop.As[string](prop.As[prop.Map](node)["$ref"])
		d.copyType(schemafile.TypeToken(ref))
	}
}

func depthOf(t *tf.Type) (depth int) {
	for ; t.Elem != nil; t = t.Elem {
		depth++
	}
	return depth
}
