package install

import (
	"fmt"
	"slices"
	"strings"

	"github.com/blang/semver"
)

// constraint is a list of bounds that a version must all meet. It follows core's rules for providers,
// which differ from go-version's in "~> 1" and in prereleases.
type constraint []bound

type bound struct {
	operator string
	version  semver.Version
}

func parseConstraint(text string) (constraint, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	var c constraint
	for term := range strings.SplitSeq(text, ",") {
		term = strings.TrimSpace(term)
		number := strings.TrimLeft(term, "=!<>~")
		operator := strings.TrimSuffix(term, number)
		version, err := semver.ParseTolerant(number)
		if err != nil || !slices.Contains([]string{"", "=", "!=", ">", ">=", "<", "<=", "~>"}, operator) {
			return nil, fmt.Errorf(`%q is not a version constraint; write one like "1.2.3", "~> 1.2" or ">= 1.2, < 2"`, text)
		}
		switch operator {
		case "":
			c = append(c, bound{"=", version})
		case "~>":
			limit := semver.Version{Major: version.Major + 1}
			if strings.Count(number, ".") > 1 {
				limit = semver.Version{Major: version.Major, Minor: version.Minor + 1}
			}
			c = append(c, bound{">=", version}, bound{"<", limit})
		default:
			c = append(c, bound{operator, version})
		}
	}
	return c, nil
}

// exact is the one version that c allows, or "" if there may be others.
func (c constraint) exact() string {
	if len(c) != 1 || c[0].operator != "=" {
		return ""
	}
	return c[0].version.String()
}

func (c constraint) allows(text string) bool {
	version, err := semver.Parse(text)
	if err != nil {
		return false
	}
	named := false
	for _, b := range c {
		// An operator is spelt from the outcomes that it accepts, but for "!=".
		outcome := "<=>"[version.Compare(b.version)+1]
		if accepted := strings.IndexByte(b.operator, outcome) >= 0; accepted == (b.operator == "!=") {
			return false
		}
		named = named || b.operator == "="
	}
	return named || len(version.Pre) == 0
}

// newestFirst orders versions, and drops repeats and anything that is not a version.
func newestFirst(texts []string) []string {
	var versions []semver.Version
	for _, text := range texts {
		if version, err := semver.Parse(text); err == nil {
			versions = append(versions, version)
		}
	}
	semver.Sort(versions)
	var sorted []string
	for _, version := range slices.Backward(versions) {
		sorted = append(sorted, version.String())
	}
	return slices.Compact(sorted)
}
