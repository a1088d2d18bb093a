package peers

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"github.com/trestle-dev/trestle/internal/terraform/install"
)

// peer is another process of the run.
type peer struct {
	address string
	key     []byte // for what only it may read; see [seal]
}

// folders returns the places for this run's files, the preferred one first. There are none without an engine.
func (p *Peers) folders() (folders []string) {
	if p.engineAddress() == "" {
		return nil
	}
	run := fmt.Sprintf("%.8x", sha256.Sum256([]byte(p.engineAddress())))
	if cache, err := install.CacheDir(); err == nil {
		folders = append(folders, filepath.Join(cache, "runs", run))
	}
	// The cache may be read-only, as in a container's image.
	return append(folders, filepath.Join(os.TempDir(), "trestle-run-"+run))
}

// Join leaves this process's file. If no folder can be written, the other processes do
// not find this one, and only a refresh finds an object that their deletes have harmed.
func (p *Peers) Join() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.key != nil || p.Address == nil || p.engineAddress() == "" {
		return
	}
	p.key = make([]byte, keySize)
	_, _ = rand.Read(p.key) // It never fails.
	for _, folder := range p.folders() {
		file := filepath.Join(folder, url.QueryEscape(p.Address.String()))
		if os.MkdirAll(folder, 0o700) == nil && isOwnFolder(folder) && os.WriteFile(file, p.key, 0o600) == nil {
			p.joined = file
			return
		}
	}
}

// Leave removes the file that Join has left.
func (p *Peers) Leave() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.joined != "" {
		_ = os.Remove(p.joined)
		_ = os.Remove(filepath.Dir(p.joined)) // This fails until the last process has emptied the folder.
	}
	p.joined, p.key = "", nil
}

func (p *Peers) ownKey() []byte {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.key
}

// others returns the other processes. It looks each time, since one may join during a long delete.
func (p *Peers) others() (others []peer) {
	for _, folder := range p.folders() {
		if !isOwnFolder(folder) { // There is none unless a process has joined.
			continue
		}
		files, _ := os.ReadDir(folder)
		for _, file := range files {
			address, err := url.QueryUnescape(file.Name())
			if err != nil || p.Address != nil && address == p.Address.String() {
				continue
			}
			// A process that has not written its key yet has no objects either.
			key, _ := os.ReadFile(filepath.Join(folder, file.Name()))
			others = append(others, peer{address: address, key: key})
		}
	}
	return others
}
