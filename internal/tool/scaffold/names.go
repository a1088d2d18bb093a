package scaffold

import (
	"cmp"
	"strings"

	"golang.org/x/mod/module"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/tool/sdkgen"
)

const (
	// exampleOwner and exampleHost stand in for what the author has not told.
	exampleOwner = "example"
	exampleHost  = "example.com"

	defaultLicense = "Apache-2.0"
	logoFile       = "docs/logo.png"
)

// Name takes the project's mapping, and writes into it whose package it is and where it is published.
func (p *Project) Name(file *mapping.File) {
	p.file = file
	p.Dir = cmp.Or(p.Dir, "pulumi-"+file.Name)
	if p.Owner != "" {
		p.Module = cmp.Or(p.Module, "github.com/"+string(p.Owner)+"/pulumi-"+file.Name)
	}
	p.Module = cmp.Or(p.Module, exampleHost+"/pulumi-"+file.Name)

	repository, _, _ := module.SplitPathVersion(p.Module)
	parts := strings.Split(repository, "/")
	hasAccount := len(parts) >= 3 // as in github.com/acme/pulumi-shop
	var onGitHub string
	if hasAccount && parts[0] == "github.com" {
		onGitHub = parts[1] + "/" + parts[2]
		file.Repository = "https://github.com/" + onGitHub
		file.PluginDownloadURL = "github://api.github.com/" + onGitHub
	}
	if p.IsPublished {
		if p.Owner != "" {
			p.Owner.Name(file, p.Languages)
		}
		return
	}

	if p.Owner == "" && hasAccount {
		p.Owner, _ = sdkgen.ParseOwner(parts[1]) // An account that no SDK can be named for is as good as none.
	}
	if p.Owner == "" {
		p.Owner = exampleOwner
		p.note("language: the SDKs are named for the owner %q. Rename them, or start again with --owner.", p.Owner)
	}
	p.Owner.Name(file, p.Languages)
	if onGitHub == "" && parts[0] != exampleHost {
		file.Repository = "https://" + repository // The Go SDK's import path follows it.
		p.note("pluginDownloadURL: is not set, and the workflows are GitHub's. Say where the plugin's releases are.")
	}
	p.describe(onGitHub)
}

// describe fills in what Pulumi's registry shows of a package. The repository is OWNER/NAME on GitHub, or empty.
func (p *Project) describe(repository string) {
	file := p.file
	file.DisplayName = capitalized(file.Name)
	file.Description = "A Pulumi package for creating and managing " + file.DisplayName + " resources."
	file.Keywords = []string{"pulumi", file.Name, "category/cloud"}
	file.Publisher = string(p.Owner)
	if p.has("LICENSE") {
		p.note("license: is not set. Give the SPDX name of the licence in LICENSE.")
	} else {
		file.License = defaultLicense
	}
	p.hasLogo = true
	if repository != "" {
		file.LogoURL = "https://raw.githubusercontent.com/" + repository + "/HEAD/" + logoFile
	}
}
