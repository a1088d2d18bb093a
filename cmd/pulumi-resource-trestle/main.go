// Command pulumi-resource-trestle is the Pulumi plugin that serves any Terraform provider.
// Under the name pulumi-resource-terraform-provider it stands in for the plugin of that name.
package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/host"
	"github.com/trestle-dev/trestle/internal/plugin"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
	"github.com/trestle-dev/trestle/internal/terraform/install/plugins"
	"github.com/trestle-dev/trestle/internal/version"
)

// incumbent is the release that Trestle stands in for unless it is installed as another.
var incumbent = spec.Plugin{Name: plugins.Bridge, Version: plugins.BridgeVersion}

func main() {
	if len(os.Args) == 2 && slices.Contains([]string{"-version", "--version"}, os.Args[1]) {
		fmt.Println(version.Version)
		return
	}
	plugin.TuneCollector()
	// In a deployment the plugin mostly waits, and a second thread costs more to wake than it saves.
	options := host.Options{Plugin: installedAs(os.Args[0]), OnConfigure: func() { runtime.GOMAXPROCS(1) }}
	if err := plugin.Run(context.Background(), options, os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

// installedAs returns the name and version by which Pulumi will find this executable again.
func installedAs(executable string) spec.Plugin {
	self := spec.Plugin{Name: plugins.Own, Version: version.Version, DownloadURL: version.DownloadURL}
	if strings.Contains(filepath.Base(executable), incumbent.Name) {
		self = incumbent
	}
	if installed, ok := strings.CutPrefix(filepath.Base(filepath.Dir(executable)), "resource-"+self.Name+"-v"); ok {
		self.Version = installed
	}
	return self
}
