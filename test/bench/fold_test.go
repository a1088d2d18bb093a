//go:build live && linux

package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/trestle-dev/trestle/test/stack"
)

// BenchmarkFolding runs tsc, once, on the TypeScript SDK that each plugin's schema gives for AWS's deepest resources.
func BenchmarkFolding(b *testing.B) {
	const heapCap, patience = "--max-old-space-size=4096", 5 * time.Minute
	t, r, modules := newTable(b, incumbent, trestle), realRig(b, "aws", nowhere), stack.Tool(b, "node/node_modules")
	for _, contender := range contenders {
		p := r.start(contender, "aws_wafv2_web_acl", "aws_wafv2_rule_group", "aws_quicksight_dashboard")
		schema := []byte(must(p.Schema(b.Context())))
		p.close()
		var counted struct{ Types map[string]struct{} }
		check(json.Unmarshal(schema, &counted))
		t.add("Nested types", "count", contender, float64(len(counted.Types)))

		dir := b.TempDir()
		check(os.WriteFile(filepath.Join(dir, "schema.json"), schema, 0o600))
		check(os.Symlink(modules, filepath.Join(dir, "node_modules")))
		run(dir, stack.OfflineEnv(dir), stack.Binary(b, "trestle"), "sdk", "schema.json", "--language", "nodejs")

		ctx, cancel := context.WithTimeout(b.Context(), patience)
		tsc := exec.CommandContext(ctx, "node", heapCap, filepath.Join(modules, "typescript", "bin", "tsc"), "--skipLibCheck", "--project", "sdk/nodejs")
		tsc.Dir = dir
		var output []byte
		var err error
		t.time("`tsc`", contender, timed(func() { output, err = tsc.CombinedOutput() }))
		t.size("Its peak memory", contender, tsc.ProcessState.SysUsage().(*syscall.Rusage).Maxrss<<10)
		if cancel(); err != nil {
			fmt.Printf("%s: tsc did not finish: %v\n%.400s\n", contender, err, output)
			t.row("`tsc`", "").atLeast[contender], t.row("Its peak memory", "").atLeast[contender] = true, true
		}
	}
}
