package enginetest

import (
	"context"
	"errors"
	"sync"

	"github.com/pulumi/pulumi/pkg/v3/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/common/workspace"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"
)

// language is the language plugin of one run. It calls a Go function where a real one would start a process.
type language struct {
	// LanguageRuntime is nil. Its other methods serve code generation and `pulumi install`.
	plugin.LanguageRuntime

	program   Program
	plugin    Plugin
	callbacks *callbacks
	// running is held while the program runs.
	running sync.Mutex
}

func (l *language) GetRequiredPackages(
	context.Context, plugin.ProgramInfo,
) ([]workspace.PackageDescriptor, []workspace.PackageSpec, error) {
	return nil, nil, nil // The program registers its package when it runs.
}

// Run runs the program. As in every SDK, an error of the program's is text, and the last result is for other errors.
func (l *language) Run(ctx context.Context, info plugin.RunInfo) (programError string, bail bool, err error) {
	l.running.Lock()
	defer l.running.Unlock()
	conn, err := dial(info.MonitorAddress)
	if err != nil {
		return "", false, err
	}
	defer conn.Close()

	c := &Context{
		Preview:   info.DryRun,
		ctx:       ctx,
		monitor:   pulumirpc.NewResourceMonitorClient(conn),
		callbacks: l.callbacks,
		plugin:    l.plugin,
	}
	err = c.begin()
	if err == nil && l.program != nil {
		err = l.program(c)
	}
	switch {
	case errors.Is(err, ErrFailed):
		return "", true, nil // The engine has reported the failure already.
	case err != nil:
		return err.Error(), false, nil
	}
	// Deletes come after the program, and their hooks need it alive. The call fails only if the run is over anyway.
	_, _ = c.monitor.SignalAndWaitForShutdown(ctx, &emptypb.Empty{})
	return "", false, nil
}

// wait returns once the program is not running.
func (l *language) wait() {
	l.running.Lock()
	defer l.running.Unlock()
}
