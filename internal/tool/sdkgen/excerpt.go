package sdkgen

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

var (
	tokenPattern = regexp.MustCompile(`[\w-]+:[\w/.-]+:\w+`)
	// affixes are what the Go generator adds to a name to make those of its companions.
	affixes = regexp.MustCompile(`^(get|lookup|new)+|(args|array|input|map|output|ptr|result|state|type)+$`)
)

// stem is equal for two tokens whose names may clash in the Go SDK, where one of them then gets another.
func stem(token string) string {
	return affixes.ReplaceAllString(strings.ToLower(token[strings.LastIndexByte(token, ':')+1:]), "")
}

func tables(spec *schema.PartialPackageSpec) [3]map[string]json.RawMessage {
	return [...]map[string]json.RawMessage{spec.Resources, spec.Functions, spec.Types}
}

// excerpt returns the part of the package that decides how a program is written: the members that it names, their
// types, and whatever shares a stem with those. The generators go through all that they are given, for each program.
func (t *Translator) excerpt(program string) schema.PartialPackageSpec {
	part := schema.PartialPackageSpec{
		PackageInfoSpec: t.spec.PackageInfoSpec,
		Resources:       map[string]json.RawMessage{}, Functions: map[string]json.RawMessage{}, Types: map[string]json.RawMessage{},
	}
	seen := map[string]bool{}
	for texts := []string{program}; len(texts) > 0; texts = texts[1:] {
		for _, named := range tokenPattern.FindAllString(texts[0], -1) {
			key := stem(named)
			if seen[key] {
				continue
			}
			seen[key] = true
			for _, namesake := range t.byStem[key] {
				for i, table := range tables(&t.spec) {
					if text, ok := table[namesake]; ok {
						tables(&part)[i][namesake], texts = text, append(texts, string(text))
					}
				}
			}
		}
	}
	return part
}
