package plugin

import "testing"

func TestGrowthFor(t *testing.T) {
	for name, c := range map[string]struct {
		live, withPointers uint64
		want               int
	}{
		"an empty heap":       {0, 0, maxGrowth},
		"a small one":         {3 << 20, 1 << 20, maxGrowth},
		"a large set":         {100 << 20, 80 << 20, maxGrowth},
		"a long string":       {40 << 20, 1 << 20, 20},
		"many copies of that": {400 << 20, 1 << 20, minGrowth},
	} {
		if got := growthFor(c.live, c.withPointers); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
