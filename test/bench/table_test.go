//go:build live && linux

package bench

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

var rounds = flag.Int("rounds", 5, "how many turns each contender gets")

// The columns of a comparison.
const (
	incumbent = "Incumbent"
	trestle   = "Trestle"
	floor     = "Floor"
	openTofu  = "OpenTofu"
)

// A table collects samples, and prints their medians and ranges as Markdown when the benchmark ends.
type table struct {
	columns []string
	rows    []*row
}

type row struct {
	work, unit string
	samples    map[string][]float64
	atLeast    map[string]bool // the contender was stopped before it had finished
}

func newTable(b *testing.B, columns ...string) *table {
	t := &table{columns: columns}
	b.Cleanup(func() { fmt.Println("\n" + t.String()) })
	return t
}

func (t *table) row(work, unit string) *row {
	i := slices.IndexFunc(t.rows, func(r *row) bool { return r.work == work })
	if i < 0 {
		i, t.rows = len(t.rows), append(t.rows, &row{work, unit, map[string][]float64{}, map[string]bool{}})
	}
	return t.rows[i]
}

func (t *table) add(work, unit, column string, sample float64) {
	r := t.row(work, unit)
	r.samples[column] = append(r.samples[column], sample)
}

func (t *table) time(work, column string, d time.Duration) {
	t.add(work, "ms", column, float64(d)/float64(time.Millisecond))
}

func (t *table) size(work, column string, bytes int64) {
	t.add(work, "MiB", column, float64(bytes)/(1<<20))
}

func (t *table) String() string {
	compares := slices.Contains(t.columns, incumbent)
	head := append([]string{"Work"}, t.columns...)
	if compares {
		head = append(head, "Ratio")
	}
	lines := []string{strings.Join(head, " | "), strings.Repeat("--- | ", len(head)-1) + "---"}
	for _, r := range t.rows {
		cells := []string{r.work + " (" + r.unit + ")"}
		for _, column := range t.columns {
			cells = append(cells, r.cell(column))
		}
		if compares && r.samples[incumbent] != nil && r.samples[trestle] != nil {
			cells = append(cells, r.bound(incumbent)+figure(median(r.samples[incumbent])/median(r.samples[trestle]))+"x")
		}
		lines = append(lines, strings.Join(cells, " | "))
	}
	return "| " + strings.Join(lines, " |\n| ") + " |\n"
}

func (r *row) cell(column string) string {
	switch samples := r.samples[column]; {
	case samples == nil:
		return ""
	case figure(slices.Min(samples)) == figure(slices.Max(samples)):
		return r.bound(column) + figure(samples[0])
	default:
		return fmt.Sprintf("%s (%s–%s)", figure(median(samples)), figure(slices.Min(samples)), figure(slices.Max(samples)))
	}
}

func (r *row) bound(column string) string {
	if r.atLeast[column] {
		return "over "
	}
	return ""
}

func median(samples []float64) float64 {
	sorted := slices.Sorted(slices.Values(samples))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}

func figure(x float64) string {
	switch {
	case x < 1:
		return fmt.Sprintf("%.2f", x)
	case x < 30:
		return fmt.Sprintf("%.1f", x)
	}
	return fmt.Sprintf("%.0f", x)
}
