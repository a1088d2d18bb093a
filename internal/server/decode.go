package server

import (
	"errors"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/trestle-dev/trestle/internal/bridge"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// decoder decodes the objects of one request, and keeps the errors for one check at the end.
type decoder struct{ err error }

func (d *decoder) properties(wire *structpb.Struct) prop.Map {
	recentTexts.shareIn(wire)
	properties, err := prop.Decode(wire)
	d.err = errors.Join(d.err, err)
	return properties
}

type resourceRequest interface {
	GetUrn() string
	GetType() string
	GetName() string
}

// identify returns a request's resource and its logical name. Older engines send only the URN.
func identify(req resourceRequest) (resource bridge.Resource, name string) {
	resource = bridge.Resource{URN: req.GetUrn(), Token: req.GetType()}
	name = req.GetName()
	parts := strings.SplitN(req.GetUrn(), "::", 4) // stack, project, parents' types and type, name
	if len(parts) == 4 && resource.Token == "" {
		resource.Token = parts[2][strings.LastIndexByte(parts[2], '$')+1:]
	}
	if len(parts) == 4 && name == "" {
		name = parts[3]
	}
	return resource, name
}

type changeRequest interface {
	resourceRequest
	GetId() string
	GetOlds() *structpb.Struct
	GetOldInputs() *structpb.Struct
	GetNews() *structpb.Struct
	GetIgnoreChanges() []string
}

func (d *decoder) change(req changeRequest) bridge.Change {
	resource, _ := identify(req)
	return bridge.Change{
		Resource:      resource,
		Old:           d.object(req.GetId(), req.GetOldInputs(), req.GetOlds()),
		Inputs:        d.properties(req.GetNews()),
		IgnoreChanges: req.GetIgnoreChanges(),
	}
}

func (d *decoder) object(id string, inputs, outputs *structpb.Struct) bridge.Object {
	return bridge.Object{ID: id, Inputs: d.properties(inputs), Outputs: d.properties(outputs)}
}

func seconds(timeout float64) time.Duration { return time.Duration(timeout * float64(time.Second)) }
