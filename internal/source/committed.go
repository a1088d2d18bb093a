package source

import (
	"cmp"
	"encoding/base64"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/disk"
	"github.com/trestle-dev/trestle/internal/terraform/install"
	"github.com/trestle-dev/trestle/internal/terraform/install/plugins"
)

// keepCommitted narrows a request to the version and checksums in the project's SDK of the same package.
//
// `pulumi install` makes every SDK again from the arguments in Pulumi.yaml. Without this, `~> 3.9` would give each
// teammate the newest release of that day, and would pin whatever bytes the registry served.
func (h Host) keepCommitted(request install.Request, adding *Parameter) (install.Request, error) {
	projectDir := plugins.ProjectDir()
	if projectDir == "" || install.IsPath(request.Source) {
		return request, nil
	}
	sdks, err := committedSDKs(filepath.Join(projectDir, "sdks"))
	if err != nil {
		return request, err
	}
	for _, sdk := range sdks {
		remote := sdk.parameter.Remote
		if !request.Allows(remote.URL, remote.Version) {
			continue
		}
		typ := path.Base(remote.URL)
		if sdk.parameter.packageName(typ) != adding.packageName(typ) {
			continue
		}
		if request.Constraint != remote.Version {
			h.inform("Keeping %s %s, which sdks/%s pins. To upgrade, delete that folder and run `pulumi install`.",
				request.Source, remote.Version, sdk.folder)
		}
		request.Constraint = remote.Version
		request.Hashes = sdk.parameter.Trestle.Hashes // The incumbent's SDKs have none, and then they are collected.
		return request, nil
	}
	return request, nil
}

// packageName returns the name of the package, given the type of its provider.
func (p *Parameter) packageName(providerType string) string {
	var mapped string
	if p.Trestle.Mapping != nil {
		mapped = p.Trestle.Mapping.File.Name
	}
	return cmp.Or(p.ProviderName, mapped, providerType)
}

// committedSDK is the SDK of a provider that has an address.
type committedSDK struct {
	folder    string // in sdks
	parameter *Parameter
}

// parameterFiles are those in which the SDKs of Node.js, of Python, Go and .NET, of Java and of HCL keep the parameter
// value. YAML's is the one file in its folder, and is named for the package and its version.
var parameterFiles = []string{"package.json", "pulumi-plugin.json", "Utilities.java", "hcl.sdk.json"}

// buildFolders hold what a compiler or a package manager has put in an SDK, which may be out of date.
var buildFolders = []string{"node_modules", "bin", "obj", "build"}

// remoteParameter matches a parameter value in base64, which is how every language stores it, by its start: {"remote"
var remoteParameter = regexp.MustCompile(`eyJyZW1vdGUi[A-Za-z0-9+/]+=*`)

// maxSDKFileSize leaves room for a parameter value that holds a large mapping.
const maxSDKFileSize = 64 << 20

// committedSDKs reads the SDKs in dir. `pulumi install` replaces several at once, so a file may vanish meanwhile.
// That is never a file of the package that is being added, which is replaced only afterwards.
func committedSDKs(dir string) ([]committedSDK, error) {
	var sdks []committedSDK
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return unlessGone(err)
		}
		folder, inner, _ := strings.Cut(name, "/")
		if entry.IsDir() && slices.Contains(buildFolders, inner) {
			return fs.SkipDir
		}
		isYAMLSDK := inner == entry.Name() && path.Ext(inner) == ".yaml"
		mayHoldParameter := isYAMLSDK || slices.Contains(parameterFiles, entry.Name())
		if entry.IsDir() || !mayHoldParameter {
			return nil
		}
		parameter, err := readParameter(filepath.Join(dir, name))
		if parameter != nil {
			sdks = append(sdks, committedSDK{folder, parameter})
		}
		return unlessGone(err)
	})
	return sdks, err
}

// readParameter returns the parameter value in a file of an SDK, or nil if it has none that names an address.
func readParameter(file string) (*Parameter, error) {
	text, err := disk.ReadText(file, maxSDKFileSize)
	if err != nil {
		return nil, err
	}
	// A value that is damaged, or is another plugin's, pins nothing. Adding the package again is how to repair it.
	value, _ := base64.StdEncoding.AppendDecode(nil, remoteParameter.Find(text))
	parameter, _ := ParseParameter(value)
	if parameter == nil || parameter.Remote == nil {
		return nil, nil
	}
	return parameter, nil
}

func unlessGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
