package cross

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// The recorder also plays a resource's identity, and the SDK behind it sees none. The nth object of a case has the
// identity {key: "object-n"}. The provider's new release calls that attribute "path".
//
// OpenTofu 1.11 has no identities, so there is no transcript to compare with. The recorder checks the rule itself:
// a call about an existing object carries that object's identity, in the current release's form, and a call about
// a new object carries none. A call that breaks the rule adds a line to the tape, which then shows as a difference.

func (t *tape) identityAttribute() string {
	if t.newRelease.Load() {
		return "path"
	}
	return "key"
}

func (t *tape) identityType() tftypes.Type {
	return tftypes.Object{AttributeTypes: map[string]tftypes.Type{t.identityAttribute(): tftypes.String}}
}

func (t *tape) encodeIdentity(object string) *tfprotov6.ResourceIdentityData {
	attributes := map[string]tftypes.Value{t.identityAttribute(): tftypes.NewValue(tftypes.String, object)}
	wire, err := tfprotov6.NewDynamicValue(t.identityType(), tftypes.NewValue(t.identityType(), attributes))
	if err != nil {
		panic(err)
	}
	return &tfprotov6.ResourceIdentityData{IdentityData: &wire}
}

// identityOf returns the identity that goes with a state: that of the newest object, or nil for a null state.
func (t *tape) identityOf(state *tfprotov6.DynamicValue) *tfprotov6.ResourceIdentityData {
	if !t.hasIdentity || state == nil || t.decode(state) == nil {
		return nil
	}
	return t.encodeIdentity(fmt.Sprint("object-", t.created.Load()))
}

func (t *tape) checkIdentity(call string, prior *tfprotov6.DynamicValue, given *tfprotov6.ResourceIdentityData) {
	if got, want := t.showIdentity(given), t.showIdentity(t.identityOf(prior)); got != want {
		t.record("%s with the identity %s, which should be %s", call, got, want)
	}
}

func (t *tape) showIdentity(identity *tfprotov6.ResourceIdentityData) string {
	if identity == nil || identity.IdentityData == nil {
		return "null"
	}
	v, err := identity.IdentityData.Unmarshal(t.identityType())
	if err != nil {
		return "unreadable: " + err.Error()
	}
	return compact(tree(t.identityType(), v))
}

func (r recorder) GetResourceIdentitySchemas(
	context.Context, *tfprotov6.GetResourceIdentitySchemasRequest,
) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	schemas := map[string]*tfprotov6.ResourceIdentitySchema{}
	for name, t := range r.tapes {
		if !t.hasIdentity {
			continue
		}
		schemas[name] = &tfprotov6.ResourceIdentitySchema{
			IdentityAttributes: []*tfprotov6.ResourceIdentitySchemaAttribute{
				{Name: t.identityAttribute(), Type: tftypes.String, RequiredForImport: true},
			},
		}
		if t.newRelease.Load() {
			schemas[name].Version = 1
		}
	}
	return &tfprotov6.GetResourceIdentitySchemasResponse{IdentitySchemas: schemas}, nil
}

// UpgradeResourceIdentity goes by the version that it is told, so a wrong one gives a wrong identity.
func (r recorder) UpgradeResourceIdentity(
	_ context.Context, req *tfprotov6.UpgradeResourceIdentityRequest,
) (*tfprotov6.UpgradeResourceIdentityResponse, error) {
	var stored struct{ Key, Path string }
	if err := json.Unmarshal(req.RawIdentity.JSON, &stored); err != nil {
		return nil, err
	}
	object := stored.Key
	if req.Version == 1 {
		object = stored.Path
	}
	return &tfprotov6.UpgradeResourceIdentityResponse{UpgradedIdentity: r.tapes[req.TypeName].encodeIdentity(object)}, nil
}
