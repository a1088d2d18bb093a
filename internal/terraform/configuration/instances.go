package configuration

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// maxCount is the largest count of a module block whose instances are all made. Above it their outputs are opaque.
const maxCount = 100_000

// repetition is what the count or the for_each of a block has given.
type repetition struct {
	isCount, isForEach bool
	isKnown            bool
	keys               []string             // in order; "0", "1" and so on for a count
	each               map[string]cty.Value // the object `each`, by key
	origin             Origin               // of a for_each that is not known
	decided            Origin               // what has decided anything in it
}

func (s *scope) repetition(block *hclsyntax.Block) *repetition {
	if known := s.repetitions[block]; known != nil {
		return known
	}
	count, forEach := block.Body.Attributes["count"], block.Body.Attributes["for_each"]
	r := &repetition{isCount: count != nil, isForEach: forEach != nil, each: map[string]cty.Value{}}
	s.repetitions[block] = r
	r.decided = s.labels.decisionsIn(func() {
		switch {
		case r.isCount:
			plain, by := s.labels.plain(s.evaluate(s.context, count.Expr))
			s.labels.decide(by)
			r.setCount(plain)
		case r.isForEach:
			r.setForEach(s.labels, s.evaluate(s.context, forEach.Expr))
		default:
			r.isKnown, r.keys = true, []string{""}
		}
	})
	return r
}

func (r *repetition) setCount(count cty.Value) {
	count, err := convert.Convert(count, cty.Number)
	if err != nil || !count.IsKnown() || count.IsNull() {
		return
	}
	n, _ := count.AsBigFloat().Int64()
	r.isKnown = n <= maxCount
	for i := 0; r.isKnown && i < int(n); i++ {
		r.keys = append(r.keys, strconv.Itoa(i))
	}
}

func (r *repetition) setForEach(l *labels, collection cty.Value) {
	if collection.IsNull() || !collection.CanIterateElements() {
		_, r.origin = l.plain(collection)
		l.decide(r.origin)
		return
	}
	r.isKnown = true
	l.decideByLength(collection)
	for key, value := range collection.Elements() {
		plain := key
		if isMapping(collection) {
			key = l.labelledKey(key)
		} else {
			key, plain = value, l.plainKey(value)
		}
		if !plain.IsKnown() {
			r.isKnown = false
			continue
		}
		text := fmt.Sprint(toJSON(plain))
		r.keys = append(r.keys, text)
		r.each[text] = cty.ObjectVal(map[string]cty.Value{"key": key, "value": value})
	}
}

// instanceContext returns the context for one instance of a block. The key is the state's, so it need not be among
// those that the files give.
func (s *scope) instanceContext(block *hclsyntax.Block, key string) *hcl.EvalContext {
	r := s.repetition(block)
	if r.isCount {
		i, _ := strconv.ParseInt(key, 10, 64)
		count := cty.ObjectVal(map[string]cty.Value{"index": cty.NumberIntVal(i)})
		return s.with(s.context, map[string]cty.Value{"count": count})
	}
	if !r.isForEach {
		return s.context
	}
	each, found := r.each[key]
	if !found {
		each = cty.ObjectVal(map[string]cty.Value{"key": cty.StringVal(key), "value": s.labels.opaque(r.origin)})
	}
	return s.with(s.context, map[string]cty.Value{"each": each})
}

// collect returns a block's instances as an expression sees them: as a list, a map, or the one value.
func collect(block *hclsyntax.Block, keys []string, instance func(i int) cty.Value) cty.Value {
	items := make([]cty.Value, len(keys))
	entries := map[string]cty.Value{}
	for i, key := range keys {
		items[i] = instance(i)
		entries[key] = items[i]
	}
	switch {
	case block.Body.Attributes["for_each"] != nil:
		return cty.ObjectVal(entries)
	case block.Body.Attributes["count"] != nil:
		// A state has no entry for an object that failed to be made, or was removed from it.
		for i := range items {
			if item, found := entries[strconv.Itoa(i)]; found {
				items[i] = item
			} else {
				items[i] = null
			}
		}
		return cty.TupleVal(items)
	case len(items) == 0:
		return null
	}
	return items[0]
}

// child returns an instance of a module that this one calls, or nil if it has no such block.
func (s *scope) child(name, key string) *scope {
	called := s.children[name]
	if called == nil {
		return nil
	}
	address := s.qualified("module."+name) + "[" + strconv.Quote(key) + "]"
	switch {
	case called.block.Body.Attributes["count"] != nil:
		address = s.qualified("module."+name) + "[" + key + "]"
	case called.block.Body.Attributes["for_each"] == nil:
		address = s.qualified("module." + name)
	}
	child := s.config.scopes[address]
	if child == nil {
		child = newScope(s.config, called, address)
		child.caller, child.callerContext = s, s.instanceContext(called.block, key)
		s.config.scopes[address] = child
	}
	return child
}

var moduleStep = regexp.MustCompile(`module\.([^.\[]+)(?:\[(\d+|"(?:\\.|[^"\\])*")\])?`)

// scopeAt returns the module instance at an address, or nil if the files lack it.
func (c *Configuration) scopeAt(address string) *scope {
	s := c.rootScope
	for _, step := range moduleStep.FindAllStringSubmatch(address, -1) {
		key := step[2]
		if unquoted, err := strconv.Unquote(key); err == nil {
			key = unquoted
		}
		s = s.child(step[1], key)
		if s == nil {
			return nil
		}
	}
	return s
}

// moduleValue returns the value of module.name, or of a part of it, and the steps that remain to be taken.
// Where the steps name one output, only that is worked out, since two modules may each use an output of the other.
func (s *scope) moduleValue(name string, steps hcl.Traversal) (cty.Value, hcl.Traversal) {
	called := s.children[name]
	if called == nil {
		return s.labels.opaque(Origin{}), nil
	}
	r := s.repetition(called.block)
	key, rest := "", steps
	if r.isCount || r.isForEach {
		rest = nil
		if index, isIndex := firstStep(steps).(hcl.TraverseIndex); isIndex {
			key, rest = fmt.Sprint(toJSON(index.Key)), steps[1:]
		}
	}
	if output := stepName(rest, 0); output != "" && (!r.isKnown || slices.Contains(r.keys, key)) {
		return s.child(name, key).output(output), rest[1:]
	}
	return s.once("module."+name, func() cty.Value {
		if !r.isKnown {
			return s.labels.opaque(r.origin)
		}
		return collect(called.block, r.keys, func(i int) cty.Value {
			outputs := map[string]cty.Value{}
			for output := range called.module.outputs {
				outputs[output] = s.child(name, r.keys[i]).output(output)
			}
			return cty.ObjectVal(outputs)
		})
	}), steps
}

func firstStep(steps hcl.Traversal) hcl.Traverser {
	if len(steps) == 0 {
		return nil
	}
	return steps[0]
}
