//go:build live && linux

package bench

import (
	"testing"
	"time"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/test/stack"
)

// BenchmarkAWSPackageStart compares the start of providers/aws with that of the plugin without a mapping.
// It fails if the package takes more than it may.
func BenchmarkAWSPackageStart(b *testing.B) {
	const (
		unmapped, mapped = "No mapping", "pulumi-resource-aws"
		cpu, memory      = "Plugin's CPU to first preview: aws", "Plugin's peak memory: aws"
		maxCPU, maxMiB   = 50 * time.Millisecond, 40
	)
	t := newTable(b, unmapped, mapped)
	r := realRig(b, "aws", nowhere)
	r.installInMirror()

	stored := map[string]prop.Map{}
	for round := range *rounds + 1 {
		for _, column := range t.columns {
			var p plugin
			goal := firstResources["aws"]
			if column == unmapped {
				p, stored[column] = r.configured(trestle, stored[column])
			} else {
				p, goal.Type = r.exec(stack.Binary(b, mapped), nil), "aws:ec2/vpc:Vpc"
				stored[column] = p.configure(b.Context(), r.name, stored[column], r.config)
			}
			p.previewCreate(b.Context(), goal)
			if round > 0 { // The first fills the cache of schemas.
				t.time(cpu, column, p.cpu())
				t.size(memory, column, p.peakMemory())
			}
			p.close()
		}
	}
	took, held := median(t.row(cpu, "ms").samples[mapped]), median(t.row(memory, "MiB").samples[mapped])
	if took > float64(maxCPU.Milliseconds()) || held > maxMiB {
		b.Errorf("%s takes %.0f ms and %.0f MiB to start, and may take %v and %d MiB", mapped, took, held, maxCPU, maxMiB)
	}
}
