package mapping

import (
	"cmp"
	"encoding/json"
	"strings"
)

const (
	indexModule = "index"
	inferred    = "inferred"
	// minModule is the number of members that must share a prefix for it to be inferred as a module.
	minModule = 5
)

// Modules sorts members into modules. In a file it is one module's name, "inferred",
// a list of prefixes, or a table of prefix: module.
type Modules struct {
	Single string
	Table  map[string]string
}

// UnmarshalJSON accepts a name, a list or a table.
func (m *Modules) UnmarshalJSON(text []byte) error {
	var listed []string
	if json.Unmarshal(text, &m.Single) == nil {
		return nil
	}
	if json.Unmarshal(text, &listed) != nil {
		return json.Unmarshal(text, &m.Table)
	}
	m.Table = map[string]string{}
	for _, prefix := range listed {
		m.Table[prefix] = moduleName(prefix)
	}
	return nil
}

// MarshalJSON writes the name or the table.
func (m Modules) MarshalJSON() ([]byte, error) {
	if m.Table != nil {
		return json.Marshal(m.Table)
	}
	return json.Marshal(m.Single)
}

func moduleName(prefix string) string { return untitle(pascal(prefix)) }

// placer puts a name, without the provider's prefix, into a module.
type placer struct {
	fallback string
	table    map[string]string
}

// placer returns the placer for these settings. To infer modules it calls names for the names of the resources and
// data sources: if five of them start with s3_, s3 becomes a module.
func (m Modules) placer(names func() []string) placer {
	p := placer{fallback: cmp.Or(m.Single, indexModule), table: map[string]string{}}
	for prefix, module := range m.Table {
		p.table[strings.Trim(prefix, "_")] = module
	}
	if m.Single != inferred {
		return p
	}
	p.fallback = indexModule
	counts := map[string]int{}
	for _, name := range names() {
		for i := range name {
			if name[i] == '_' {
				counts[name[:i]]++
			}
		}
		counts[name]++
	}
	for prefix, n := range counts {
		if n >= minModule {
			p.table[prefix] = moduleName(prefix)
		}
	}
	return p
}

// place cuts the longest known prefix from name: with the prefix s3, s3_bucket is bucket in the module s3.
// A name that is a prefix itself keeps its last word: with the prefix load_balancer, load_balancer is balancer.
func (p placer) place(name string) (module, rest string) {
	for end := len(name); end > 0 && len(p.table) > 0; end = strings.LastIndexByte(name[:end], '_') {
		if module, ok := p.table[name[:end]]; ok {
			if end == len(name) {
				end = strings.LastIndexByte(name, '_')
			}
			return module, name[end+1:]
		}
	}
	return p.fallback, name
}
