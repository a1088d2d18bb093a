// Package bench measures Trestle beside the incumbent and the bare provider, turn about in one
// run. `make bench` prints the tables of docs/performance.md. It reads /proc, so it needs Linux.
package bench
