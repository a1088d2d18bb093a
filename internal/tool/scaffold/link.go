package scaffold

import (
	"fmt"
	"go/token"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/module"
)

// Link is a provider that is compiled into the plugin.
type Link struct {
	Module  string
	Version string // If it is empty, `go mod tidy` takes the newest.
	Parts   []Part
}

// Part is the function that returns a provider, or a part of a muxed one.
type Part struct {
	Library string // Trestle's package for it: sdkv2 or framework
	Import  string // the path of the function's package
	Alias   string // that package's name in main.go
	Func    string
}

// NewLink returns the provider that these functions of a Go module return. Each is given as FOLDER.Func, such as
// shop.Provider, or is empty.
func NewLink(modulePath, version, sdkv2, framework string) (*Link, error) {
	link := &Link{Module: modulePath}
	err := module.CheckPath(modulePath)
	if version != "" {
		link.Version = "v" + strings.TrimPrefix(version, "v")
		err = module.Check(modulePath, link.Version)
	}
	if err != nil {
		return nil, fmt.Errorf("to link a provider in, give its Go module and version: %w", err)
	}
	// SDKv2 comes first, because a Plugin Framework part often takes its client from that one.
	if err := link.add("sdkv2", sdkv2); err != nil {
		return nil, err
	}
	if err := link.add("framework", framework); err != nil {
		return nil, err
	}
	return link, nil
}

func (l *Link) add(library, function string) error {
	if function == "" {
		return nil
	}
	dot := strings.LastIndex(function, ".")
	folder, name := function[:max(dot, 0)], function[dot+1:]
	// The package may also be given by its whole import path.
	folder = strings.TrimPrefix(folder, l.Module)
	part := Part{Library: library, Import: path.Join(l.Module, folder), Alias: "upstream", Func: name}
	if !token.IsIdentifier(name) || !token.IsExported(name) || module.CheckImportPath(part.Import) != nil {
		return fmt.Errorf("--%s %q must be a folder of the module and an exported function, such as shop.Provider",
			library, function)
	}
	if slices.Contains(strings.Split(folder, "/"), "internal") {
		return fmt.Errorf("no other module can import %s, because it is internal: start from the provider's binary",
			part.Import)
	}
	if len(l.Parts) > 0 && l.Parts[0].Import != part.Import {
		part.Alias = "upstreamfw"
	}
	l.Parts = append(l.Parts, part)
	return nil
}

// ProviderType returns shop for the module github.com/acme/terraform-provider-shop/v2, or "" for another kind of name.
func (l *Link) ProviderType() string {
	repository, _, _ := module.SplitPathVersion(l.Module)
	name, found := strings.CutPrefix(path.Base(repository), "terraform-provider-")
	if !found {
		return ""
	}
	return name
}

// Imports returns the alias of each package that main.go imports, by its path.
func (l *Link) Imports() map[string]string {
	aliases := map[string]string{}
	for _, part := range l.Parts {
		aliases[part.Import] = part.Alias
	}
	return aliases
}
