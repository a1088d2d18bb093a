package convert

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/archive"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/asset"

	"github.com/trestle-dev/trestle/internal/disk"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// assetValue is an asset and the string that the provider has for it.
type assetValue struct {
	asset prop.Asset
	text  string
}

// checkedAssets holds contents by hash from Check, which gets them, for Diff, which gets only the hash.
var checkedAssets sync.Map

var archiveFormats = map[string]archive.Format{"": archive.ZIPArchive, "zip": archive.ZIPArchive, "tar": archive.TarArchive, "tgz": archive.TarGZIPArchive}

// assetOf returns the asset that the provider's string stands for, or nil.
func (c *Converter) assetOf(text string) any {
	for _, known := range slices.Backward(c.assets) { // The inputs' assets come last, and have contents.
		if known.text == text {
			return known.asset
		}
	}
	return nil
}

// assetValue returns the string that the provider gets for an asset: a file's path, or the contents.
func (c *Converter) assetValue(rule *mapping.Asset, a prop.Asset) (tf.Value, error) {
	contents, given, err := readAsset(rule, a)
	if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", err)
	}
	hash := a.Hash()
	if _, err := hex.DecodeString(hash); hash == "" || err != nil {
		hash = fmt.Sprintf("%x", sha256.Sum256(contents))
	}
	text := filepath.Join(os.TempDir(), "pulumi-asset-"+hash)
	switch asFile := rule.As == "" || rule.As == "file"; {
	case asFile && given:
		err = disk.Replace(text, 0o600, contents)
	case asFile:
	case given:
		checkedAssets.Store(hash, contents)
		text = inline(rule, contents)
	default:
		if checked, ok := checkedAssets.Load(hash); ok {
			text = inline(rule, checked.([]byte))
		} else if i := slices.IndexFunc(c.assets, func(known assetValue) bool { return known.asset.Hash() == hash }); i >= 0 {
			text = c.assets[i].text
		} else {
			return tf.Unknown{}, nil
		}
	}
	c.assets = append(c.assets, assetValue{a, text})
	return text, err
}

func inline(rule *mapping.Asset, contents []byte) string {
	if rule.As == "base64" {
		return base64.StdEncoding.EncodeToString(contents)
	}
	return tf.NewString(string(contents))
}

func readAsset(rule *mapping.Asset, serialized prop.Asset) (contents []byte, given bool, err error) {
	if a, isArchive, err := archive.Deserialize(serialized); isArchive || err != nil {
		if err != nil || !a.HasContents() {
			return nil, false, err
		}
		contents, err = a.Bytes(archiveFormats[rule.Archive])
		return contents, true, err
	}
	a, _, err := asset.Deserialize(serialized)
	if err != nil || !a.HasContents() {
		return nil, false, err
	}
	contents, err = a.Bytes()
	return contents, true, err
}
