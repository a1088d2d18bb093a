package enginetest

import (
	"context"
	"math"
	"net"
	"sync"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"
)

// callbacks is the server that plugins send their messages to, and on which the engine calls the program's hooks.
type callbacks struct {
	pulumirpc.UnimplementedEngineServer
	pulumirpc.UnimplementedCallbacksServer

	address string
	server  *grpc.Server
	record  *recorder
	hooks   sync.Map // From a callback's token to its ErrorHook.

	onMessage func(Diagnostic) // May be nil.
}

func serveCallbacks(onMessage func(Diagnostic)) (*callbacks, error) {
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	c := &callbacks{
		address: listener.Addr().String(),
		server:  grpc.NewServer(grpc.MaxRecvMsgSize(math.MaxInt32)),
		record:  &recorder{},

		onMessage: onMessage,
	}
	pulumirpc.RegisterEngineServer(c.server, c)
	pulumirpc.RegisterCallbacksServer(c.server, c)
	go func() { _ = c.server.Serve(listener) }()
	return c, nil
}

// Log keeps a plugin's message exactly as it was sent.
func (c *callbacks) Log(_ context.Context, req *pulumirpc.LogRequest) (*emptypb.Empty, error) {
	message := Diagnostic{Severity: req.GetSeverity(), URN: req.GetUrn(), Message: req.GetMessage()}
	c.record.diagnose(message)
	if c.onMessage != nil {
		c.onMessage(message)
	}
	return &emptypb.Empty{}, nil
}

// Invoke runs an error hook.
func (c *callbacks) Invoke(
	_ context.Context, req *pulumirpc.CallbackInvokeRequest,
) (*pulumirpc.CallbackInvokeResponse, error) {
	var failure pulumirpc.ErrorHookRequest
	if err := proto.Unmarshal(req.GetRequest(), &failure); err != nil {
		return nil, err
	}
	hook, _ := c.hooks.Load(req.GetToken())
	retry := hook.(ErrorHook)(failure.GetFailedOperation(), failure.GetErrors())
	response, err := proto.Marshal(&pulumirpc.ErrorHookResponse{Retry: retry})
	return &pulumirpc.CallbackInvokeResponse{Response: response}, err
}
