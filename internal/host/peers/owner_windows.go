package peers

import "os"

// isOwnFolder reports whether a folder is there. On Windows, each user has a temporary folder of their own.
func isOwnFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}
