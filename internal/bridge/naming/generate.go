package naming

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// Style is a form of generated name. No schema says which characters a name may have,
// so when a provider refuses one form the next is tried.
type Style int

// The styles, each with what it makes of the logical name "My-Nightly-Plan".
const (
	Standard     Style = iota // My-Nightly-Plan-1a2b3c4
	Hyphens                   // my-nightly-plan-1a2b3c4
	Underscores               // my_nightly_plan_1a2b3c4
	Alphanumeric              // mynightlyplan1a2b3c4
	Short                     // mynightl1a2b3c4
)

// Styles are in the order in which to try them.
var Styles = []Style{Standard, Hyphens, Underscores, Alphanumeric, Short}

// shortStem is how much of the logical name the Short style keeps.
const shortStem = 8

var notAlphanumeric = regexp.MustCompile(`[^a-z0-9]`)

func lowerWith(separator, name string) string {
	return notAlphanumeric.ReplaceAllString(strings.ToLower(name), separator)
}

func (style Style) apply(stem string) string {
	switch style {
	case Hyphens:
		return lowerWith("-", stem)
	case Underscores:
		return lowerWith("_", stem)
	case Alphanumeric:
		return lowerWith("", stem)
	case Short:
		stem = lowerWith("", stem)
		return stem[:min(len(stem), shortStem)]
	}
	return stem
}

// transform applies a mapping's autoName.transform.
func transform(kind, name string) string {
	switch kind {
	case "lower":
		return strings.ToLower(name)
	case "upper":
		return strings.ToUpper(name)
	case "alphanumeric":
		return lowerWith("", name)
	}
	return name
}

func (n *Namer) isRestylable(s convert.Slot) bool {
	return s.Field.Rule.AutoName == nil && n.Mode != Enforce
}

// generate returns a name, and whether it has a random part of Trestle's own.
func (n *Namer) generate(s convert.Slot, style Style) (name string, random bool, err error) {
	options := optionsFor(s)
	logicalName := transform(options.StemTransform, cmp.Or(n.Stem, n.LogicalName))
	if !n.isRestylable(s) {
		style = Standard
	}
	switch {
	case n.Mode == Enforce:
		name = n.Proposed
	case n.Mode == Propose && n.Proposed != "":
		// The engine's name may end in a random part, which must not be cut off.
		proposed := transform(options.StemTransform, cmp.Or(n.Stem, n.Proposed))
		name = transform(options.Transform, min(style, Alphanumeric).apply(proposed))
	case *options.RandomLength <= 0:
		name = transform(options.Transform, min(style, Alphanumeric).apply(logicalName))
	default:
		seed := n.Seed
		if len(s.Path) > 1 && len(seed) > 0 { // The items of a list must not all get one name.
			seed = fmt.Append(slices.Clip(seed), s.Path)
		}
		stem := style.apply(logicalName + *options.Separator)
		name, err = resource.NewUniqueName(seed, stem, *options.RandomLength, 0, []rune(options.Charset))
		name, random = transform(options.Transform, name), true
	}
	if utf8.RuneCountInString(name) > options.MaxLength {
		err = fmt.Errorf("the generated name %q is longer than %d characters: "+
			"shorten the resource's name, or set this property", name, options.MaxLength)
	}
	if n.Mode != Enforce {
		name = options.Prefix + strings.TrimPrefix(name, options.Prefix)
		name = strings.TrimSuffix(name, options.Suffix) + options.Suffix
	}
	return name, random, err
}

// optionsFor returns the settings of a name, with those that depend on another input of the object.
// For example, a queue's name gets the suffix ".fifo" when the input fifo_queue is true.
func optionsFor(s convert.Slot) mapping.AutoName {
	options := *s.Field.AutoName
	when := options.When
	if when == nil || !applies(when, s.Sibling(when.Input)) {
		return options
	}
	options.Prefix = cmp.Or(when.Prefix, options.Prefix)
	options.Suffix = cmp.Or(when.Suffix, options.Suffix)
	options.MaxLength = cmp.Or(when.MaxLength, options.MaxLength)
	options.RandomLength = cmp.Or(when.RandomLength, options.RandomLength)
	return options
}

func applies(when *mapping.NameCase, input any) bool {
	if when.Contains == "" {
		return input == true || input == "true"
	}
	return strings.Contains(strings.ToLower(prop.As[string](input)), strings.ToLower(when.Contains))
}
