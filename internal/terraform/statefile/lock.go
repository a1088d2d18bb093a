package statefile

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"

	"github.com/trestle-dev/trestle/internal/terraform/hclfile"
)

// LockName is the name under which `tofu init` writes the lock file.
const LockName = ".terraform.lock.hcl"

const maxLockSize = 256 << 10

// Lock holds the providers of a lock file, by address.
type Lock map[string]LockedProvider

// LockedProvider is the release of a provider that a lock file names.
type LockedProvider struct {
	Address string   `hcl:",label"`
	Version string   `hcl:"version"`
	Hashes  []string `hcl:"hashes,optional"`
	Rest    hcl.Body `hcl:",remain"` // Without this, the parser would refuse the other arguments.
}

// ReadLock reads the lock file at path.
func ReadLock(path string) (Lock, error) {
	file, err := hclfile.Read(path, maxLockSize)
	if err != nil {
		return nil, err
	}
	var body struct {
		Providers []LockedProvider `hcl:"provider,block"`
	}
	diags := gohcl.DecodeBody(file.Body, nil, &body)
	if diags.HasErrors() {
		return nil, diags
	}
	lock := Lock{}
	for _, provider := range body.Providers {
		lock[provider.Address] = provider
	}
	return lock, nil
}
