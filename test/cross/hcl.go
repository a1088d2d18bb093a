package cross

import (
	"fmt"
	"strings"
)

// unknownSource is never applied, so its id is never known. Decoding the id gives what Pulumi's
// unknowns are: a value of which not even the type is known.
const unknownSource = `
resource "terraform_data" "pending" {}
locals { unknown = jsondecode(terraform_data.pending.id) }
`

// hclBody writes the inside of a block.
func hclBody(fields Schema, input map[string]any) string {
	var b strings.Builder
	for _, name := range sorted(input) {
		if f, ok := fields[name]; ok && f.isBlock() {
			b.WriteString(hclBlocks(name, f, input[name]))
		} else {
			fmt.Fprintf(&b, "%s = %s\n", name, hclValue(complete(f, input[name])))
		}
	}
	return b.String()
}

func hclLifecycle(root Field, ignore []Path) string {
	var paths []string
	for _, path := range ignore {
		paths = append(paths, path.hcl(root))
	}
	return fmt.Sprintf("lifecycle {\nignore_changes = [%s]\n}\n", strings.Join(paths, ", "))
}

func hclBlocks(name string, f Field, v any) string {
	var b strings.Builder
	switch v := v.(type) {
	case nil:
	case []any:
		for _, item := range v {
			b.WriteString(hclBlocks(name, f.elem(), item))
		}
	case map[string]any:
		if f.kind() != "map" {
			return fmt.Sprintf("%s {\n%s}\n", name, hclBody(f.fields, v))
		}
		for _, key := range sorted(v) {
			b.WriteString(hclBlocks(name+" "+hclValue(key), f.elem(), v[key]))
		}
	default:
		// An unknown number of blocks. Their content is checked all the same.
		content, labels := map[string]any{}, ""
		for name, field := range f.fields {
			if field.is("required") || field.is("min1") {
				content[name] = unknown
			}
		}
		if f.kind() == "map" {
			labels = `labels = ["key"]`
		}
		return fmt.Sprintf("dynamic %q {\nfor_each = local.unknown\n%s\ncontent {\n%s}\n}\n", name, labels, hclBody(f.fields, content))
	}
	return b.String()
}

// complete adds the nulls that HCL wants spelt out: a value of an object type has every attribute.
func complete(f Field, v any) any {
	if len(f.shape) == 0 {
		return v
	}
	v = f.children(v, complete)
	if object, ok := v.(map[string]any); ok && f.kind() == "object" {
		for name := range f.fields {
			if _, ok := object[name]; !ok {
				object[name] = nil
			}
		}
	}
	return v
}

// hclValue writes an expression. JSON is one already, but for unknowns and template marks.
func hclValue(v any) string {
	return strings.NewReplacer(compact(unknown), "local.unknown", "${", "$${", "%{", "%%{").Replace(compact(v))
}
