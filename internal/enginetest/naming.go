package enginetest

import (
	"github.com/pulumi/pulumi/pkg/v3/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// Naming is a value for [Options.Autonaming] that treats every resource alike.
type Naming struct {
	Mode         pulumirpc.CheckRequest_AutonamingOptions_Mode
	ProposedName string
}

// AutonamingForResource leaves the order of a replacement to the provider.
func (n Naming) AutonamingForResource(resource.URN, []byte) (_ *plugin.AutonamingOptions, deleteFirst bool) {
	return &plugin.AutonamingOptions{Mode: plugin.AutonamingMode(n.Mode), ProposedName: n.ProposedName}, false
}
