package configuration

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// A data source such as aws_iam_policy_document writes a document from its arguments. The arguments' sources are found
// in it by their text. Whatever is not found there must not be forgotten, or it would pass for fixed text.

// documentRecipes returns the recipes for a data source's arguments, in each form that its documents may have them in.
// The state has the arguments too, and so tells those that the files alone do not.
func documentRecipes(arguments *Value, stored tf.JSON) *recipes {
	known := arguments.recipes()
	for _, recipe := range slices.Concat(recipesIn(arguments), solvedRecipes(arguments, stored, known)) {
		// A policy's variable is written &{aws:username} in an argument, since Terraform would take ${ for its own.
		for _, form := range []string{recipe, strings.ReplaceAll(recipe, "&{", "${")} {
			known.add("", form)
			if inJSON := EscapeJSON(form); inJSON != form {
				known.add("", escaped(inJSON))
			}
		}
	}
	return known
}

func recipesIn(v *Value) (recipes []string) {
	for _, scalar := range v.scalars() {
		recipes = append(recipes, scalar.text)
	}
	return recipes
}

// EscapeJSON returns a text as it stands between the quotes of a JSON string.
func EscapeJSON(text string) string {
	quoted, _ := json.Marshal(text) // A string always encodes.
	return string(quoted[1 : len(quoted)-1])
}

// solvedRecipes returns a recipe for each stored argument that only a value with an unknown part can have given.
func solvedRecipes(arguments *Value, stored tf.JSON, known *recipes) (solved []string) {
	l := arguments.labels
	unknown := map[string][]*Value{} // by the argument's name
	for name, scalar := range arguments.scalars() {
		if scalar.scalar == nil {
			unknown[name] = append(unknown[name], scalar)
		}
	}
	if len(unknown) == 0 {
		return nil
	}
	for name, scalar := range l.export(fromJSON(stored)).scalars() {
		if _, isKnown := known.byText[scalar.text]; !isKnown && scalar.text != "" && len(unknown[name]) > 0 {
			solved = append(solved, l.solvedRecipe(scalar.text, unknown[name]))
		}
	}
	return solved
}

// solvedRecipe labels a text that one of some values has given. If it is in doubt which, it depends on them all.
func (l *labels) solvedRecipe(text string, candidates []*Value) string {
	var all []Part
	for _, candidate := range candidates {
		all = append(all, candidate.parts()...)
	}
	parts, isExact := candidates[0].Explain(text)
	if len(candidates) > 1 || !isExact {
		return l.label(Source{Kind: Computed, Value: text, Origin: OriginOf(all)}).AsString()
	}
	var recipe strings.Builder
	for _, part := range parts {
		if part.isOpaque() {
			part.Source = &Source{Kind: Computed, Value: part.Text, Origin: part.Source.Origin}
		}
		recipe.WriteString(l.labelPart(part))
	}
	return recipe.String()
}

// lostIn returns what those parts of the arguments depend on that a labelled document does not show.
func (l *labels) lostIn(document string, arguments *Value) Origin {
	var anyText []Origin // of the parts whose text the state has told
	found := map[string]bool{}
	for _, part := range l.parts(document) {
		if part.Source != nil {
			found[fmt.Sprint(part.Source.Origin, part.Source.Text())] = true
			if part.Source.Kind == Computed {
				anyText = append(anyText, part.Source.Origin)
			}
		}
	}
	return OriginOf(slices.DeleteFunc(arguments.allParts(), func(part Part) bool {
		switch {
		case part.Source == nil:
			return true
		case part.isOpaque():
			return slices.ContainsFunc(anyText, func(o Origin) bool { return o.includes(part.Source.Origin) })
		}
		return part.Text == "" || found[fmt.Sprint(part.Source.Origin, part.Source.Text())]
	}))
}

// withAnswers labels the strings of a document that are neither arguments nor other attributes of its data source.
// A document that has any was fetched and not written, as a secret is that happens to hold its own name.
func (r *recipes) withAnswers(document string, stored tf.JSON) (_ string, hasAnswers bool) {
	attributes := recipesIn(r.labels.export(fromJSON(stored)))
	slices.Sort(attributes)
	document = replaceValues(document, func(_, token string, kind tokenKind) string {
		_, isArgument := r.byText[joinParts(r.labels.parts(token))]
		_, isAttribute := slices.BinarySearch(attributes, token)
		if kind != stringToken || token == "" || isArgument || isAttribute {
			return token
		}
		hasAnswers = true
		return r.labels.replaceFixed(token, func(text string) string {
			answer := &Source{Kind: Computed, Value: text, Origin: Origin{readsData: true}}
			return r.labels.labelPart(Part{Text: text, Source: answer, Escapes: 1})
		})
	})
	return document, hasAnswers
}

// addDocumentKeys takes in the keys of JSON text.
func (s *structure) addDocumentKeys(document string) {
	replaceValues(document, func(_, token string, kind tokenKind) string {
		if kind == keyToken {
			s.keys[token] = true
		}
		return token
	})
}
