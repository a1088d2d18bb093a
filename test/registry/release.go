package registry

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"github.com/ProtonMail/go-crypto/openpgp/packet"
)

// Zip returns an archive of executable files, given their contents by name.
func Zip(t testing.TB, files map[string]string) []byte {
	t.Helper()
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate}
		header.SetMode(0o755)
		entry, err := writer.CreateHeader(header)
		check(t, err)
		_, err = io.WriteString(entry, files[name])
		check(t, err)
	}
	check(t, writer.Close())
	return archive.Bytes()
}

// ZipFile returns an archive of a provider's binary.
func ZipFile(t testing.TB, binary string) []byte {
	t.Helper()
	contents, err := os.ReadFile(binary)
	check(t, err)
	return Zip(t, map[string]string{filepath.Base(binary): string(contents)})
}

// Hash returns the "zh:" checksum of an archive.
func Hash(archive []byte) string { return fmt.Sprintf("zh:%x", sha256.Sum256(archive)) }

// A Key signs releases.
type Key struct {
	t      testing.TB
	entity *openpgp.Entity
	config *packet.Config
}

// NewKey makes a key that does not expire.
func NewKey(t testing.TB) *Key {
	t.Helper()
	return newKey(t, 0)
}

// NewExpiredKey makes a key that was valid when it signed, and is not now.
func NewExpiredKey(t testing.TB) *Key {
	t.Helper()
	return newKey(t, time.Minute)
}

func newKey(t testing.TB, lifetime time.Duration) *Key {
	t.Helper()
	created := time.Now().Add(-time.Hour)
	config := &packet.Config{
		Algorithm:       packet.PubKeyAlgoEdDSA,
		Time:            func() time.Time { return created },
		KeyLifetimeSecs: uint32(lifetime.Seconds()),
	}
	entity, err := openpgp.NewEntity("test key", "", "", config)
	check(t, err)
	return &Key{t, entity, config}
}

// Listing returns the value of "signing_keys" that names this key.
func (k *Key) Listing() map[string]any {
	var text strings.Builder
	writer, err := armor.Encode(&text, openpgp.PublicKeyType, nil)
	check(k.t, err)
	check(k.t, k.entity.Serialize(writer))
	check(k.t, writer.Close())
	return object{"gpg_public_keys": []object{{"key_id": k.entity.PrimaryKey.KeyIdString(), "ascii_armor": text.String()}}}
}

func (k *Key) sign(document []byte) []byte {
	var signature bytes.Buffer
	check(k.t, openpgp.DetachSign(&signature, k.entity, bytes.NewReader(document), k.config))
	return signature.Bytes()
}
