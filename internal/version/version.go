// Package version holds Trestle's own version.
package version

// Version is the release that this binary was built from, without a leading "v".
// Release builds set it with the linker's -X flag.
var Version = "0.1.0"
