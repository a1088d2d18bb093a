package server

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// incumbentRandomLength is the length of the random part of the names that the incumbent generates.
const incumbentRandomLength = 7

// namer names one resource, in one call of Check.
type namer struct {
	req              *pulumirpc.CheckRequest
	olds, oldOutputs prop.Map
	requiredOnly     bool // names that the provider can do without are left out

	fresh    []any // the paths of the properties that a replacement would get a new name for
	optional bool  // a name was given that the provider can do without
	refused  error // why a name that was needed could not be given
}

func (n *namer) resourceName() string {
	if parts := strings.SplitN(n.req.GetUrn(), "::", 4); len(parts) == 4 {
		return cmp.Or(n.req.GetName(), parts[3])
	}
	return n.req.GetName()
}

// name returns the name for a property that the program leaves out, or nil.
func (n *namer) name(s convert.Slot) any {
	old, options := s.Path.Get(n.olds), s.Field.AutoName
	if options == nil && !n.wasGenerated(s, old) || n.requiredOnly && !s.Field.Attr.Required {
		return nil
	}
	n.optional = n.optional || !s.Field.Attr.Required
	if options == nil { // It stays for this object's life, and its replacement goes without.
		n.fresh = append(n.fresh, s.Field.Name)
		return old
	}
	// An existing object keeps its name, whoever chose it. To replace it, the engine asks again without its state.
	switch had := s.Path.Get(n.oldOutputs); {
	case old != nil || len(n.oldOutputs) == 0:
	case !prop.IsZero(had):
		old = had
	case len(s.Path) == 1 && !s.Field.Attr.Required: // It has done without one so far.
		return nil
	}
	name, random, err := n.generate(options, s.Path)
	if random || prop.As[string](old) != name && old != nil {
		n.fresh = append(n.fresh, freshKey(s.Path))
	}
	if old != nil {
		return old
	}
	if n.req.GetAutonaming().GetMode() == pulumirpc.CheckRequest_AutonamingOptions_DISABLE {
		n.refused = convert.Failure{Path: s.Path, Reason: "must be set, because this stack has auto-naming disabled"}
	}
	if err != nil {
		n.refused = convert.Failure{Path: s.Path, Reason: err.Error()}
	}
	return name
}

// freshKey spells a path for the list of generated names, in which a top-level name is bare, as the incumbent has it.
func freshKey(path prop.Path) any {
	if len(path) == 1 {
		return path[0]
	}
	return path.String()
}

// wasGenerated recognises a name that the incumbent generated where Trestle would not.
func (n *namer) wasGenerated(s convert.Slot, old any) bool {
	name := prop.As[string](old)
	if len(s.Path) != 1 || s.Field.Attr.Name != "name" || name == "" {
		return false
	}
	if listed, ok := n.olds[convert.DefaultsKey]; ok {
		return slices.Contains(prop.As[[]any](listed), any(s.Field.Name))
	}
	suffix, prefixed := strings.CutPrefix(name, n.resourceName()+"-")
	return prefixed && len(suffix) == incumbentRandomLength && strings.Trim(suffix, "0123456789abcdef") == "" ||
		len(n.oldOutputs) > 0 && !convert.IsOwn(n.oldOutputs)
}

var nameTransforms = map[string]func(string) string{
	"lower": strings.ToLower,
	"upper": strings.ToUpper,
	"alphanumeric": func(name string) string {
		return regexp.MustCompile(`[^a-z0-9]`).ReplaceAllString(strings.ToLower(name), "")
	},
}

func (n *namer) generate(options *mapping.AutoName, path prop.Path) (name string, random bool, err error) {
	transform := nameTransforms[options.Transform]
	if transform == nil {
		transform = func(name string) string { return name }
	}
	engine := n.req.GetAutonaming()
	randomLength, seed := *options.RandomLength, n.req.GetRandomSeed()
	if len(path) > 1 && len(seed) > 0 { // The items of a list must not all get one name.
		seed = fmt.Append(slices.Clip(seed), path)
	}
	switch {
	case engine != nil && engine.GetMode() == pulumirpc.CheckRequest_AutonamingOptions_ENFORCE:
		name = engine.GetProposedName()
	case engine != nil && engine.GetMode() == pulumirpc.CheckRequest_AutonamingOptions_PROPOSE && engine.GetProposedName() != "":
		name = transform(engine.GetProposedName())
	case randomLength <= 0:
		name = transform(n.resourceName())
	default:
		prefix := n.resourceName() + *options.Separator
		name, err = resource.NewUniqueName(seed, prefix, randomLength, 0, []rune(options.Charset))
		name, random = transform(name), true
	}
	if limit := options.MaxLength; utf8.RuneCountInString(name) > limit {
		err = fmt.Errorf("the generated name %q is longer than %d characters: shorten the resource's name, or set this property", name, limit)
	}
	return name, random, err
}
