package sim

import (
	"fmt"
	"strings"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/test/script"
)

// packageName is what test/script calls its provider.
const packageName = "demo"

// The provider's releases after the first. Each counts on the read that Terraform makes before every plan.
const (
	// withTier adds an attribute that replaces the object unless a read has filled it in.
	withTier = 1
	// withEncryption turns encryption on. Its state upgrade assumes that it is on, so only a read shows the need.
	withEncryption = 2
)

func version(release int) string { return fmt.Sprintf("%d.0.0", release+1) }

func terraformType(typ string) string { return packageName + "_" + typ }

func typeOf(call script.Call) string { return strings.TrimPrefix(call.Type, packageName+"_") }

func token(typ string) string {
	return fmt.Sprintf("%s:index/%s:%s", packageName, typ, strings.ToUpper(typ[:1])+typ[1:])
}

// updatable lists the inputs that an update sends as they are.
var updatable = []string{"label", "size", "link", "token", "source", "password_version"}

var configSchema = script.Block{"team": script.String, "credential": script.String.Sensitive()}

func resourceSchema(t temper, release int) script.Resource {
	block := script.Block{
		"id": script.String.Computed(), "arn": script.String.Computed(), "etag": script.String.Computed(),
		"mode": script.String.ForceNew(), "parent": script.String.ForceNew(),
		"label": script.String, "size": script.Number, "tags": script.MapOf(script.String),
		"link": script.String, "token": script.String, "source": script.String,
		"password": script.String.WriteOnly(), "password_version": script.Number,
		"echo": script.String.Computed(),
	}
	schema := script.Resource{Block: block}
	if t.key == "vlan" {
		block[t.key] = script.Number.Required().ForceNew()
	} else if t.key != "" {
		block[t.key] = script.String.Required().ForceNew()
	}
	switch t.name {
	case "required":
		block["name"] = script.String.Required().ForceNew()
	case "optional":
		block["name"] = script.String.OrComputed().ForceNew()
	}
	if t.series {
		block["revision"] = script.Number.Computed()
		schema.Identity = script.Block{t.key: script.String.Required(), "revision": script.Number.Required()}
	}
	if release >= withTier {
		block["tier"] = script.String.Default("standard").ForceNew()
	}
	if release >= withEncryption {
		block["encrypted"] = script.Bool.Default(true)
		schema.Version = 1
	}
	return schema
}

// mappingFor lets a program give assets. It tells the plugin nothing of the types' tempers.
func mappingFor(types []string, release int) *mapping.File {
	file := &mapping.File{Name: packageName, Version: version(release), Resources: map[string]*mapping.Rule{}}
	for _, typ := range types {
		fields := map[string]*mapping.FieldRule{"source": {Asset: &mapping.Asset{}}}
		file.Resources[terraformType(typ)] = &mapping.Rule{Fields: fields}
	}
	return file
}
