package derive

import (
	"fmt"
	"slices"
	"strings"
)

// advice is what a note says of each place that it is about.
type advice struct {
	text string
	// isGuess holds if the mapping may be wrong at these places, so that a person has to see every one.
	isGuess bool
}

var (
	guessedMember = advice{isGuess: true, text: "matched by a guess. If that is wrong, give the token to the " +
		"member that it is."}
	guessedField = advice{isGuess: true, text: "taken to be renamed, for its like name and type. " +
		"If that is wrong, give the name to the attribute that it is."}
	guessedAutoName = advice{isGuess: true, text: "taken to be auto-named, because the package always sets it. " +
		"Make sure that it has no other default."}
	guessedAsset = advice{isGuess: true, text: "taken to reach the provider as the path of a file, " +
		"and an archive as a zip. Say otherwise under asset."}
	madeSecondShape = advice{isGuess: true, text: "is a second shape over one resource. " +
		"It needs the hand-written rules of the first again."}
	refusedRule = advice{isGuess: true, text: "differs from the package, because the rule for that cannot apply."}

	missingMember = advice{text: "not found upstream. Give its token to the member that it is, " +
		"or use the version that the package wraps."}
	excludedMember = advice{text: "the package does not have it. If it is only new upstream, let it in."}
	missingID      = advice{text: "has no id of its own. If the package gives it one, say how with id or an ID hook."}
	mayBeRenamed   = advice{text: "is not published under that name. If it is such a property, give it that name."}
	hiddenRequired = advice{text: "is required upstream, but not published. Give it a default and omit it."}
	missingDefault = advice{text: "is required upstream, but optional in the package. " +
		"Give it the default that the package computes."}
	extraConfig = advice{text: "is not upstream, so it does nothing until a default or a hook reads it."}
	lostType    = advice{text: "has the default rules, because the published type of its name describes another " +
		"member's field."}
	foldedTypes = advice{text: "has so many nested types that equal ones share a name, " +
		"which may not be the package's."}
)

// notebook gathers places by their advice, so that each piece of advice is given once.
type notebook struct {
	order  []advice
	places map[advice][]string
}

func (n *notebook) add(a advice, place string) {
	if n.places == nil {
		n.places = map[advice][]string{}
	}
	if n.places[a] == nil {
		n.order = append(n.order, a)
	}
	n.places[a] = append(n.places[a], place)
}

// lines returns the notes. One about several places lists them on lines of their own, below the advice.
func (n *notebook) lines() (notes []string) {
	const maxListed = 5
	for _, a := range n.order {
		places := slices.Sorted(slices.Values(n.places[a]))
		count := len(places)
		if count == 1 {
			notes = append(notes, places[0]+": "+a.text)
			continue
		}
		if count > maxListed+1 && !a.isGuess {
			places = append(places[:maxListed], fmt.Sprintf("and %d more", count-maxListed))
		}
		list := strings.Join(places, "\n    ")
		notes = append(notes, fmt.Sprintf("Each of these %d: %s\n    %s", count, a.text, list))
	}
	return notes
}
