package plugin

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"google.golang.org/grpc/experimental"
	"google.golang.org/grpc/mem"
)

const (
	// maxGrowth is the percentage by which the heap may grow between two collections.
	// The heap is small at first, so the plugin starts without a collection.
	maxGrowth = 200
	minGrowth = 10
	// minGarbage is how many bytes are allocated at least between two collections.
	minGarbage = 8 << 20
)

// TuneCollector paces the garbage collector of a process that is nothing but the plugin.
//
// A collection takes time by the part of the heap that holds pointers. A long string holds none, and each call makes
// several copies of it. So the more of the heap is plain bytes, the sooner the next collection comes.
// It must be called before gRPC is first used.
func TuneCollector() {
	// A pool would keep the buffers of a large message through two more collections.
	experimental.SetDefaultBufferPool(mem.NopBufferPool{})
	debug.SetGCPercent(maxGrowth)
	retuneAfterCollection(maxGrowth)
}

func retuneAfterCollection(growth int) {
	// The cleanup of an object that nothing refers to runs after the next collection.
	runtime.AddCleanup(new(*int), func(growth int) {
		heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
		metrics.Read(heap)
		next := growthFor(heap[0].Value.Uint64(), heap[1].Value.Uint64())
		if next != growth {
			debug.SetGCPercent(next)
		}
		retuneAfterCollection(next)
	}, growth)
}

// growthFor returns the percentage for a heap of live bytes, of which some hold pointers.
func growthFor(live, withPointers uint64) int {
	garbage := max(3*withPointers, minGarbage)
	return int(min(max(100*garbage/max(live, 1), minGrowth), maxGrowth))
}
