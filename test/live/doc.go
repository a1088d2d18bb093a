// Package live tests Trestle as people use it: under the real Pulumi CLI, with real provider binaries, beside OpenTofu
// and the incumbent. Its tests carry the build tag "live"; `make test-live` installs their tools and runs them.
package live
