package adopt

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/program"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/configuration"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// location is where a value is in the program.
type location struct {
	owner    string    // how a message names the resource, the provider or the output
	resource *resource // nil in a provider's config and in an output
	isOutput bool
	// words are the variable and the path to the value. A config key for the value is made of them: dbMainPassword.
	words  []string
	path   prop.Path
	cursor mapping.Cursor
	// written is what the .tf files say of the value. It is nil if they are not known, or do not set it.
	written *configuration.Value
	// secret holds if the value, or one that it is part of, is secret.
	secret bool
	// secretBySchema holds if the plugin makes the input secret even when the program gives it a plain value.
	secretBySchema bool
}

// key steps to a property of an object, or to an entry of a map.
func (l location) key(key string) location {
	var f *mapping.Field
	l.cursor, f = l.cursor.Key(key)
	l.words, l.path = append(slices.Clip(l.words), key), l.path.With(key)
	if f == nil {
		l.written = l.written.Get(key)
		return l
	}
	l.secretBySchema = l.secretBySchema || f.Secret
	l.written = l.written.Get(f.Attr.Name)
	if f.Flatten || f.Attr.Type.Kind == tf.KindObject { // The files give even a single block as a list.
		l.written = l.written.Single()
	}
	return l
}

func (l location) element(i int, written *configuration.Value) location {
	l.cursor, l.written = l.cursor.Elem(), written
	l.words, l.path = append(slices.Clip(l.words), strconv.Itoa(i)), l.path.With(i)
	return l
}

// flag tells the user of something about the value. The text completes a sentence that starts with its path.
func (a *Adoption) flag(at location, text string) {
	if len(at.path) > 0 {
		text = at.path.String() + " " + text
	}
	if at.resource != nil {
		at.resource.Flaws = append(at.resource.Flaws, text)
	} else {
		a.warnings = append(a.warnings, at.owner+": "+text)
	}
}

// inputs returns what the program writes for some inputs, and those inputs with each set in the program's order.
func (a *Adoption) inputs(o *mapping.Object, values prop.Map, owner location) (program.Object, prop.Map) {
	owner.cursor = o.Cursor()
	copied := prop.Transform(values, func(v any) any { return v }).(prop.Map)
	return program.Object(a.entries(copied, owner)), copied
}

func (a *Adoption) entries(values prop.Map, at location) (entries program.Map) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		entries = append(entries, program.Entry{Key: key, Value: a.value(values[key], at.key(key))})
	}
	return entries
}

// value returns what the program writes for v. Whatever that refers to, it gives exactly v in this stack.
func (a *Adoption) value(v any, at location) program.Value {
	v, isSecret := prop.Unwrap(v)
	at.secret = at.secret || isSecret
	switch v := v.(type) {
	case nil:
		return nil
	case []any, prop.Map:
		return a.collection(v, at)
	case string:
		return a.text(v, at)
	}
	return a.scalar(v, at)
}

func (a *Adoption) collection(v any, at location) program.Value {
	whole, isWhole := at.written.Whole()
	if isWhole {
		from, found := a.follow(&whole, at)
		_, isSimple := simpleType(from.value)
		isSame := found && isSimple && at.isSame(v, from.value)
		if isSame && at.keepsSecrecy(from.secret) && !prop.HasSecret(v) && !a.wouldExpose(from, at) {
			copy(prop.As[[]any](v), prop.As[[]any](from.value))
			return a.use(from, at)
		}
	}
	if at.secret && a.hasSecretShape(v, at) && !prop.IsZero(v) {
		a.flagHeldIDs(v, at.written.Origin(), at)
		return a.ownKey(v, at.written.Origin(), at)
	}
	if entries, isMap := v.(prop.Map); isMap {
		a.flagFixedKeys(entries, at)
		return a.entries(entries, at)
	}
	return a.list(v.([]any), at)
}

// flagFixedKeys reports a map that has a key such as "cluster/${var.name}". A program's keys are only text.
func (a *Adoption) flagFixedKeys(entries prop.Map, at location) {
	if kind := at.cursor.Type.Kind; at.isOutput || kind != tf.KindMap && kind != tf.KindDynamic {
		return
	}
	var sources []string
	for key := range entries {
		origin := at.written.KeyOrigin(key)
		sources = append(sources, slices.Concat(origin.Settings(), origin.Resources)...)
	}
	if len(sources) > 0 {
		a.flag(at, "has a key that comes from "+slices.Min(sources)+", and the program keeps it as it is")
	}
}

// isSame reports whether two simple collections are the same value here. The order of a set does not count.
func (l location) isSame(x, y any) bool {
	if l.cursor.Type.Kind != tf.KindSet {
		return prop.Equal(x, y)
	}
	sorted := func(v any) []any {
		byText := func(x, y any) int { return cmp.Compare(fmt.Sprint(x), fmt.Sprint(y)) }
		return slices.SortedFunc(slices.Values(prop.As[[]any](v)), byText)
	}
	return prop.Equal(sorted(x), sorted(y))
}

// hasSecretShape reports whether more than the strings, numbers and bools of a secret collection is secret.
// Unlike an object's keys, a map's keys are data, and so is the whole shape of a dynamic value.
func (a *Adoption) hasSecretShape(v any, at location) bool {
	origin := at.written.Origin()
	if at.isOutput && len(origin.Resources) > 0 && len(origin.Variables) == 0 && !a.hasKeysInDoubt(v, at) {
		return false // An output such as {user = ..., password = random_password.a.result} must follow its resources.
	}
	return at.cursor.Type.Kind == tf.KindMap || at.cursor.Type.Kind == tf.KindDynamic
}

// keepsSecrecy reports whether a reference leaves the input as secret as it is in the stack.
// If it did not, the first preview would show a change.
func (l location) keepsSecrecy(isSecret bool) bool { return isSecret == l.secret || l.secretBySchema }

// list returns what the program writes for a list or a set. It puts the items of a set into the same order.
func (a *Adoption) list(items []any, at location) program.List {
	texts := make([][]string, len(items))
	for i, item := range items {
		for node := range prop.Nodes(item) {
			if text, isScalar := scalarText(node); isScalar {
				texts[i] = append(texts[i], text)
			}
		}
	}
	written, positions := at.written.Pair(texts)
	elements := make([]element, len(items))
	for i, item := range items {
		elements[i] = element{stored: item, written: written[i], position: positions[i]}
	}
	// A set is stored in the order of its values, which are other ids in another workspace. The program must be the
	// same for both, so it has the order of the files.
	isSet := at.cursor.Type.Kind == tf.KindSet
	if isSet {
		slices.SortStableFunc(elements, func(x, y element) int { return x.position - y.position })
	}
	for i, e := range elements {
		elements[i].value = a.value(e.stored, at.element(i, e.written))
	}
	// The files' order is that of the values too, if they have made a set of the ids.
	if isSet && !slices.ContainsFunc(elements, element.isLiteral) {
		slices.SortStableFunc(elements, func(x, y element) int {
			return cmp.Compare(fmt.Sprint(x.value), fmt.Sprint(y.value))
		})
	}
	list := make(program.List, len(items))
	for i, e := range elements {
		list[i], items[i] = e.value, e.stored
	}
	return list
}

// element is an element of a list or a set.
type element struct {
	stored   any
	written  *configuration.Value
	position int // in the files
	value    program.Value
}

func (e element) isLiteral() bool {
	switch e.value.(type) {
	case program.Reference, program.Template:
		return false
	}
	return true
}

// scalarText returns a string, a number or a bool as Terraform's templates write it.
func scalarText(v any) (_ string, isScalar bool) {
	switch v := v.(type) {
	case string:
		return v, true
	case bool:
		return strconv.FormatBool(v), true
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64), true
	}
	return "", false
}

// scalar returns what the program writes for a number or a bool.
func (a *Adoption) scalar(v any, at location) program.Value {
	text, _ := scalarText(v)
	parts, _ := at.written.Explain(text)
	if len(parts) == 1 && parts[0].Source != nil {
		from, found := a.follow(parts[0].Source, at)
		if found && from.value == v && at.keepsSecrecy(from.secret) && !a.wouldExpose(from, at) {
			return a.use(from, at)
		}
	}
	if origin := at.written.Origin(); at.secret || origin.Varies() {
		return a.ownKey(v, origin, at)
	}
	return v
}

// target is something that the program can refer to: an output of a resource, or a variable in the stack's config.
type target struct {
	value  any // in this stack, without secret marks
	secret bool

	resource *resource // nil for a variable
	path     prop.Path // into the resource's outputs
	source   *configuration.Source
}

// follow returns the target for a source, unless the program has no way to name it.
func (a *Adoption) follow(source *configuration.Source, at location) (target, bool) {
	switch source.Kind {
	case configuration.Attribute:
		other := a.byInstance[source.Address]
		if other == nil || !at.mayReferTo(other) {
			return target{}, false
		}
		return outputAt(other, source.Path)
	case configuration.Input:
		v := fromJSON(source.Path.GetJSON(source.Variable.Value))
		// The path into a sensitive variable would show its keys, unless the files show them already.
		isKnown := v != nil && (!source.Variable.Sensitive || a.files.SpellsPath(source))
		return target{value: v, secret: source.Variable.Sensitive, source: source}, isKnown
	}
	return target{}, false
}

// mayReferTo reports whether a reference from here to a resource is free of cycles.
func (l location) mayReferTo(other *resource) bool {
	return l.resource == nil || other.position < l.resource.position
}

// outputAt returns the output of a resource that has a Terraform path.
func outputAt(r *resource, path tf.Path) (target, bool) {
	if len(path) == 0 {
		return target{}, false
	}
	// Pulumi's id may be another than the attribute, which then has a property of its own, such as vpcId.
	if len(path) == 1 && path[0] == "id" && tf.GetJSON(r.stored.State, "id") == r.ID {
		return target{value: r.ID, resource: r, path: prop.Path{"id"}}, true
	}
	from := target{value: r.Outputs, resource: r}
	cursor := r.member.Object.Cursor()
	for i := 0; i < len(path); i++ {
		step := any(path[i])
		name, _ := step.(string)
		switch f := cursor.Object().ByAttr(name); {
		case cursor.Type.Kind == tf.KindSet && len(prop.As[[]any](from.value)) > 1:
			return target{}, false // An element of a set may be at another index in another stack.
		case cursor.IsCollection():
			cursor = cursor.Elem()
		case f == nil:
			return target{}, false
		default:
			step, cursor = f.Name, f.Cursor()
			if f.Flatten && i+1 == len(path) {
				return target{}, false // The files mean the list, and the program has only its element.
			}
			if f.Flatten {
				i++
			}
		}
		var isSecret bool
		from.value, isSecret = prop.Unwrap(prop.Path{step}.Get(from.value))
		from.path, from.secret = from.path.With(step), from.secret || isSecret
	}
	// Pulumi makes a whole output secret if any part of it is.
	from.secret = from.secret || prop.HasSecret(from.path[:1].Get(r.Outputs))
	from.value = prop.Plain(from.value)
	return from, from.value != nil
}

// use returns the reference to a target, and records it.
func (a *Adoption) use(from target, at location) program.Reference {
	if from.resource == nil {
		return a.variable(from.source)
	}
	if at.resource != nil {
		at.resource.references = append(at.resource.references, from.resource)
	}
	return program.Reference{Variable: from.resource.identifier, Path: from.path}
}

// flagHeldIDs reports a value that stays fixed although it names another resource. A new stack would then use, or
// change, this stack's object.
func (a *Adoption) flagHeldIDs(v any, origin configuration.Origin, at location) {
	if len(origin.Resources) > 0 {
		return // The value gets a config key, and a line of the report for that.
	}
	for node := range prop.Nodes(v) {
		text, _ := node.(string)
		if held, found := a.identities.heldIn(text, at.resource); found {
			a.flagOnce(at, "holds the "+held.property+" of "+held.address+" as a fixed value; "+
				"make it a reference before you deploy another stack")
			return
		}
		if a.identities.isAnothersName(text, at) {
			// The text does not name the other, so that the report can list all such resources under one line.
			a.flagOnce(at, "is also another resource's id; make it a reference only if it means that resource")
			return
		}
	}
}

// flagOnce flags only the first element of a list or a map, since the others would say much the same.
func (a *Adoption) flagOnce(at location, text string) {
	key := at.owner + " " + at.path[:min(len(at.path), 1)].String()
	if !a.flagged[key] {
		a.flagged[key] = true
		a.flag(at, text)
	}
}
