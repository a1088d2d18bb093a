package program

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// layout is a program in the order in which every language writes it.
type layout struct {
	*symbols
	main    []statement
	modules []*module
	outputs []Output
	errs    []error // what a language could not write
}

// statement is a step of the main program: a declaration, or else the call of a module's part.
type statement struct {
	symbol *symbol
	part   *part
}

// module is a [Module] with its declarations.
type module struct {
	Module
	words []string // in ASCII, and different from those of any other module
	parts []*part

	declared []*symbol
	isOpen   bool      // The scheduler has started on it.
	ready    []*symbol // for its next part
}

// part is a function that declares a module's resources. A module has one part, unless it and another each use
// resources of the other. Then it is cut where it has to wait.
type part struct {
	module    *module
	number    int // from 1
	declared  []*symbol
	arguments []*symbol // what it uses from outside
}

// layOut puts a program in order, and finds what passes from one part to another.
func layOut(p *Program, packages map[string]*schema.Package) (*layout, error) {
	all, err := newSymbols(p, packages)
	if err != nil {
		return nil, err
	}
	ordered, err := inOrder(all.declared)
	if err != nil {
		return nil, err
	}
	l := &layout{symbols: all, outputs: p.Outputs}
	newScheduler(l, ordered).schedule(ordered)

	for _, m := range l.modules {
		for _, part := range m.parts {
			part.findArguments()
		}
	}
	for _, s := range ordered {
		markUsed(s.uses, s.part)
	}
	for _, output := range p.Outputs {
		used, err := all.usedBy(output.Value)
		if err != nil {
			return nil, fmt.Errorf("the output %s: %w", output.Name, err)
		}
		markUsed(used, nil)
	}
	l.config = slices.DeleteFunc(l.config, func(s *symbol) bool { return !s.isUsed })
	return l, nil
}

// inOrder returns the declarations and their groups, each after those that it uses.
func inOrder(declared []*symbol) (ordered []*symbol, _ error) {
	isDone := map[*symbol]bool{} // false while the symbol's own needs are being visited
	var visit func(s *symbol) error
	visit = func(s *symbol) error {
		done, isStarted := isDone[s]
		switch {
		case done || s.config != nil:
			return nil
		case isStarted:
			return fmt.Errorf("%s depends on itself", s.variable)
		}
		isDone[s] = false
		for _, used := range s.uses {
			if err := visit(used); err != nil {
				return err
			}
		}
		isDone[s] = true
		ordered = append(ordered, s)
		return nil
	}
	for _, s := range declared {
		if err := visit(s); err != nil {
			return nil, err
		}
	}
	return ordered, nil
}

func markUsed(used []*symbol, by *part) {
	for _, s := range used {
		s.isUsed = true
		s.isResult = s.isResult || s.part != nil && s.part != by
	}
}

func (p *part) findArguments() {
	seen := map[*symbol]bool{}
	for _, s := range p.declared {
		for _, used := range s.uses {
			if used.part != p && !seen[used] {
				seen[used] = true
				p.arguments = append(p.arguments, used)
			}
		}
	}
}

// results returns what a part declares for others to use.
func (p *part) results() []*symbol {
	return slices.DeleteFunc(slices.Clone(p.declared), func(s *symbol) bool { return !s.isResult })
}

// name returns the name of a part in camel case, such as netEu or netEuPart2.
func (p *part) name() string {
	name := p.module.words[0]
	for _, word := range p.module.words[1:] {
		name += title(word)
	}
	if p.number > 1 {
		name += "Part" + strconv.Itoa(p.number)
	}
	return name
}

// comment says what a part is.
func (p *part) comment() string {
	if len(p.module.parts) == 1 {
		return p.module.Comment
	}
	const note = "%s (part %d of %d: it and the rest of the program each use resources of the other)"
	return strings.TrimSpace(fmt.Sprintf(note, p.module.Comment, p.number, len(p.module.parts)))
}

// scheduler orders the main program, and keeps each module in as few parts as it can.
type scheduler struct {
	*layout
	byName   map[string]*module
	isPlaced map[*symbol]bool // It is in the main program, in a part, or ready for its module's next part.
}

func newScheduler(l *layout, ordered []*symbol) *scheduler {
	sc := &scheduler{layout: l, byName: map[string]*module{}, isPlaced: map[*symbol]bool{}}
	takenWords := newNamer(nil)
	for _, s := range ordered {
		if s.module.Name == "" {
			continue
		}
		m := sc.byName[s.module.Name]
		if m == nil {
			// File names are made of these words, and some file systems do not tell Net from net.
			words := takenWords.take(strings.ToLower(strings.Join(moduleWords(s.module.Name), "-")))
			m = &module{Module: s.module, words: strings.Split(words, "-")}
			sc.byName[m.Name] = m
			l.modules = append(l.modules, m)
		}
		m.declared = append(m.declared, s)
	}
	return sc
}

func (sc *scheduler) schedule(symbols []*symbol) {
	for _, s := range symbols {
		sc.declare(s)
	}
}

// declare has the main program declare a symbol by now, itself or through the part of a module.
func (sc *scheduler) declare(s *symbol) {
	m := sc.byName[s.module.Name]
	switch {
	case s.config != nil || s.part != nil:
	case m == nil:
		sc.place(s)
	case !m.isOpen:
		m.isOpen = true
		for _, member := range m.declared {
			sc.place(member)
		}
		sc.call(m)
	default:
		// The module waits for whatever asks for s, so it cannot be whole. It declares as much as it can now.
		sc.place(s)
		for _, member := range m.declared {
			if !sc.isPlaced[member] && sc.waitsForNothing(member) {
				sc.place(member)
			}
		}
		sc.call(m)
	}
}

func (sc *scheduler) waitsForNothing(s *symbol) bool {
	return !slices.ContainsFunc(s.uses, func(used *symbol) bool {
		isNear := used.module.Name == "" || used.module.Name == s.module.Name
		isThere := used.config != nil || used.part != nil || isNear && sc.isPlaced[used]
		return !isThere
	})
}

// place puts a symbol after all that it uses: in the main program, or among those that are ready in its module.
func (sc *scheduler) place(s *symbol) {
	if sc.isPlaced[s] {
		return
	}
	for _, used := range s.uses {
		if used.config == nil && used.module.Name == s.module.Name {
			sc.place(used)
		} else {
			sc.declare(used)
		}
	}
	if sc.isPlaced[s] { // Another module has needed it meanwhile.
		return
	}
	sc.isPlaced[s] = true
	if m := sc.byName[s.module.Name]; m != nil {
		m.ready = append(m.ready, s)
	} else {
		sc.main = append(sc.main, statement{symbol: s})
	}
}

// call has the main program declare what is ready in a module.
func (sc *scheduler) call(m *module) {
	if len(m.ready) == 0 {
		return
	}
	// If the main program has done nothing since it called the module's last part, that part can do the rest too.
	if len(sc.main) == 0 || sc.main[len(sc.main)-1].part == nil || sc.main[len(sc.main)-1].part.module != m {
		next := &part{module: m, number: len(m.parts) + 1}
		m.parts = append(m.parts, next)
		sc.main = append(sc.main, statement{part: next})
	}
	last := m.parts[len(m.parts)-1]
	for _, s := range m.ready {
		s.part = last
	}
	last.declared = append(last.declared, m.ready...)
	m.ready = nil
}

// configLines returns the code that reads each config value, below its comment.
func (l *layout) configLines(commentPrefix string, read func(*symbol) string) string {
	var code strings.Builder
	for _, s := range l.config {
		code.WriteString(comment(commentPrefix, s.config.Comment) + read(s))
	}
	return code.String()
}

// fail records that a value cannot be written, and returns the code to put in its place.
func (l *layout) fail(v Value) string {
	l.errs = append(l.errs, fmt.Errorf("a program cannot hold a value of type %T", v))
	return "nil"
}
