// Package inventory describes the objects in a moto, so that a test can tell whether two sets of them are equal in
// all but what the server assigns. It asks moto's own API, and so relies on neither Trestle nor a provider.
package inventory

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/test/stack"
)

// An Inventory is a sorted list of facts, each about one attribute of one object. Where moto gave an id that it
// had assigned, the fact has the object's name, so a reference to the wrong object is a different fact:
//
//	eu-west-1 subnet private: vpcId = <eu-west-1 vpc main>
type Inventory []string

// Take lists the objects of every kind in kinds.go that the regions hold.
func Take(t testing.TB, moto stack.Moto, regions ...string) Inventory {
	t.Helper()
	c := collector{t: t, moto: moto}
	for _, region := range regions {
		for _, kind := range regionalKinds {
			c.collect(kind, object{name: region, region: region})
		}
	}
	for _, kind := range globalKinds {
		c.collect(kind, object{name: "global", region: "us-east-1"})
	}

	names := c.namesOfIDs()
	var facts Inventory
	for _, object := range c.objects {
		name := names.Replace(object.name)
		for _, fact := range flatten("", object.attributes, names) {
			facts = append(facts, name+": "+fact)
		}
	}
	slices.Sort(facts)
	return facts
}

// Matching returns the facts about the objects whose names hold the text.
func (facts Inventory) Matching(text string) Inventory {
	return slices.DeleteFunc(slices.Clone(facts), func(fact string) bool {
		name, _, _ := strings.Cut(fact, ": ")
		return !strings.Contains(name, text)
	})
}

// Replace returns the facts with one text in place of another, such as a password that was generated.
func (facts Inventory) Replace(old, replacement string) Inventory {
	replaced := make(Inventory, len(facts))
	for i, fact := range facts {
		replaced[i] = strings.ReplaceAll(fact, old, replacement)
	}
	slices.Sort(replaced)
	return replaced
}

// Diff returns the facts that only before has, marked "- ", and then those that only after has, marked "+ ".
func Diff(before, after Inventory) []string {
	surplus := map[string]int{}
	for _, fact := range before {
		surplus[fact]--
	}
	for _, fact := range after {
		surplus[fact]++
	}
	var lost, gained []string
	for _, fact := range slices.Sorted(maps.Keys(surplus)) {
		switch {
		case surplus[fact] < 0:
			lost = append(lost, "- "+fact)
		case surplus[fact] > 0:
			gained = append(gained, "+ "+fact)
		}
	}
	return append(lost, gained...)
}

type object struct {
	name, id, region string
	attributes       any
	parent           *object
}

var placeholder = regexp.MustCompile(`\{[\w.]+\}`)

// fill replaces each {path} in a template by that attribute of the object, or else of the object that it is part of.
func (o *object) fill(template string) string {
	return placeholder.ReplaceAllStringFunc(template, func(match string) string {
		for holder := o; holder != nil; holder = holder.parent {
			if text, ok := lookup(holder.attributes, strings.Trim(match, "{}")).(string); ok {
				return text
			}
		}
		return ""
	})
}

type collector struct {
	t       testing.TB
	moto    stack.Moto
	objects []object
}

func (c *collector) collect(kind kind, parent object) {
	c.t.Helper()
	call := kind.call
	call.Region, call.Path, call.Body = parent.region, parent.fill(call.Path), parent.fill(call.Body)
	answer := c.moto.Ask(c.t, call)
	if answer.Status == http.StatusNotFound && kind.optional {
		return
	}
	if answer.Status != http.StatusOK {
		c.t.Fatalf("listing %s %s: status %d\n%s", parent.name, kind.name, answer.Status, answer.Body)
	}
	tree := parse(answer.Body)
	if kind.file {
		tree = map[string]any{"type": answer.ContentType, "text": fmt.Sprintf("%q", answer.Body)}
	}
	for _, attributes := range elements(lookup(tree, kind.items)) {
		found := object{region: parent.region, attributes: attributes, parent: &parent}
		found.name = parent.name + " " + found.fill(kind.name)
		found.id = found.fill(kind.id)
		c.objects = append(c.objects, found)
		for _, part := range kind.parts {
			c.collect(part, found)
		}
	}
}

// namesOfIDs replaces each id that moto assigned by the name of its object.
func (c *collector) namesOfIDs() *strings.Replacer {
	pairs := []string{c.moto.URL, "<moto>"}
	for _, object := range c.objects {
		if object.id != "" {
			// A name may hold the id of an earlier object, as a subnet's holds its VPC's.
			name := strings.NewReplacer(pairs...).Replace(object.name)
			pairs = append(pairs, object.id, "<"+name+">")
		}
	}
	return strings.NewReplacer(pairs...)
}
