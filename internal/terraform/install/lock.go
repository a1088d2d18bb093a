package install

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"
)

// turns holds a channel with room for one value for each lock file. The system's lock belongs to the whole process,
// so it does not keep two goroutines apart.
var turns sync.Map

// lockPackage waits until nobody else is writing the package that belongs in the folder target.
// OpenTofu locks the same file in the same way when it fills a shared cache.
func lockPackage(ctx context.Context, target string) (unlock func(), err error) {
	path := target + ".lock"
	stored, _ := turns.LoadOrStore(path, make(chan struct{}, 1))
	turn := stored.(chan struct{})
	select {
	case turn <- struct{}{}:
	case <-ctx.Done():
		return nil, fmt.Errorf("locking %s: %w", path, ctx.Err())
	}
	file, err := lockFile(ctx, path)
	if err != nil {
		<-turn
		return nil, fmt.Errorf("locking %s: %w", path, err)
	}
	return func() {
		_ = file.Close() // This releases the lock. Nothing was written.
		<-turn
	}, nil
}

// lockFile polls for the lock, because a call that waits for it could not be cancelled.
func lockFile(ctx context.Context, path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	for {
		locked, err := tryLock(file)
		if locked {
			return file, nil
		}
		if err == nil {
			err = ctx.Err()
		}
		if err != nil {
			_ = file.Close()
			return nil, err
		}
		time.Sleep(50 * time.Millisecond)
	}
}
