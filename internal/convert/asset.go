package convert

import (
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// AssetFilePrefix comes before the hash in the name of an asset's file, as it does under the incumbent.
const AssetFilePrefix = "pulumi-asset-"

// Assets turns assets into the strings that a provider takes.
type Assets interface {
	// Text returns a file's path or the contents, as the rule says.
	// The text is not known if the engine sent only the asset's hash.
	Text(rule *mapping.Asset, a prop.Asset) (text string, known bool, err error)
}

// assetText is an asset and the string that the provider has for it.
type assetText struct {
	asset prop.Asset
	text  string
}

// HasAssets reports whether any value converted so far held an asset.
func (c *Converter) HasAssets() bool { return len(c.assets) > 0 }

// AssetFilename returns the last part of a path, if that names the file of an asset converted so far.
func (c *Converter) AssetFilename(path string) string {
	if c.assetOf(path) == nil {
		return ""
	}
	return assetFilename(path)
}

// assetFilename takes either kind of slash, since another system may have written the path.
func assetFilename(path string) string {
	filename := path[strings.LastIndexAny(path, `/\`)+1:]
	if filename == path || !strings.HasPrefix(filename, AssetFilePrefix) {
		return ""
	}
	return filename
}

// assetOf returns the asset that the provider's string stands for, or nil. A file is the same asset in any folder.
func (c *Converter) assetOf(text string) any {
	filename := assetFilename(text)
	// The search goes backwards because the inputs' assets come last, and only they have their contents.
	for _, known := range slices.Backward(c.assets) {
		if known.text == text || filename != "" && filename == assetFilename(known.text) {
			return known.asset
		}
	}
	return nil
}

// assetValue returns the string that the provider gets for an asset.
func (c *Converter) assetValue(rule *mapping.Asset, a prop.Asset) (tf.Value, error) {
	if c.Assets == nil {
		return tf.Unknown{}, nil
	}
	text, known, err := c.Assets.Text(rule, a)
	if err != nil {
		return nil, err
	}
	if !known {
		// The stored state may have the contents that go with this hash.
		i := slices.IndexFunc(c.assets, func(stored assetText) bool { return stored.asset.Hash() == a.Hash() })
		if i < 0 {
			return tf.Unknown{}, nil
		}
		text = c.assets[i].text
	}
	c.assets = append(c.assets, assetText{a, text})
	return text, nil
}
