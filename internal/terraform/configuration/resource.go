package configuration

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/trestle-dev/trestle/internal/terraform/statefile"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// metaArguments are the names in a resource's block that are Terraform's and not the provider's.
var metaArguments = []string{"count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection"}

// Resource is what the files say of one instance of a resource.
type Resource struct {
	Arguments *Value
	// Uses lists the instances whose values its arguments use, or that its for_each or its modules' go through.
	Uses []string
	// Decided holds the variables, the data sources and the first few resources that have decided something in an
	// argument which its sources do not show, such as a list's length. It is by the argument's name, or by "count" or
	// "for_each".
	Decided map[string]Origin

	// IgnoreChanges holds one empty path for `ignore_changes = all`.
	IgnoreChanges       []tf.Path
	PreventDestroy      bool
	CreateBeforeDestroy bool
	SkipDestroy         bool
	// DependsOn lists the blocks that depends_on names, by their addresses without keys.
	DependsOn []string
	// Steps lists what else the block has Terraform do, such as "provisioner local-exec" or "replace_triggered_by".
	Steps []string
}

func (s *scope) resource(block *hclsyntax.Block, key string) *Resource {
	ctx := s.instanceContext(block, key)
	arguments, decided := s.decidedBody(ctx, block.Body, metaArguments)
	r := &Resource{Arguments: s.labels.export(arguments), Decided: decided}
	switch repetition := s.repetition(block); {
	case !repetition.decided.Varies():
	case repetition.isCount:
		r.Decided["count"] = repetition.decided
	default:
		r.Decided["for_each"] = repetition.decided
	}
	origins := []Origin{r.Arguments.Origin(), s.originOfEach(ctx)}
	for inner := s; inner.caller != nil; inner = inner.caller {
		origins = append(origins, s.originOfEach(inner.callerContext))
	}
	r.Uses = joinOrigins(origins...).Resources
	r.DependsOn = namedDependencies(block, statefile.WithoutKeys(s.qualified("")))
	for _, provisioner := range blocksOfType(block.Body, "provisioner") {
		r.Steps = append(r.Steps, "provisioner "+strings.Join(provisioner.Labels, " "))
	}
	for _, lifecycle := range blocksOfType(block.Body, "lifecycle") {
		s.readLifecycle(ctx, lifecycle.Body, r)
	}
	slices.Sort(r.Steps)
	r.Steps = slices.Compact(r.Steps)
	return r
}

// originOfEach returns what each.value depends on. With for_each = shop_user.all, even each.key stands for a user.
func (s *scope) originOfEach(ctx *hcl.EvalContext) Origin {
	each, isBound := bound(ctx, "each")
	if !isBound {
		return Origin{}
	}
	_, origin := s.labels.plain(each)
	return origin
}

// namedDependencies returns what a block's depends_on names, each after the prefix of the block's module.
func namedDependencies(block *hclsyntax.Block, prefix string) (names []string) {
	for _, traversal := range traversals(block.Body.Attributes["depends_on"]) {
		names = append(names, prefix+stepName(traversal, 0)+"."+stepName(traversal, 1))
	}
	return names
}

func (s *scope) readLifecycle(ctx *hcl.EvalContext, body *hclsyntax.Body, r *Resource) {
	for name, attribute := range body.Attributes {
		// OpenTofu lets a rule depend on a variable. If that is not known, mayBe errs towards keeping the object.
		mayBe := func(want bool) bool {
			v, _ := s.labels.plain(s.evaluate(ctx, attribute.Expr))
			return !v.IsKnown() || fmt.Sprint(toJSON(v)) == strconv.FormatBool(want)
		}
		switch name {
		case "prevent_destroy":
			r.PreventDestroy = mayBe(true)
		case "create_before_destroy":
			r.CreateBeforeDestroy = mayBe(true)
		case "destroy":
			r.SkipDestroy = mayBe(false)
		case "ignore_changes":
			r.IgnoreChanges = ignoredPaths(attribute)
		case "enabled": // The state shows what came of it.
		default:
			r.Steps = append(r.Steps, name)
		}
	}
	for _, block := range body.Blocks {
		r.Steps = append(r.Steps, block.Type)
	}
}

func ignoredPaths(attribute *hclsyntax.Attribute) (paths []tf.Path) {
	if hcl.ExprAsKeyword(attribute.Expr) == "all" {
		return []tf.Path{{}}
	}
	for _, traversal := range traversals(attribute) {
		var path tf.Path
		for i, step := range traversal {
			index, isIndex := step.(hcl.TraverseIndex)
			if isIndex && index.Key.Type() == cty.Number {
				number, _ := toJSON(index.Key).(json.Number)
				position, _ := number.Int64()
				path = append(path, int(position))
			} else {
				path = append(path, stepName(traversal, i))
			}
		}
		paths = append(paths, path)
	}
	return paths
}

// traversals returns the names in a list such as [tags["a"], size]. Old configurations have them in quotes.
func traversals(attribute *hclsyntax.Attribute) (found []hcl.Traversal) {
	if attribute == nil {
		return nil
	}
	items, _ := hcl.ExprList(attribute.Expr)
	for _, item := range items {
		traversal, diags := hcl.AbsTraversalForExpr(item)
		if quoted, _ := item.Value(nil); isText(quoted) {
			traversal, diags = hclsyntax.ParseTraversalAbs([]byte(quoted.AsString()), "", hcl.InitialPos)
		}
		if !diags.HasErrors() {
			found = append(found, traversal)
		}
	}
	return found
}

// Provider returns the arguments of a provider block, or nil if the files have none for this configuration.
// The state names the block that a resource has got, also through the `providers` of module blocks.
func (c *Configuration) Provider(provider statefile.Provider) *Value {
	s := c.scopeAt(provider.Module)
	if s == nil {
		return nil
	}
	alias, key, hasKey := strings.Cut(strings.TrimSuffix(provider.Alias, "]"), "[")
	if hasKey {
		key, _ = strconv.Unquote(key)
	}
	for _, name := range slices.Sorted(maps.Keys(s.module.providers)) {
		localName, blockAlias, _ := strings.Cut(name, ".")
		if blockAlias == alias && s.module.names(localName, provider.Address) {
			block := s.module.providers[name]
			return s.labels.export(s.body(s.instanceContext(block, key), block.Body, "alias", "version", "for_each"))
		}
	}
	return nil
}

// names reports whether a module's name for a provider stands for the one at an address, on whichever registry.
func (m *module) names(localName, address string) bool {
	source := strings.ToLower(m.sources[localName])
	if source == "" {
		return localName == path.Base(address)
	}
	parts := strings.Split(source, "/")
	return strings.HasSuffix(address, "/"+strings.Join(parts[max(len(parts)-2, 0):], "/"))
}
