package install

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

const binaryPrefix = "terraform-provider-"

// IsPath reports whether source names a file or folder and not a registry address.
func IsPath(source string) bool {
	return strings.HasPrefix(source, ".") || strings.HasPrefix(source, "/") || filepath.IsAbs(source) ||
		strings.HasPrefix(source, binaryPrefix) && !strings.Contains(source, "/")
}

// resolveLocal finds the provider at source, a binary or a folder that holds one.
func resolveLocal(source string) (Provider, error) {
	path, err := filepath.Abs(source)
	if err != nil {
		return Provider{}, err
	}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Provider{}, fmt.Errorf("no provider at %s", path)
	} else if err != nil {
		return Provider{}, err
	}
	if info.IsDir() {
		if path, err = onlyBinary(path); err != nil {
			return Provider{}, err
		}
	}
	typ, version := parseBinaryName(filepath.Base(path))
	return Provider{Type: typ, Version: version, Path: path, IsLocalBuild: true}, nil
}

func onlyBinary(dir string) (string, error) {
	names, err := binaries(dir)
	switch {
	case err != nil:
		return "", err
	case len(names) == 0:
		return "", fmt.Errorf("no provider at %s: the folder has no file named %s*", dir, binaryPrefix)
	case len(names) > 1:
		return "", fmt.Errorf("%s holds several providers (%s); name one of them", dir, strings.Join(names, ", "))
	}
	return filepath.Join(dir, names[0]), nil
}

// executable finds the binary of the provider typ in an unpacked package.
func executable(dir, typ string) (string, error) {
	names, err := binaries(dir)
	if err != nil {
		return "", err
	}
	for _, name := range names {
		rest, ok := strings.CutPrefix(name, binaryPrefix+typ)
		if ok && (rest == "" || rest[0] == '_' || rest[0] == '.') {
			return filepath.Abs(filepath.Join(dir, name))
		}
	}
	return "", fmt.Errorf("%s has no file named %s%s", dir, binaryPrefix, typ)
}

// binaries lists the files in dir that are named as providers are, in order.
func binaries(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var names []string
	for _, e := range entries {
		if !e.IsDir() && strings.HasPrefix(e.Name(), binaryPrefix) {
			names = append(names, e.Name())
		}
	}
	return names, err
}

// parseBinaryName reads a name such as terraform-provider-demo_v1.2.3_x5.exe.
func parseBinaryName(name string) (typ, version string) {
	pattern := regexp.MustCompile(`(?s)^(?:.*` + binaryPrefix + `)?(.*?)(?:_v?(\d+\.\d+\.\d+[^_]*)(?:_.*)?)?$`)
	m := pattern.FindStringSubmatch(strings.TrimSuffix(name, ".exe"))
	return m[1], cmp.Or(m[2], unknownVersion)
}
