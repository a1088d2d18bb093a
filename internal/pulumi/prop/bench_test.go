package prop

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/property"
	"github.com/pulumi/pulumi/sdk/v3/go/propertyrpc"
)

// BenchmarkBesideProperty times this package beside Pulumi's own, which it could be replaced with.
// docs/architecture.md has the figures.
func BenchmarkBesideProperty(b *testing.B) {
	for _, rules := range []int{2, 2000} {
		wire := Encode(firewall(rules))
		ours, oursAgain := orPanic(Decode(wire)), orPanic(Decode(wire))
		theirs, theirsAgain := orPanic(propertyrpc.Unmarshal(wire)), orPanic(propertyrpc.Unmarshal(wire))
		if !Equal(Transform(ours, upper), orPanic(Decode(propertyrpc.Marshal(upperAll(property.New(theirs)).AsMap())))) {
			b.Fatal("the two rewrites differ")
		}
		for _, c := range []struct {
			name         string
			ours, theirs func()
		}{
			{"decode", func() { orPanic(Decode(wire)) }, func() { orPanic(propertyrpc.Unmarshal(wire)) }},
			{"compare", func() { Equal(ours, oursAgain) }, func() { theirs.Equals(theirsAgain) }},
			{"encode", func() { Encode(ours) }, func() { propertyrpc.Marshal(theirs) }},
			{"rewrite", func() { Transform(ours, upper) }, func() { upperAll(property.New(theirs)) }},
			// A hook gets its own copy in plain maps and slices. With property, its result must be converted back.
			{
				"hook",
				func() { orPanic(FromGo(Transform(ours, func(v any) any { return v }))) },
				func() { fromPlain(toPlain(property.New(theirs))) },
			},
		} {
			run := func(name string, work func()) {
				b.Run(fmt.Sprintf("%d rules/%s/%s", rules, c.name, name), func(b *testing.B) {
					b.ReportAllocs()
					for b.Loop() {
						work()
					}
				})
			}
			run("prop", c.ours)
			run("property", c.theirs)
		}
	}
}

func firewall(rules int) Map {
	items := make([]any, rules)
	for i := range items {
		items[i] = Map{
			"fromPort": float64(i), "toPort": float64(i + 1), "protocol": "tcp", "self": false,
			"cidrBlocks": []any{fmt.Sprintf("10.%d.%d.0/24", i/256, i%256)},
		}
	}
	return Map{"name": "web", "token": Secret{"hunter2"}, "tags": Map{"team": "shop", "stage": "test"}, "rules": items}
}

func orPanic[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func upper(v any) any {
	if text, isText := v.(string); isText {
		return strings.ToUpper(text)
	}
	return v
}

// upperAll is Transform with upper, for Pulumi's values.
func upperAll(v property.Value) property.Value {
	switch {
	case v.IsString():
		return property.WithGoValue(v, strings.ToUpper(v.AsString()))
	case v.IsArray():
		items := make([]property.Value, v.AsArray().Len())
		for i, item := range v.AsArray().All {
			items[i] = upperAll(item)
		}
		return property.WithGoValue(v, items)
	case v.IsMap():
		entries := make(map[string]property.Value, v.AsMap().Len())
		for key, item := range v.AsMap().All {
			entries[key] = upperAll(item)
		}
		return property.WithGoValue(v, entries)
	}
	return v
}

func toPlain(v property.Value) any {
	switch {
	case v.Secret():
		return Secret{toPlain(v.WithSecret(false))}
	case v.IsString():
		return v.AsString()
	case v.IsNumber():
		return v.AsNumber()
	case v.IsBool():
		return v.AsBool()
	case v.IsArray():
		items := make([]any, v.AsArray().Len())
		for i, item := range v.AsArray().All {
			items[i] = toPlain(item)
		}
		return items
	case v.IsMap():
		entries := make(Map, v.AsMap().Len())
		for key, item := range v.AsMap().All {
			entries[key] = toPlain(item)
		}
		return entries
	}
	return nil
}

func fromPlain(v any) property.Value {
	switch v := v.(type) {
	case Secret:
		return fromPlain(v.Value).WithSecret(true)
	case []any:
		items := make([]property.Value, len(v))
		for i, item := range v {
			items[i] = fromPlain(item)
		}
		return property.New(items)
	case Map:
		entries := make(map[string]property.Value, len(v))
		for key, item := range v {
			entries[key] = fromPlain(item)
		}
		return property.New(entries)
	}
	return orPanic(property.Any(v))
}
