package secrets

import (
	"fmt"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

func TestCopiesOfALongSecretAreFound(t *testing.T) {
	var file strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&file, "token %d is \"s3cr3t<%d>\"\n", i, i*7919)
	}
	secret := file.String()
	inputs := prop.Map{"content": prop.MakeSecret(secret), "name": "token 1 is \"s3cr3t<7919>\""}
	for name, c := range map[string]struct {
		output   any
		isSecret bool
	}{
		"a line":        {"bad: token 2 is \"s3cr3t<15838>\"", true},
		"a quoted line": {`token 2 is \"s3cr3t\u003c15838\u003e\"`, true},
		"a key":         {[]any{prop.Map{"token 2 is \"s3cr3t<15838>\"": true}}, true},
		"its hex start": {fmt.Sprintf("%x", secret[:100]), true},
		"a public line": {"named token 1 is \"s3cr3t<7919>\"", false},
		"another text":  {"token 2 is not here at all", false},
	} {
		marked := Mark(nil, prop.Map{"out": c.output}, nil, inputs)
		if got := prop.HasSecret(marked); got != c.isSecret {
			t.Errorf("%s: secret is %v, want %v", name, got, c.isSecret)
		}
	}
}

func TestSieveKeepsAbsentLinesOutOfTheAutomaton(t *testing.T) {
	secret := strings.Repeat("the first line, 1234\nthe second line, 5678\n", 100)
	s := sieveFor([]string{secret}, prop.Map{"out": "the second line, 5678"}, nil)
	traces := inputTraces([]leaf{{entry{"content", secret}, single}}, s)
	if known := traces.patterns.known; len(known) != 1 || !known["the second line, 5678"] {
		t.Errorf("the automaton holds %v, want only the second line", known)
	}
}

func BenchmarkMarkLongSecret(b *testing.B) {
	var file strings.Builder
	for i := 0; file.Len() < 2<<20; i++ {
		fmt.Fprintf(&file, "%d is a line of a long file, with the number %d\n", i, i*7919)
	}
	inputs := prop.Map{"content": prop.MakeSecret(file.String())}
	outputs := prop.Map{"content": inputs["content"], "hash": strings.Repeat("0f", 64)}
	b.ReportAllocs()
	for b.Loop() {
		MarkState(nil, outputs, nil, inputs)
	}
}
