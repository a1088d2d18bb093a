//go:build live

package manual

import (
	"fmt"
	"slices"

	"github.com/trestle-dev/trestle/test/stack"
)

// sdks gives, by the name under which the examples import an SDK, the arguments with which `trestle sdk` makes it.
type sdks map[string]string

// typeCheck takes all the page's TypeScript blocks, and compiles them against generated SDKs. Each block is a file of
// its own, so two may declare the same name. The compiler is slow to start, which is why one call covers the page.
func (r *reader) typeCheck(packages sdks) {
	r.t.Helper()
	imports := "import * as pulumi from '@pulumi/pulumi';\n"
	for name, source := range packages {
		r.sh(fmt.Sprintf("trestle sdk %s --language nodejs --out typescript/%s", source, name))
		imports += fmt.Sprintf("import * as %s from './%s/nodejs';\n", name, name)
	}

	isTypeScript := func(b block) bool { return b.language == "typescript" }
	if !slices.ContainsFunc(r.unread, isTypeScript) {
		r.t.Fatal("no TypeScript block is left to check")
	}
	for i, b := range r.unread {
		if isTypeScript(b) {
			r.Write(fmt.Sprintf("typescript/block%d.ts", i), imports+b.text)
		}
	}
	r.unread = slices.DeleteFunc(r.unread, isTypeScript)

	r.link(stack.Tool(r.t, "node/node_modules"), "typescript/node_modules")
	r.sh(`cd typescript
		node node_modules/typescript/bin/tsc --noEmit --strict --skipLibCheck \
			--target es2022 --module commonjs --types node block*.ts`)
}
