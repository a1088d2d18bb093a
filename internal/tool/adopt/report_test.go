package adopt

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/trestle-dev/trestle/internal/pulumi/program"
)

func TestReportHasTheWorstFirst(t *testing.T) {
	var got strings.Builder
	writeFindings(&got, []finding{
		{notBrought, "data.shop_me.a", "it is only read"},
		{differsAnew, "shop_cart.a[0]", "size would be 0, not 30"},
		{changesNow, "shop_till.b", "it is tainted"},
		{differsAnew, "shop_cart.a[1]", "size would be 0, not 30"},
		{differsAnew, "shop_cart.c", "size would be 0, not 30"},
	})
	want := gravityTitles[changesNow] + ":\n  shop_till.b: it is tainted\n\n" +
		gravityTitles[differsAnew] + ":\n  shop_cart.a[0, 1], shop_cart.c: size would be 0, not 30\n\n" +
		gravityTitles[notBrought] + ":\n  data.shop_me.a: it is only read\n\n"
	if diff := cmp.Diff(want, got.String()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAdopt7SaysWhatDiffers(t *testing.T) {
	inFile := func(paragraphs ...string) []program.File {
		return []program.File{{Name: "index.ts", Code: strings.Join(paragraphs, "\n\n")}}
	}
	got := differences(
		inFile("import a", "// shop_cart.same\nsize: 1", "// shop_cart.a\n  note: 1,\n  size:   2,", "// shop_cart.old\nx"),
		inFile("import a", "// shop_cart.same\nsize: 1", "// shop_cart.a\n  note: 1,\n  size: 3,", "// shop_cart.new\nx"),
	)
	want := []string{
		"shop_cart.old: only the program has it",
		"shop_cart.new: the program does not have it",
		"shop_cart.a: the program has `size: 2` where this stack needs `size: 3`",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestACommentOnAConfigKeyIsNoTitle(t *testing.T) {
	const config = "config:\n  # Terraform worked this out from var.db.\n  config-a:\n"
	const resources = "\nresources:\n  # module.a[\"b c\"].shop_cart.a\n  a:\n"
	got := differences(
		[]program.File{{Name: "Main.yaml", Code: config + resources}},
		[]program.File{{Name: "Main.yaml", Code: config + "  config-note:\n" + resources + "    note: b\n"}},
	)
	want := []string{
		`module.a["b c"].shop_cart.a: the program has nothing where this stack needs ` + "`note: b`",
		"Main.yaml: the program has nothing where this stack needs `config-note:`",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestSentencesKeepTheirOwnLines(t *testing.T) {
	var got strings.Builder
	writeFindings(&got, findingsIn(needsALook, []string{"one thing", "another thing", "a third: with advice"}))
	if want := ":\n  one thing\n  another thing\n  a third: with advice\n"; !strings.Contains(got.String(), want) {
		t.Errorf("got\n%s", &got)
	}
}
