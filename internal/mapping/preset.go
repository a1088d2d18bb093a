package mapping

import (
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

// importPresets holds a func() *File for each provider, so that a file is parsed once, when it is first needed.
var importPresets sync.Map

// Habits are the facts about a resource type's remote objects that its schema does not tell.
// They come from the user's mapping, or else from a preset.
type Habits struct {
	Order      Order       // of a replacement; empty if it depends on the change
	UniqueKeys []UniqueKey // a replacement that keeps one of these deletes first
	Refresh    bool        // the object is read before every plan
}

func (p *Package) habits(preset, rule *Rule) Habits {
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

// markPresetSecret makes a field secret if the preset knows it to be one and the mapping does not say otherwise.
func markPresetSecret(preset *Rule, f *Field) {
	if known := preset.Fields[f.Attr.Name]; known != nil && f.Rule.Secret == nil {
		f.Secret = f.Secret || valueOr(known.Secret, false)
	}
}

// presetRule parses only the entry of one resource type. All of aws.yaml would add a megabyte to every start.
func presetRule(resourceType string) *Rule {
	provider, _, _ := strings.Cut(resourceType, "_")
	entry := entryOf(presetText(provider), resourceType)
	if entry == "" {
		return &Rule{}
	}
	return parsePreset(provider, "resources:\n"+entry).Resources[resourceType]
}

// entryOf returns the line that names a resource type, and the further indented lines after it.
// A test checks that this gives every preset's rules as parsing the whole file does.
func entryOf(preset, resourceType string) string {
	key := "\n  " + resourceType + ":"
	_, rest, found := strings.Cut(preset, key)
	if !found {
		return ""
	}
	end := 0
	for line := range strings.Lines(rest) {
		if end > 0 && !strings.HasPrefix(line, "   ") {
			break
		}
		end += len(line)
	}
	return key + rest[:end]
}

// importPreset returns the rules for import of a resource type's provider.
func importPreset(resourceType string) *File {
	provider, _, _ := strings.Cut(resourceType, "_")
	name := "import/" + provider
	load, _ := importPresets.LoadOrStore(name, sync.OnceValue(func() *File { return loadPreset(name) }))
	return load.(func() *File)()
}

// loadPreset returns an empty file for a provider that has no preset.
func loadPreset(name string) *File {
	text := presetText(name)
	if text == "" {
		return &File{}
	}
	return parsePreset(name, text)
}

func presetText(name string) string {
	text, _ := presetFiles.ReadFile("presets/" + name + ".yaml")
	return string(text)
}

func parsePreset(name, text string) *File {
	file, err := Parse("presets/"+name+".yaml", []byte(text), nil)
	if err != nil {
		panic(err) // The file is compiled in, and a test parses every one.
	}
	return file
}
