package cross

import (
	"maps"
	"slices"
)

// Values come from small pools, so that elements of sets collide and edits can undo each other.
var (
	someStrings = []any{"", "a", "b", "c", "B", "7", "default", `say "${x}" <é>`, "e\u0301"}
	someNumbers = []any{0.0, 1.0, 2.0, 3.0, 10.0, -1.0, 0.1, 2.5, 1e15}
	someKeys    = []string{"k", "j", "snake_key", "camelKey", "some_key", "a.b", "__x"}
)

// value makes a value for a field, or for an element of one.
func (g generator) value(f Field) any {
	// SDKv2 refuses a null in a list, which would cut many of its cases short.
	if !f.is("required") && !f.isBlock() && g.oneIn(16) && (g.sdk != SDKv2 || g.oneIn(4)) {
		return nil
	}
	switch f.kind() {
	case "string":
		if g.oneIn(64) {
			return pick[any](g, fail, 7.0, true)
		}
		return pick(g, someStrings...)
	case "number":
		if g.oneIn(32) {
			return pick(g, "42", "9007199254740995", "0.10")
		}
		return pick(g, someNumbers...)
	case "bool":
		return g.oneIn(2)
	case "dynamic":
		return g.dynamic(2)
	case "list", "set":
		items := []any{}
		for range g.length(f) {
			items = append(items, g.value(f.elem()))
		}
		return items
	case "map":
		items := map[string]any{}
		for range g.length(f) {
			items[pick(g, someKeys...)] = g.value(f.elem())
		}
		return items
	case "tuple":
		var items []any
		for _, name := range sorted(f.fields) {
			items = append(items, g.value(f.fields[name]))
		}
		return items
	}
	return g.object(f)
}

func (g generator) length(f Field) int {
	n := max(pick(g, 0, 1, 1, 2, 2, 3), f.count("min1"))
	if f.is("max1") {
		return min(n, 1)
	}
	return n
}

func (g generator) object(f Field) map[string]any {
	object := map[string]any{}
	for _, name := range sorted(f.fields) {
		g.assign(object, name, f.fields[name])
	}
	return object
}

func (g generator) assign(object map[string]any, name string, f Field) {
	delete(object, name)
	if f.is("required") || f.is("min1") || f.settable() && !g.oneIn(4) {
		object[name] = g.value(f)
	}
}

func (g generator) dynamic(depth int) any {
	if depth == 0 || g.oneIn(2) {
		return g.value(Field{shape: []string{pick(g, "string", "number", "bool")}, flags: []string{"required"}})
	}
	items, object := []any{}, map[string]any{}
	for range g.below(3) {
		item := g.dynamic(depth - 1)
		if g.oneIn(8) {
			item = nil
		}
		items, object[pick(g, someKeys...)] = append(items, item), item
	}
	return pick[any](g, items, object)
}

// edit changes a value a little, as the next version of a program would.
func (g generator) edit(f Field, v any) any {
	if g.oneIn(2) {
		return v
	}
	if object, ok := v.(map[string]any); ok && f.isObject() {
		return g.editObject(f, object)
	}
	items, ok := v.([]any)
	if !ok || !f.isSequence() || f.is("max1") || len(items) < 2 || g.oneIn(2) {
		if len(f.shape) > 1 && v != nil && !g.oneIn(3) {
			return f.children(v, g.edit)
		}
		return g.value(f)
	}
	items = slices.Clone(items)
	switch i := g.below(len(items)); g.below(3) {
	case 0:
		return slices.Delete(items, i, i+1)
	case 1:
		return slices.Insert(items, i, g.value(f.elem()))
	}
	slices.Reverse(items)
	return items
}

func (g generator) editObject(f Field, object map[string]any) map[string]any {
	object = maps.Clone(object)
	for _, name := range sorted(f.fields) {
		if v, ok := object[name]; ok && !g.oneIn(6) {
			object[name] = g.edit(f.fields[name], v)
		} else if g.oneIn(2) || ok {
			g.assign(object, name, f.fields[name])
		}
	}
	return object
}

// veil makes some parts of an input unknown.
func (g generator) veil(root Field, input map[string]any) map[string]any {
	var veil func(Field, any) any
	veil = func(f Field, v any) any {
		switch {
		case f.kind() == "block": // HCL can leave the number of blocks unknown, but not one block
		case f.kind() == "nested" && f.has("writeonly"): // OpenTofu takes its unknown for a value that the provider kept
		case g.oneIn(5):
			return unknown
		case f.kind() == "dynamic" && g.oneIn(4):
			return map[string]any{"k": []any{v, unknown}}
		}
		return f.children(v, veil)
	}
	veiled, _ := veil(root, input).(map[string]any)
	return veiled
}
