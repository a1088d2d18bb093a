package adopt

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/terraform/statefile"
)

// inOrder puts each resource after those that it depends on. A refactored configuration can leave a cycle in the state.
// The dependency that would close the cycle is ignored.
func inOrder(resources []*resource) (ordered []*resource) {
	waiting := map[string][]*resource{}
	for _, r := range resources {
		waiting[r.block] = append(waiting[r.block], r)
	}
	var visit func(block string)
	visit = func(block string) {
		ofBlock := waiting[block]
		delete(waiting, block)
		for _, r := range ofBlock {
			for _, dependency := range r.instance.dependsOn {
				visit(dependency)
			}
			for _, address := range r.arguments().Origin().Resources { // An import leaves no dependencies in a state.
				visit(statefile.WithoutKeys(address))
			}
			for _, dependency := range r.namedDependencies() {
				visit(dependency)
			}
		}
		ordered = append(ordered, ofBlock...)
	}
	for _, r := range resources {
		visit(r.block)
	}
	return ordered
}

// namedDependencies returns the blocks that a resource's own depends_on names.
func (r *resource) namedDependencies() []string {
	if r.inFiles == nil {
		return nil
	}
	return r.inFiles.DependsOn
}

// graph knows which resources wait for which. A state records that between blocks, and not between their instances.
type graph struct {
	// members holds the instances of a block that are in one instance of a module, or of a module above that.
	members map[membership][]*resource
	// waiters holds the first instance of a block that was given a long list of dependencies, by that list.
	waiters map[string]*resource
}

type membership struct{ block, module string }

func newGraph() graph {
	return graph{members: map[membership][]*resource{}, waiters: map[string]*resource{}}
}

var moduleStep = regexp.MustCompile(`module\.[^.\[]+(\[(\d+|"(\\.|[^"\\])*")\])?`)

// enclosingModules returns the addresses of a module's instance and those above it, from the root's, which is empty.
func enclosingModules(module string) []string {
	addresses := []string{""}
	for _, step := range moduleStep.FindAllStringIndex(module, -1) {
		addresses = append(addresses, module[:step[1]])
	}
	return addresses
}

func (g graph) add(r *resource) {
	for _, module := range enclosingModules(r.module) {
		key := membership{r.block, module}
		g.members[key] = append(g.members[key], r)
	}
}

// instances returns those of a block that a resource can depend on. In module.site["a"] it can refer only to the
// resources of that instance of the module, and never to those of module.site["b"].
func (g graph) instances(block string, from *resource) []*resource {
	return g.members[g.membership(block, from)]
}

func (g graph) membership(block string, from *resource) membership {
	shared := ""
	for _, module := range enclosingModules(from.module) {
		if strings.HasPrefix(block, statefile.WithoutKeys(module)+".") {
			shared = module
		}
	}
	return membership{block, shared}
}

// isIncidental returns the test for a dependency in the state that the files show to be none. A state lists the
// resources of a branch that is not taken, and after [for site in module.site : site.arn] all those of that module.
// A dependency stays if the resource uses its values, or if any depends_on names it.
func (a *Adoption) isIncidental(r *resource) func(other *resource) bool {
	_, isKnown := r.arguments().Plain()
	// What is not adopted, such as terraform_data, passes its own dependencies on.
	passesOn := slices.ContainsFunc(r.namedDependencies(), func(block string) bool {
		return len(a.graph.instances(block, r)) == 0
	})
	if r.inFiles == nil || !isKnown || passesOn {
		return func(*resource) bool { return false }
	}
	used := map[string]bool{}
	for _, address := range r.inFiles.Uses {
		used[statefile.WithoutKeys(address)] = true
	}
	return func(other *resource) bool { return !used[other.block] && !a.files.IsAwaited(other.block) }
}

// explicitDependencies returns the resources for r's dependsOn option. It leaves out those that r refers to, and those
// that r waits for anyway: if c depends on b and b on a, the state lists both for c, and b is enough.
func (g graph) explicitDependencies(r *resource, isIncidental func(*resource) bool) (explicit []*resource) {
	blocks := g.neededBlocks(r, isIncidental)
	count, list := 0, ""
	for _, block := range blocks {
		key := g.membership(block, r)
		count, list = count+len(g.members[key]), list+" "+key.module+" "+block
	}
	// If each of 1,000 instances listed 1,000 others, the stack's state would hold a million dependencies.
	// So the first one lists them, and the rest wait for that one.
	const longList = 8
	sharesList := count > longList && len(g.members[membership{block: r.block}]) > longList
	if first := g.waiters[r.block+list]; sharesList && first != nil {
		return []*resource{first}
	}
	g.waiters[r.block+list] = r

	isReferredTo := map[*resource]bool{}
	for _, other := range r.references {
		isReferredTo[other] = true
	}
	for _, block := range blocks {
		for _, other := range g.instances(block, r) {
			if !isReferredTo[other] {
				explicit = append(explicit, other)
			}
		}
	}
	return explicit
}

// neededBlocks returns the blocks that r must be told to wait for.
func (g graph) neededBlocks(r *resource, isIncidental func(*resource) bool) []string {
	needed := map[string]bool{}
	for _, block := range slices.Concat(r.instance.dependsOn, r.namedDependencies()) {
		others := g.instances(block, r)
		needed[block] = block != r.block && len(others) > 0 && others[0].position < r.position &&
			!isIncidental(others[0])
	}
	awaited := slices.Clone(r.references)
	for block, isNeeded := range needed {
		if isNeeded {
			awaited = append(awaited, g.instances(block, r)[0])
		}
	}
	for _, other := range r.references {
		needed[other.block] = false
	}
	for _, other := range awaited {
		for _, implied := range other.instance.dependsOn {
			// Two blocks in a cycle would each rule the other out, so only a later block rules out an earlier.
			if needed[implied] && implied != other.block && g.instances(implied, r)[0].position < other.position {
				needed[implied] = false
			}
		}
	}
	// A reference, or another resource, may wait for only one of the instances that depends_on names.
	for _, block := range r.namedDependencies() {
		if others := g.instances(block, r); len(others) > 1 && block != r.block && others[0].position < r.position {
			needed[block] = true
		}
	}
	maps.DeleteFunc(needed, func(_ string, isNeeded bool) bool { return !isNeeded })
	return slices.Sorted(maps.Keys(needed))
}
