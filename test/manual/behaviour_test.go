//go:build live

package manual

import (
	"strings"

	"github.com/trestle-dev/trestle/test/stack"
)

func followBehaviour(r *reader) {
	r.sh("pulumi package add trestle hashicorp/local")
	program := r.block("type: local:File")
	r.Program(program)
	r.Up().Want(stack.Changes{"motd": "create"})
	r.run("--replace", "applied again")
	r.wantText(r.Read("motd.txt"), "Hello")

	edited := r.filled(program, "Hello", "Goodbye")
	r.Program(edited)
	r.wantText(r.Preview().Messages(), strings.TrimSpace(r.block("the old object is deleted")))
	r.Program(edited + r.block("options: {deleteBeforeReplace"))
	r.Up().Want(stack.Changes{"motd": "replace"})
	r.wantText(r.Read("motd.txt"), "Goodbye")

	r.typeCheck(sdks{"local": "hashicorp/local"})
}
