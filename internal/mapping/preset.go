package mapping

import (
	"cmp"
	"embed"
	"strings"
	"sync"
)

// presetFiles hold what is known of stock providers and no schema says. Each is a mapping file
// named for the first word of the provider's types: aws.yaml applies to aws_vpc.
// The rules for import are in a folder of their own, so that a run that imports nothing does not parse them.
//
//go:embed presets/*.yaml presets/import/*.yaml
var presetFiles embed.FS

// presets holds a func() *File for each provider, so that a file is parsed once, when it is first needed.
var presets sync.Map

// Habits are the facts about a resource type's remote objects that its schema does not tell.
// They come from the user's mapping, or else from a preset.
type Habits struct {
	Order      Order       // of a replacement; empty if it depends on the change
	UniqueKeys []UniqueKey // a replacement that keeps one of these deletes first
	Refresh    bool        // the object is read before every plan
}

func (p *Package) habits(resourceType string, rule *Rule) Habits {
	preset := presetRule(resourceType)
	habits := Habits{Order: preset.Replace, UniqueKeys: preset.UniqueNames}
	// Both keys decide the order, so a mapping that gives either one sets the preset's two aside.
	if rule.Replace != "" || rule.UniqueNames != nil {
		habits.Order, habits.UniqueKeys = rule.Replace, rule.UniqueNames
	}
	if rule.Refresh != nil {
		habits.Refresh = *rule.Refresh
	} else {
		habits.Refresh = p.Refresh || preset.Refresh != nil && *preset.Refresh
	}
	return habits
}

func presetRule(resourceType string) *Rule {
	return cmp.Or(presetFor("", resourceType).Resources[resourceType], &Rule{})
}

// presetFor returns the preset in a folder, which is empty or ends in a slash, for the provider of a resource type.
func presetFor(folder, resourceType string) *File {
	provider, _, _ := strings.Cut(resourceType, "_")
	name := folder + provider
	load, _ := presets.LoadOrStore(name, sync.OnceValue(func() *File { return loadPreset(name) }))
	return load.(func() *File)()
}

// loadPreset returns an empty file for a provider that has no preset.
func loadPreset(name string) *File {
	filename := "presets/" + name + ".yaml"
	text, err := presetFiles.ReadFile(filename)
	if err != nil {
		return &File{}
	}
	file, err := Parse(filename, text, nil)
	if err != nil {
		panic(err) // The file is compiled in, and a test parses every one.
	}
	return file
}
