package docs

import (
	"cmp"
	"slices"
	"strings"
)

// implicitFields describes what the Terraform SDKs add to a schema, and pages therefore leave out.
var implicitFields = map[string]string{
	".id":              "The provider's identifier for this object.",
	".timeouts":        "How long the provider waits for each operation.",
	".timeouts.create": "How long to wait for a create, such as `30s` or `10m`.",
	".timeouts.read":   "How long to wait for a read, such as `30s` or `10m`.",
	".timeouts.update": "How long to wait for an update, such as `30s` or `10m`.",
	".timeouts.delete": "How long to wait for a delete, such as `30s` or `10m`.",
}

// describeFields describes the fields under root, in Pulumi's names. The provider's own description wins over the
// page's. It returns the glossary of those fields.
func (w *writer) describeFields(root *object, p *page) glossary {
	places := placesUnder(root)
	texts := map[*field]string{}
	current := []*object{root}
	for _, list := range cmp.Or(p, &page{}).lists {
		if list.opens {
			current = []*object{root}
		}
		current = listedObjects(list, places, current)
		for _, o := range current {
			collect(texts, o, list.entries)
		}
	}

	// If fields at several depths share a Terraform name, prose gets the Pulumi name of the shallowest.
	names := glossary{w.schema, map[string]string{}}
	for _, place := range slices.Backward(places) {
		for name, f := range place.fields {
			names.fields[name] = f.name
		}
	}
	for _, place := range places {
		if place.described {
			continue
		}
		place.described = true
		for name, f := range place.fields {
			own := f.properties[0].Description
			if strings.HasPrefix(own, "Defaults to ") { // The schema has no description, only a default.
				own = paragraphs(texts[f], own)
			}
			text := names.reword(cmp.Or(own, texts[f], implicitFields[place.path+"."+name]))
			for _, property := range f.properties {
				property.Description = text
			}
			if place.isInput && f.input != nil {
				w.Inputs.count(text != "")
			}
		}
	}
	return names
}

// listedObjects decides which objects a list of fields describes. Pages say so loosely, as in "The `rule` block
// supports:", or not at all. So it takes the blocks that the page names and that have the most of the listed fields.
// If the objects of the list before have more of them, the list is taken to go on with those.
func listedObjects(list fieldList, places []place, before []*object) []*object {
	overlap := func(o *object) (n int) {
		for _, e := range list.entries {
			if len(e.path) > 0 && o.fields[e.path[0]] != nil {
				n++
			}
		}
		return n
	}
	best := func(eligible func(place) bool) (objects []*object, most int) {
		for _, p := range places {
			if !eligible(p) {
				continue
			}
			if n := overlap(p.object); n > most {
				objects, most = []*object{p.object}, n
			} else if n == most {
				objects = append(objects, p.object)
			}
		}
		return objects, most
	}
	named, most := best(func(p place) bool {
		return slices.ContainsFunc(list.about, func(name string) bool {
			return strings.HasSuffix(p.path, "."+name)
		})
	})
	if len(named) > 0 && most >= overlap(before[0]) {
		return named
	}
	// The page names no block that fits. Within a section, one object that fits better than any other is meant.
	likely, most := best(func(place) bool { return true })
	if !list.opens && len(likely) == 1 && most > overlap(before[0]) {
		return likely
	}
	return before
}

// collect adds the entries' texts to texts. The first text for a field wins, because pages list an input again among
// the outputs, with less detail.
func collect(texts map[*field]string, o *object, entries []entry) {
	for _, e := range entries {
		var f *field
		inner := o
		for _, name := range e.path {
			f = cmp.Or(inner, &object{}).fields[name]
			if f == nil {
				break
			}
			inner = f.inner
		}
		if f == nil || strings.HasPrefix(strings.ToLower(e.text), "see argument") {
			continue
		}
		texts[f] = cmp.Or(texts[f], e.text)
		if inner != nil {
			collect(texts, inner, e.nested)
		}
	}
}
