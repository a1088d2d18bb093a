package adopt

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// mergedSuffix ends the name of an attribute that has an input's entries together with the provider's default ones,
// as tags_all has those of tags and of default_tags.
const mergedSuffix = "_all"

// checkProviderDefaults fails if a resource has entries from a provider's defaults that its provider now lacks.
// The first preview would be clean, and an update after a refresh would remove the entries.
// If the provider's block is known, Terraform would remove them too, so that is only flagged.
func checkProviderDefaults(r *resource) error {
	o := r.member.Object
	for _, merged := range o.Fields {
		name, isMerged := strings.CutSuffix(merged.Attr.Name, mergedSuffix)
		if !isMerged || o.ByAttr(name) == nil {
			continue
		}
		if err := checkInheritedDefaults(r, o.ByAttr(name).Name, r.Outputs[merged.Name]); err != nil {
			return err
		}
		own := prop.As[prop.Map](r.Outputs[o.ByAttr(name).Name])
		lost := maps.Clone(prop.As[prop.Map](r.Outputs[merged.Name]))
		maps.DeleteFunc(lost, func(key string, v any) bool { return own[key] != nil || r.provider.hasEntry(key, v) })
		if len(lost) == 0 {
			continue
		}
		keys := strings.Join(slices.Sorted(maps.Keys(lost)), ", ")
		if _, isSecret := prop.Unwrap(r.Outputs[merged.Name]); isSecret {
			keys = "entries"
		}
		problem := fmt.Sprintf("%s has %s from the provider's defaults, which its config does not have alike",
			merged.Name, keys)
		if r.provider.written == nil {
			return fmt.Errorf("%s: %s, so an update would remove them\nName the .tf files with --tf-dir, "+
				"or set the defaults on the stack first, with `pulumi config set %s:KEY VALUE`",
				r.address, problem, r.provider.namespace())
		}
		r.Flaws = append(r.Flaws, problem)
	}
	return nil
}

// checkInheritedDefaults fails if a provider with an alias has default entries for an input, which the resource lacks.
// Without its block, it gets those of the default provider, which it may never have had.
func checkInheritedDefaults(r *resource, input string, merged any) error {
	p := r.provider
	if p.alias == "" || p.written != nil {
		return nil
	}
	for _, setting := range slices.Sorted(maps.Keys(p.config)) {
		for node := range prop.Nodes(p.config[setting]) {
			for key := range prop.As[prop.Map](prop.Get(node, input)) {
				if prop.Get(merged, key) == nil {
					return fmt.Errorf("%s: an update would add %s from the provider's %s\nName the .tf files with "+
						"--tf-dir, or give the alias its own first, with `pulumi config set %s:%[3]s VALUE`",
						r.address, input, setting, p.namespace())
				}
			}
		}
	}
	return nil
}

// hasEntry reports whether any map in the provider's config has an entry.
func (p *provider) hasEntry(key string, v any) bool {
	for node := range prop.Nodes(p.config) {
		if prop.Equal(prop.Get(node, key), v) {
			return true
		}
	}
	return false
}
