package adopt

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	pulumiresource "github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"

	"github.com/trestle-dev/trestle/internal/pulumi/cli"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// deployment is an exported stack. It stays a JSON tree, so that fields from a newer CLI survive the import.
type deployment struct {
	tree       prop.Map
	body       prop.Map // the part of tree under "deployment"
	entries    []any    // the resources
	byURN      map[pulumiresource.URN]prop.Map
	lastUpdate any // the newest entry of the stack's history, from before the export
}

// open exports the stack, for a later [project.replace].
func (p *project) open(ctx context.Context) (*deployment, error) {
	lastUpdate, err := p.lastUpdate(ctx)
	if err != nil {
		return nil, err
	}
	d, err := p.export(ctx)
	if err != nil {
		return nil, err
	}
	d.lastUpdate = lastUpdate
	return d, nil
}

func (p *project) export(ctx context.Context) (*deployment, error) {
	text, err := cli.Run(ctx, p.dir, nil, "stack", "export", "--show-secrets", "--stack", p.fullStack)
	if err != nil {
		return nil, err
	}
	d := &deployment{}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&d.tree); err != nil {
		return nil, fmt.Errorf("`pulumi stack export`: %w", err)
	}
	d.body = prop.As[prop.Map](d.tree["deployment"])
	switch {
	case d.body["secrets_providers"] == nil:
		return nil, errors.New("the stack has no way to encrypt secrets yet: run `pulumi up` on it once")
	case !prop.IsZero(d.body["pending_operations"]):
		return nil, errors.New("the stack has pending operations, which would be lost: " +
			"wait for the update that is running, or settle them with `pulumi refresh`")
	}
	d.setEntries(prop.As[[]any](d.body["resources"]))
	return d, nil
}

func (d *deployment) setEntries(entries []any) {
	d.entries = entries
	d.byURN = map[pulumiresource.URN]prop.Map{}
	for _, entry := range entries {
		// The old object of an unfinished replacement has the URN of the new one.
		if !prop.As[bool](prop.Get(entry, "delete")) {
			d.byURN[urnOf(entry)] = prop.As[prop.Map](entry)
		}
	}
}

func urnOf(entry any) pulumiresource.URN {
	return pulumiresource.URN(prop.As[string](prop.Get(entry, "urn")))
}

// lastUpdate returns the newest entry of the stack's history that is not an import of its state, or nil.
func (p *project) lastUpdate(ctx context.Context) (any, error) {
	text, err := cli.Run(ctx, p.dir, nil, "stack", "history", "--json", "--page-size", "10", "--stack", p.fullStack)
	if err != nil {
		return nil, err
	}
	var updates []prop.Map
	if err := json.Unmarshal(text, &updates); err != nil {
		return nil, fmt.Errorf("`pulumi stack history`: %w", err)
	}
	for _, update := range updates {
		if update["kind"] != "import" {
			return update, nil
		}
	}
	return nil, nil
}

var (
	errStackChanged = errors.New("the stack has been updated meanwhile, and that update must not be overwritten")
	errOverwritten  = errors.New("an update of the stack ended in the very moment in which its state was written, " +
		"and may have been overwritten: look at `pulumi stack history`, and run `pulumi refresh`")
)

// pipeCapacity is more than a pipe holds on any system.
const pipeCapacity = 2 << 20

// replace gives the stack these resources in one step, unless it has changed since the export. The CLI encrypts the
// secrets.
//
// `pulumi stack import` overwrites whatever is there, so the last look at the stack must come as late as it can.
// The input therefore starts with more spaces than a pipe holds. Once those are written, the CLI has started and waits.
func (p *project) replace(ctx context.Context, old *deployment, entries []any) error {
	text, err := old.encodeWith(entries)
	if err != nil {
		return err
	}
	var checkErr error
	check := readFunc(func() error {
		checkErr = p.checkUnchanged(ctx, old)
		return checkErr
	})
	input := io.MultiReader(strings.NewReader(strings.Repeat(" ", pipeCapacity)), check, bytes.NewReader(text))
	err = cli.Stream(ctx, p.dir, input, nil, "stack", "import", "--stack", p.fullStack)
	return cmp.Or(checkErr, err)
}

// checkNotOverwritten fails if an update has ended since the export, which [project.replace] did not see.
func (p *project) checkNotOverwritten(ctx context.Context, old *deployment) error {
	lastUpdate, err := p.lastUpdate(ctx)
	if err == nil && !reflect.DeepEqual(lastUpdate, old.lastUpdate) {
		return errOverwritten
	}
	return err
}

func (p *project) checkUnchanged(ctx context.Context, old *deployment) error {
	now, err := p.open(ctx)
	if err != nil {
		return err
	}
	if !reflect.DeepEqual(now.entries, old.entries) || !reflect.DeepEqual(now.lastUpdate, old.lastUpdate) {
		return errStackChanged
	}
	return nil
}

// readFunc is an empty reader that calls a function when it is read.
type readFunc func() error

func (f readFunc) Read([]byte) (int, error) {
	if err := f(); err != nil {
		return 0, err
	}
	return 0, io.EOF
}

// encodeWith returns the deployment with other resources, as `pulumi stack import` takes it.
func (d *deployment) encodeWith(entries []any) ([]byte, error) {
	d.body["resources"] = entries
	return json.Marshal(d.tree)
}

func (p *project) urn(token, name string) pulumiresource.URN {
	return pulumiresource.NewURN(tokens.QName(p.stack), p.Name, "", tokens.Type(token), name)
}

func (p *project) rootURN() pulumiresource.URN {
	return p.urn(string(pulumiresource.RootStackType), string(p.Name)+"-"+p.stack)
}

// decodeExported returns a value from `pulumi stack export --show-secrets`, with each secret as its plain value.
func decodeExported(v any) any {
	return prop.Transform(v, func(v any) any {
		if number, isNumber := v.(json.Number); isNumber {
			v, _ = number.Float64()
		} else if m := prop.As[prop.Map](v); m[sig.Key] == sig.Secret {
			var plain any
			_ = json.Unmarshal([]byte(prop.As[string](m["plaintext"])), &plain)
			return decodeExported(plain)
		}
		return v
	})
}

// encodeForImport returns values in the form that `pulumi stack import` takes, which then encrypts their secrets.
func encodeForImport(values prop.Map) prop.Map {
	return prop.Transform(values, func(v any) any {
		secret, isSecret := v.(prop.Secret)
		if !isSecret {
			return v
		}
		text, _ := json.Marshal(secret.Value)
		return prop.Map{sig.Key: sig.Secret, "plaintext": string(text)}
	}).(prop.Map)
}
