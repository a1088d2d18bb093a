// Package version holds Trestle's own version, and where that release is published.
package version

// Version is the release that this binary was built from, without a leading "v".
// Release builds set it with the linker's -X flag.
var Version = "0.1.0"

// DownloadURL is where Pulumi can download this release's plugin, in any form that a schema's pluginDownloadURL takes.
// It is empty unless the build sets it with the linker's -X flag.
var DownloadURL = ""
