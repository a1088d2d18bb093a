package install

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/apparentlymart/go-versions/versions"
	"github.com/apparentlymart/go-versions/versions/constraints"
)

// constraint is a version constraint such as ">= 1.2, < 2", as read by the library that OpenTofu uses for providers.
// It allows a prerelease only by naming it exactly. The empty constraint allows every release.
type constraint constraints.IntersectionSpec

func parseConstraint(text string) (constraint, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	var c constraint
	for term := range strings.SplitSeq(text, ",") {
		parsed, ok := parseTerm(strings.TrimSpace(term))
		if !ok {
			const examples = `"1.2.3", "~> 1.2" or ">= 1.2, < 2"`
			return nil, fmt.Errorf("%q is not a version constraint; write one like %s", text, examples)
		}
		c = append(c, parsed)
	}
	return c, nil
}

// parseTerm reads one operator and its version. Unlike OpenTofu it takes "v1.2.3", as Pulumi's users write versions.
func parseTerm(term string) (constraints.SelectionSpec, bool) {
	version := strings.TrimLeft(term, "=!<>~")
	operator := strings.TrimSuffix(term, version)
	version = strings.TrimPrefix(strings.TrimSpace(version), "v")
	if !hasValidNumbers(version) {
		return constraints.SelectionSpec{}, false
	}
	parsed, err := constraints.ParseRubyStyle(operator + version)
	return parsed, err == nil
}

// hasValidNumbers reports whether each number of a version fits in 64 bits. The library panics at one that does not.
func hasValidNumbers(version string) bool {
	if suffix := strings.IndexAny(version, "-+"); suffix >= 0 {
		version = version[:suffix]
	}
	for number := range strings.SplitSeq(version, ".") {
		if _, err := strconv.ParseUint(number, 10, 64); err != nil {
			return false
		}
	}
	return true
}

// parseVersion takes only a version that is written in full, since its text goes into paths and URLs as it is.
func parseVersion(text string) (versions.Version, bool) {
	if !hasValidNumbers(text) {
		return versions.Unspecified, false
	}
	version, err := versions.ParseVersion(text)
	return version, err == nil && version.String() == text
}

// inFull writes a version with all three numbers: a mirror's folder 0.2 holds 0.2.0. Other text is returned as it is.
func inFull(text string) string {
	if !hasValidNumbers(text) {
		return text
	}
	version, err := versions.ParseVersion(text)
	if err != nil {
		return text
	}
	return version.String()
}

// exact returns the one version that c allows, or "" if there may be others.
func (c constraint) exact() string {
	if len(c) != 1 || c[0].Operator != constraints.OpEqual {
		return ""
	}
	return c[0].Boundary.ConstrainToZero().String()
}

func (c constraint) allows(text string) bool {
	// The library takes 0.0.0 for no version at all, but people put their own builds into mirrors under it.
	if text == unknownVersion {
		return len(c) == 0 || c.exact() == text
	}
	version, ok := parseVersion(text)
	return ok && versions.MeetingConstraints(constraints.IntersectionSpec(c)).Has(version)
}

// newestFirst orders versions, and drops repeats and anything that is not a version.
func newestFirst(texts []string) []string {
	var list versions.List
	for _, text := range texts {
		if version, ok := parseVersion(text); ok {
			list = append(list, version)
		}
	}
	list.Sort()
	var sorted []string
	for _, version := range slices.Backward(list) {
		sorted = append(sorted, version.String())
	}
	return slices.Compact(sorted)
}
