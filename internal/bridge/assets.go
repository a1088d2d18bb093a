package bridge

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/archive"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/asset"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/disk"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

var archiveFormats = map[string]archive.Format{
	"": archive.ZIPArchive, "zip": archive.ZIPArchive, "tar": archive.TarArchive, "tgz": archive.TarGZIPArchive,
}

// assetStore keeps the contents of assets for one run. Check gets the contents, but Diff gets only their hash.
type assetStore struct {
	contents sync.Map // hash to bytes, for the assets that the provider takes as text

	mu  sync.Mutex
	dir string // a private folder for the assets that the provider takes as files; empty until it is needed
}

// Text returns the string that the provider gets for an asset: a file's path, or the contents.
func (s *assetStore) Text(rule *mapping.Asset, a prop.Asset) (text string, known bool, err error) {
	contents, hasContents, err := readAsset(rule, a)
	if err != nil {
		return "", false, fmt.Errorf("cannot be read: %w", err)
	}
	// The hash becomes part of a path, so one that is not plain hex is not used.
	hash := a.Hash()
	if _, err := hex.DecodeString(hash); hash == "" || err != nil {
		hash = fmt.Sprintf("%x", sha256.Sum256(contents))
	}

	if rule.As == "" || rule.As == "file" {
		path, err := s.path(convert.AssetFilePrefix + hash)
		if err == nil && hasContents {
			err = disk.Replace(path, 0o600, contents)
		}
		return path, true, err
	}
	if hasContents {
		s.contents.Store(hash, contents)
	} else if kept, found := s.contents.Load(hash); found {
		contents = kept.([]byte)
	} else {
		return "", false, nil
	}
	if rule.As == "base64" {
		return base64.StdEncoding.EncodeToString(contents), true, nil
	}
	return tf.NewString(string(contents)), true, nil
}

func (s *assetStore) path(filename string) (_ string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.dir == "" {
		s.dir, err = os.MkdirTemp("", "trestle-assets")
	}
	return filepath.Join(s.dir, filename), err
}

func (s *assetStore) remove() {
	s.mu.Lock()
	defer s.mu.Unlock()
	_ = os.RemoveAll(s.dir) // The plugin is ending, and can no longer report a failure.
	s.dir = ""
}

func readAsset(rule *mapping.Asset, serialized prop.Asset) (contents []byte, hasContents bool, err error) {
	packed, isArchive, err := archive.Deserialize(serialized)
	switch {
	case err != nil || isArchive && !packed.HasContents():
		return nil, false, err
	case isArchive:
		contents, err = packed.Bytes(archiveFormats[rule.Archive])
		return contents, true, err
	}
	single, _, err := asset.Deserialize(serialized)
	if err != nil || !single.HasContents() {
		return nil, false, err
	}
	contents, err = single.Bytes()
	return contents, true, err
}

// relocateAssets gives each asset's file in a state the path that it has in this run.
// Every run has a new folder, so the provider would otherwise take an unchanged asset's new path for a change.
func (c *call) relocateAssets(instance lifecycle.Instance) lifecycle.Instance {
	if !c.converter.HasAssets() {
		return instance
	}
	var relocate func(t *tf.Type, v tf.Value) tf.Value
	relocate = func(t *tf.Type, v tf.Value) tf.Value {
		switch v := v.(type) {
		case string:
			if filename := c.converter.AssetFilename(v); filename != "" {
				path, _ := c.provider.assets.path(filename) // Converting the inputs reports the same failure.
				return path
			}
		case tf.List:
			items := make(tf.List, len(v))
			for i, item := range v {
				items[i] = relocate(t.Item(i), item)
			}
			return tf.NewSequence(t, items)
		case tf.Object:
			members := make(tf.Object, len(v))
			for key := range v {
				itemType, a, item, _ := tf.Step(t, v, key)
				// What the provider has computed from the old path, such as an id, stays as it is.
				if a == nil || a.IsInput() && key != "id" {
					item = relocate(itemType, item)
				}
				members[key] = item
			}
			return members
		}
		return v
	}
	instance.Value = relocate(c.member.Schema.Type, instance.Value)
	return instance
}
