package configuration

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/trestle-dev/trestle/internal/terraform/hclfile"
)

// maxFileSize is some twenty times the size of the largest files of the public AWS modules.
const maxFileSize = 4 << 20

// module holds the blocks of the files in one folder, with the override files merged in.
type module struct {
	resources map[string]*hclsyntax.Block // by shop_cart.main or data.shop_cart.main
	calls     map[string]*hclsyntax.Block
	variables map[string]*hclsyntax.Block
	outputs   map[string]*hclsyntax.Block
	providers map[string]*hclsyntax.Block // by shop, or shop.west if it has an alias
	locals    hclsyntax.Attributes
	// sources holds the source of each provider in required_providers, by the name that the module has for it.
	sources map[string]string
}

// listFiles returns the files of a module in the order in which they count, which has the override files last.
func listFiles(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	present := map[string]bool{}
	for _, entry := range entries {
		// Editors leave files such as .#main.tf behind.
		present[entry.Name()] = !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".")
	}
	var ordinary, overrides []string
	for _, name := range slices.Sorted(maps.Keys(present)) {
		stem, json := name, ""
		if strings.HasSuffix(name, ".json") {
			stem, json = strings.TrimSuffix(name, ".json"), ".json"
		}
		extension := filepath.Ext(stem)
		stem = strings.TrimSuffix(stem, extension)
		// OpenTofu reads main.tofu in the place of main.tf.
		counts := extension == ".tofu" || extension == ".tf" && !present[stem+".tofu"+json]
		switch {
		case !counts || !present[name]:
		case isOverride(name):
			overrides = append(overrides, name)
		default:
			ordinary = append(ordinary, name)
		}
	}
	return append(ordinary, overrides...), nil
}

func isOverride(name string) bool {
	name = strings.TrimSuffix(name, ".json")
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	return stem == "override" || strings.HasSuffix(stem, "_override")
}

func readModule(dir string, around *structure) (*module, error) {
	names, err := listFiles(dir)
	if err != nil {
		return nil, err
	}
	m := &module{
		resources: map[string]*hclsyntax.Block{},
		calls:     map[string]*hclsyntax.Block{},
		variables: map[string]*hclsyntax.Block{},
		outputs:   map[string]*hclsyntax.Block{},
		providers: map[string]*hclsyntax.Block{},
		locals:    hclsyntax.Attributes{},
		sources:   map[string]string{},
	}
	for _, name := range names {
		body, err := parseFile(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		for _, block := range body.Blocks {
			around.gatherBlock(block)
			if err := m.add(block, isOverride(name)); err != nil {
				return nil, err
			}
		}
	}
	return m, nil
}

// readHCL parses a file. It follows links, but opens nothing that might never end, such as a named pipe.
func readHCL(path string) (*hcl.File, error) {
	if err := checkRegular(path); err != nil {
		return nil, err
	}
	return hclfile.Read(path, maxFileSize)
}

func checkRegular(path string) error {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", path)
	}
	return err
}

func parseFile(path string) (*hclsyntax.Body, error) {
	file, err := readHCL(path)
	if err != nil {
		return nil, err
	}
	if body, isNative := file.Body.(*hclsyntax.Body); isNative {
		return body, nil
	}
	return nativeFile(file.Body)
}

// labelCounts has the top-level blocks that are read, with the number of labels that each takes.
var labelCounts = map[string]int{
	"resource": 2, "data": 2, "module": 1, "variable": 1, "output": 1, "provider": 1, "locals": 0, "terraform": 0,
}

// add takes in a top-level block.
func (m *module) add(block *hclsyntax.Block, overrides bool) error {
	count, isRead := labelCounts[block.Type]
	if !isRead {
		return nil
	}
	if len(block.Labels) != count {
		return errorAt(block.TypeRange, "a %s block takes %d labels, not %d", block.Type, count, len(block.Labels))
	}
	name := strings.Join(block.Labels, ".")
	var table map[string]*hclsyntax.Block
	switch block.Type {
	case "terraform":
		m.addSources(block)
		return nil
	case "locals":
		instrumentBody(block.Body)
		maps.Copy(m.locals, block.Body.Attributes)
		return nil
	case "variable":
		table = m.variables
	case "resource":
		table = m.resources
	case "data":
		table, name = m.resources, "data."+name
	case "module":
		table = m.calls
	case "output":
		table = m.outputs
	case "provider":
		table = m.providers
		if alias := constantText(block.Body, "alias"); alias != "" {
			name += "." + alias
		}
	}
	if block.Type != "variable" { // Its type is no expression, and its default is a constant.
		instrumentBody(block.Body)
	}
	switch first := table[name]; {
	case first == nil:
		table[name] = block
	case overrides:
		override(first.Body, block.Body)
	default:
		return errorAt(block.TypeRange, "%s %s is declared at %s already", block.Type, name, place(first.TypeRange))
	}
	return nil
}

// addSources reads entries such as shop = { source = "acme/shop" } from a terraform block.
func (m *module) addSources(terraform *hclsyntax.Block) {
	for _, required := range blocksOfType(terraform.Body, "required_providers") {
		for name, entry := range required.Body.Attributes {
			pairs, _ := hcl.ExprMap(entry.Expr) // An entry of the old form has only a version.
			for _, pair := range pairs {
				key, _ := pair.Key.Value(nil)
				source, _ := pair.Value.Value(nil)
				if key.RawEquals(cty.StringVal("source")) && isText(source) {
					m.sources[name] = source.AsString()
				}
			}
		}
	}
}

// override merges the body of a block in an override file into the original. An attribute replaces that of its name,
// and a nested block replaces all of its type. Only the lifecycle block is merged in turn.
func override(original, with *hclsyntax.Body) {
	replaced := map[string]bool{}
	for name := range with.Attributes {
		replaced[name] = true
	}
	var added hclsyntax.Blocks
	for _, block := range with.Blocks {
		if rules := blocksOfType(original, "lifecycle"); block.Type == "lifecycle" && len(rules) > 0 {
			override(rules[0].Body, block.Body)
			continue
		}
		replaced[blockName(block)] = true
		added = append(added, block)
	}
	maps.DeleteFunc(original.Attributes, func(name string, _ *hclsyntax.Attribute) bool { return replaced[name] })
	maps.Copy(original.Attributes, with.Attributes)
	kept := slices.DeleteFunc(original.Blocks, func(block *hclsyntax.Block) bool { return replaced[blockName(block)] })
	original.Blocks = slices.Concat(kept, added)
}

// blockName returns the name that a nested block has in a schema: rule, for both `rule {}` and `dynamic "rule" {}`.
func blockName(block *hclsyntax.Block) string {
	if isDynamic(block) {
		return block.Labels[0]
	}
	return block.Type
}

func isDynamic(block *hclsyntax.Block) bool { return block.Type == "dynamic" && len(block.Labels) == 1 }

func blocksOfType(body *hclsyntax.Body, blockType string) (found hclsyntax.Blocks) {
	for _, block := range body.Blocks {
		if block.Type == blockType {
			found = append(found, block)
		}
	}
	return found
}

// constant returns the value of an attribute that refers to nothing. It is null if the attribute is absent or does.
func constant(body *hclsyntax.Body, name string) cty.Value {
	attribute := body.Attributes[name]
	if attribute == nil {
		return null
	}
	v, diags := attribute.Expr.Value(nil)
	if diags.HasErrors() || !v.IsWhollyKnown() {
		return null
	}
	return v
}

func constantText(body *hclsyntax.Body, name string) string {
	if v := constant(body, name); isText(v) {
		return v.AsString()
	}
	return ""
}

func place(at hcl.Range) string { return fmt.Sprintf("%s:%d", at.Filename, at.Start.Line) }

func errorAt(at hcl.Range, format string, args ...any) error {
	return fmt.Errorf("%s: %s", place(at), fmt.Sprintf(format, args...))
}
