package layout

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/ssa/ssautil"
)

const (
	module = "github.com/trestle-dev/trestle"
	tfPath = module + "/internal/terraform/tf"
)

// Go lets any value into an interface and any type into a type switch. So `case []any:` on a tf.Value
// compiles and never matches, and so does prop.Item(tfList, 0). This test finds such code.
// Where a string, number or boolean is meant to cross over, write the conversion out: tf.Value(v).
func TestTerraformValuesAreNotMixedWithOthers(t *testing.T) {
	for _, mix := range findMixes(t, module+"/internal/...", module+"/cmd/...") {
		t.Error(mix)
	}
}

func TestEachKindOfMixIsFound(t *testing.T) {
	mixes := findMixes(t, "./testdata/mixed")
	wrong := []string{"SwitchOnValue", "AssertOnAny", "ValueAsAny", "AnyAsValue", "SliceAsValue", "ListAsAny"}
	for _, name := range wrong {
		if !slices.ContainsFunc(mixes, func(mix string) bool { return strings.Contains(mix, name) }) {
			t.Errorf("the mix in %s was not found", name)
		}
	}
	if len(mixes) != len(wrong) {
		t.Errorf("want %d mixes, got %q", len(wrong), mixes)
	}
}

func findMixes(t *testing.T, patterns ...string) (mixes []string) {
	t.Helper()
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax}, patterns...)
	if err != nil || packages.PrintErrors(loaded) > 0 || len(loaded) == 0 {
		t.Fatalf("cannot load %s: %v", patterns, err)
	}
	program, _ := ssautil.Packages(loaded, 0)
	program.Build()
	for function := range ssautil.AllFunctions(program) {
		if function.Origin() != nil {
			continue // An instance of a generic function only passes its arguments on.
		}
		for _, block := range function.Blocks {
			for _, instruction := range block.Instrs {
				if problem := mixIn(instruction); problem != "" {
					at := program.Fset.Position(positionOf(instruction))
					mixes = append(mixes, fmt.Sprintf("%s: %s %s", at, function.Name(), problem))
				}
			}
		}
	}
	slices.Sort(mixes)
	return slices.Compact(mixes)
}

// mixIn says what is wrong with an instruction, or nothing.
func mixIn(instruction ssa.Instruction) string {
	switch in := instruction.(type) {
	case *ssa.TypeAssert:
		if !canHold(in.X.Type(), in.AssertedType) {
			return fmt.Sprintf("looks for %s in %s, which never holds one", in.AssertedType, in.X.Type())
		}
	case *ssa.MakeInterface:
		if !canHold(in.Type(), in.X.Type()) && !isPrinted(in) {
			return fmt.Sprintf("puts %s into %s", in.X.Type(), in.Type())
		}
	case *ssa.ChangeType:
		isWrittenOut := in.Pos().IsValid()
		if isTF(in.Type(), "Value") != isTF(in.X.Type(), "Value") && !isWrittenOut && !isPrinted(in) {
			return fmt.Sprintf("uses %s as %s", in.X.Type(), in.Type())
		}
	}
	return ""
}

// canHold reports whether a value of type t belongs in the interface type holder.
func canHold(holder, t types.Type) bool {
	if !isTF(holder, "Value") {
		return !isTF(t, "List", "Object", "Dynamic")
	}
	isScalar := slices.Contains([]string{"string", "bool", "encoding/json.Number"}, types.Default(t).String())
	return isScalar || isTF(t, "List", "Object", "Dynamic", "Unknown")
}

func isTF(t types.Type, names ...string) bool {
	name, found := strings.CutPrefix(types.Unalias(t).String(), tfPath+".")
	return found && slices.Contains(names, name)
}

// isPrinted reports whether a value only goes to json.Marshal, or among variadic arguments such as fmt.Errorf's.
func isPrinted(v ssa.Value) bool {
	for _, user := range *v.Referrers() {
		if call, isCall := user.(*ssa.Call); isCall && call.Call.Value.String() == "encoding/json.Marshal" {
			continue
		}
		store, isStore := user.(*ssa.Store)
		if !isStore {
			return false
		}
		element, isElement := store.Addr.(*ssa.IndexAddr)
		if !isElement {
			return false
		}
		list, isNew := element.X.(*ssa.Alloc)
		if !isNew || list.Comment != "varargs" || isAppended(list) {
			return false
		}
	}
	return true
}

// isAppended reports whether a list of variadic arguments is that of append.
func isAppended(list *ssa.Alloc) bool {
	for _, user := range *list.Referrers() {
		if slice, isSlice := user.(*ssa.Slice); isSlice {
			call, isCall := (*slice.Referrers())[0].(*ssa.Call)
			return isCall && call.Call.Value.Name() == "append"
		}
	}
	return false
}

// positionOf returns where an instruction is written. An implicit conversion has no place, so the next one's stands in.
func positionOf(instruction ssa.Instruction) token.Pos {
	block := instruction.Block().Instrs
	for _, next := range block[slices.Index(block, instruction):] {
		if next.Pos().IsValid() {
			return next.Pos()
		}
	}
	return instruction.Parent().Pos()
}
