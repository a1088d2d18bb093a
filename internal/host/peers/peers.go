// Package peers lets the plugin processes of one run ask each other about their objects.
//
// The engine does not name the processes, so each leaves a file in the user's cache,
// at runs/<hash of the engine's address>/<the process's own address>.
package peers

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net"
	"sync"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/trestle-dev/trestle/internal/bridge"
	"github.com/trestle-dev/trestle/internal/bridge/sharing"
	"github.com/trestle-dev/trestle/internal/host/display"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// The functions by which one plugin process asks another about its objects, before a delete and after it.
const (
	sharersToken = "trestle:internal:sharers"
	verifyToken  = "trestle:internal:verify"
)

// IsQuestion reports whether an invoke with this token comes from another plugin process, and not from the engine.
func IsQuestion(token string) bool { return token == sharersToken || token == verifyToken }

// Peers finds the other plugin processes of a run.
type Peers struct {
	// Address is where this process listens. It is set before the first call, or else no process can find this one.
	Address net.Addr

	engineAddress func() string

	mu     sync.Mutex
	joined string // this process's file, once it has one
	key    []byte // what that file holds; nil until Join
}

// New returns the peers of whichever engine the function names at the time.
func New(engineAddress func() string) *Peers { return &Peers{engineAddress: engineAddress} }

// Sharers asks each of the other processes.
func (p *Peers) Sharers(ctx context.Context, deletion sharing.Deletion) (map[string]sharing.Fingerprint, error) {
	replies, err := p.askAll(ctx, sharersToken, deletion)
	sharers := map[string]sharing.Fingerprint{}
	for _, reply := range replies {
		var some map[string]sharing.Fingerprint
		// A process of another run, or of another release of Trestle, answers nothing that counts.
		_ = json.Unmarshal([]byte(reply.GetReturn().GetFields()["sharers"].GetStringValue()), &some)
		maps.Copy(sharers, some)
	}
	return sharers, err
}

// Verify asks each of the other processes.
func (p *Peers) Verify(ctx context.Context, deletion sharing.Deletion) error {
	_, err := p.askAll(ctx, verifyToken, deletion)
	return err
}

func (p *Peers) askAll(
	ctx context.Context, token string, deletion sharing.Deletion,
) (replies []*pulumirpc.InvokeResponse, _ error) {
	others := p.others()
	if len(others) == 0 {
		return nil, nil
	}
	text, _ := json.Marshal(deletion) // It holds nothing that JSON refuses.
	var errs []error
	for _, other := range others {
		args := prop.Map{
			"engine": p.engineAddress(), "deletion": string(text),
			"secretTraits": seal(other.key, deletion.Traits.Secret),
		}
		reply, err := ask(ctx, other.address, &pulumirpc.InvokeRequest{Tok: token, Args: prop.Encode(args)})
		replies = append(replies, reply)
		errs = append(errs, err)
	}
	return replies, errors.Join(errs...)
}

// ask calls another process. Only the code DataLoss, which [Failure] gives, counts as an error. Any other
// failure is taken to mean that the process was killed and left its file, and that its port is closed or reused.
func ask(ctx context.Context, address string, request *pulumirpc.InvokeRequest) (*pulumirpc.InvokeResponse, error) {
	conn, err := display.Dial(address)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	reply, err := pulumirpc.NewResourceProviderClient(conn).Invoke(ctx, request)
	if status.Code(err) != codes.DataLoss {
		return reply, nil
	}
	return nil, errors.New(status.Convert(err).Message())
}

// Failure returns an error of [Peers.Answer] as the process that has asked must get it. It returns nil for nil.
func Failure(err error) error {
	if err == nil {
		return nil
	}
	return status.Error(codes.DataLoss, status.Convert(err).Message())
}

// Answer tells another process of the same run about this process's objects.
func (p *Peers) Answer(
	ctx context.Context, provider *bridge.Provider, token string, args prop.Map,
) (*pulumirpc.InvokeResponse, error) {
	if prop.As[string](args["engine"]) != p.engineAddress() {
		return &pulumirpc.InvokeResponse{}, nil
	}
	var deletion sharing.Deletion
	if err := json.Unmarshal([]byte(prop.As[string](args["deletion"])), &deletion); err != nil {
		return nil, err
	}
	deletion.Traits.Secret = unseal(p.ownKey(), prop.As[string](args["secretTraits"]))

	var sharers map[string]sharing.Fingerprint
	var err error
	if token == sharersToken {
		sharers, err = provider.Sharers(ctx, deletion)
	} else {
		err = provider.Verify(ctx, deletion)
	}
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(sharers)
	return &pulumirpc.InvokeResponse{Return: prop.Encode(prop.Map{"sharers": string(text)})}, err
}
