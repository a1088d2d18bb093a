//go:build live && linux

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// A process is a running process, by its id.
type process int

// tree returns the process and all that it has started: for a plugin, its provider too.
func (p process) tree() (all processes) {
	all = append(all, p)
	for _, file := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", p))) {
		for id := range strings.FieldsSeq(string(must(os.ReadFile(file)))) {
			all = append(all, process(must(strconv.Atoi(id))).tree()...)
		}
	}
	return all
}

// cpu is the time that the process's own threads have run for.
func (p process) cpu() (total time.Duration) {
	for _, file := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", p))) {
		total += time.Duration(must(strconv.ParseInt(strings.Fields(string(must(os.ReadFile(file))))[0], 10, 64)))
	}
	return total
}

// cpuFor is the CPU time that the process uses while work runs.
func (p process) cpuFor(work func()) time.Duration {
	before := p.cpu()
	work()
	return p.cpu() - before
}

// cpuAtExit waits for a child to end, and returns the CPU time that it has used, without its own children's.
func (p process) cpuAtExit() (total time.Duration) {
	const tick = 10 * time.Millisecond
	check(unix.Waitid(unix.P_PID, int(p), nil, unix.WEXITED|unix.WNOWAIT, nil))
	userAndSystem := strings.Fields(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/stat", p)))))[13:15]
	for _, ticks := range userAndSystem {
		total += time.Duration(must(strconv.Atoi(ticks))) * tick
	}
	return total
}

// peakMemory is the most that the process has had resident.
func (p process) peakMemory() int64 { return p.memory("status", "VmHWM:") }

func (p process) memory(file, label string) int64 {
	_, rest, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/%s", p, file)))), label)
	return must(strconv.ParseInt(strings.Fields(rest)[0], 10, 64)) << 10
}

type processes []process

func (all processes) cpu() (total time.Duration) {
	for _, p := range all {
		total += p.cpu()
	}
	return total
}

// pss is the memory that the processes hold now. A page that several share, such as one of a binary, counts once.
func (all processes) pss() (total int64) {
	for _, p := range all {
		total += p.memory("smaps_rollup", "Pss:")
	}
	return total
}
