//go:build unix

package peers

import (
	"os"
	"syscall"
)

// isOwnFolder reports whether a folder is this user's. Anybody could have made one in /tmp, and put addresses in it.
func isOwnFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir() && int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid()
}
