//go:build live

package manual

import (
	"os/exec"

	"github.com/trestle-dev/trestle/test/stack"
)

// followAWS has no official plugin to start from or to go back to, so Trestle's own stands in for it.
func followAWS(r *reader) {
	plugin := stack.Binary(r.t, "pulumi-resource-aws")
	noError(r.t, exec.Command("cp", plugin, r.bin).Run())
	r.Install("aws", "7.31.0", plugin)
	r.moto.Configure(r.Stack, "ap-south-1")
	r.Program(`resources: {logs: {type: "aws:cloudwatch:LogGroup", options: {version: 7.31.0}}}`)
	r.Up().Want(stack.Changes{"logs": "create"})

	r.run("--replace aws", "now serves aws 7.31.0")
	r.Program(`resources: {logs: {type: "aws:cloudwatch:LogGroup"}}`)
	r.sh("trestle doctor", "Plugin aws") // The program pins no version now.
	r.Program(`resources: {logs: {type: "aws:cloudwatch:LogGroup", options: {version: 7.31.0}}}`)
	back := r.filled(r.block("--undo aws"), "pulumi refresh", "pulumi refresh --yes") // It asks only on a terminal.
	r.sh(back, "no longer serves aws 7.31.0")
}
