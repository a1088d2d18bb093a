package peers

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/base64"
	"encoding/json"

	"github.com/trestle-dev/trestle/internal/bridge/sharing"
)

// A secret could be guessed from its trait, and a killed process's port may be another user's by now.
// So secret traits are encrypted, with a key that only this user can read from the process's file.

const keySize = 32

// seal returns nothing if the key is none.
func seal(key []byte, traits []sharing.Trait) string {
	aead, err := cipherOf(key)
	if err != nil {
		return ""
	}
	text, _ := json.Marshal(traits)
	return base64.StdEncoding.EncodeToString(aead.Seal(nil, nil, text, nil))
}

// unseal returns nothing unless the traits were sealed with this key.
func unseal(key []byte, sealed string) (traits []sharing.Trait) {
	aead, err := cipherOf(key)
	if err != nil {
		return nil
	}
	encrypted, _ := base64.StdEncoding.DecodeString(sealed)
	if text, err := aead.Open(nil, nil, encrypted, nil); err == nil {
		_ = json.Unmarshal(text, &traits)
	}
	return traits
}

func cipherOf(key []byte) (cipher.AEAD, error) {
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}
