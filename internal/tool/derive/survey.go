package derive

import (
	"path"
	"slices"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// survey gathers what shows only once every member has been looked at.
type survey struct {
	// claims holds, by the token of a published type, the fields for which that is the default name.
	claims map[string][]typeClaim
	// Each vote goes up for a field that the setting would spare a rule, and down for one that it would give a rule.
	noAutoNameVotes, fullObjectsVotes int
	// hasPlaceholderIDs says that the package has published an id for a data source that has none.
	hasPlaceholderIDs bool
}

type typeClaim struct {
	member  *mapping.Member
	place   string
	object  *tf.Type
	misfits int // the fields and properties that the other side lacks
}

func newSurvey() *survey { return &survey{claims: map[string][]typeClaim{}} }

// vote counts a field under the default rules for or against each setting of the whole package.
func (s *survey) vote(f *mapping.Field, p property) {
	a := f.Attr
	if f.AutoName != nil && !a.Computed && p.isInput && p.Default == nil {
		s.noAutoNameVotes += voteFor(autoName(f, p) != nil)
	}
	if a.Form == tf.Bare && a.Optional && !a.Computed && p.isOutput {
		s.fullObjectsVotes += voteFor(p.alwaysSet)
	}
}

func voteFor(isInFavour bool) int {
	if isInFavour {
		return 1
	}
	return -1
}

// misdescribed returns the places of the fields whose published type is another field's. The name CartItemTag is the
// default for both shop_cart's item_tag and shop_cart_item's tag, and a published schema has only one of the two:
// the one that it fits, or if it fits both, that of the member which sorts last.
func (s *survey) misdescribed() map[string]bool {
	places := map[string]bool{}
	for _, claims := range s.claims {
		slices.Reverse(claims)
		winner := slices.MinFunc(claims, func(a, b typeClaim) int { return a.misfits - b.misfits })
		for _, claim := range claims {
			// A member that claims a type again for the same attribute has reached it through a recursive type.
			isRecursion := claim.member == winner.member && path.Ext(claim.place) == path.Ext(winner.place)
			if !isRecursion && !isSameType(claim.object, winner.object) {
				places[claim.place] = true
			}
		}
	}
	return places
}

// isSameType reports whether one published type can describe both.
func isSameType(a, b *tf.Type) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}
	return a.IsSequence() == b.IsSequence() && (a.IsSequence() || a.Kind == b.Kind) && isSameType(a.Elem, b.Elem) &&
		slices.EqualFunc(a.Attrs, b.Attrs, func(a, b *tf.Attr) bool {
			return a.Name == b.Name && a.Required == b.Required && a.Optional == b.Optional &&
				a.Computed == b.Computed && a.MaxItems == b.MaxItems && isSameType(a.Type, b.Type)
		})
}
