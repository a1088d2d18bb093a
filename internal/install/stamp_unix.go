//go:build unix

package install

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// fileIdentity gives the inode and its change time, which no program can set.
func fileIdentity(path string) (string, error) {
	var stat unix.Stat_t
	err := unix.Stat(path, &stat)
	return fmt.Sprint(stat.Ino, stat.Ctim.Nano()), err
}
