package sim

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/trestle-dev/trestle/test/script"
)

// Invariant 6: no secret is in the clear in the checkpoint, a saved plan, the output, the logs or the temp folder.
const secretLeaked Kind = "6: a secret is in the clear"

// plantedSecret is a token that programs always make secret, and that the provider repeats.
type plantedSecret struct {
	text string
	// signs are the parts of the text that no quoting or escaping changes.
	signs []string
	// echo is how the provider repeats the text in an output.
	echo func(text string) string
}

// plantedSecrets are by the name that a history gives as a resource's token.
var plantedSecrets = map[string]plantedSecret{
	"lines": {
		text:  "-----BEGIN KEY-----\nMIIEvQIBADANBgkqhkiG9w0B\nAASCBKcwggSjAgEAAoIBAQC7\n-----END KEY-----\n",
		signs: []string{"MIIEvQIBADANBgkqhkiG9w0B", "AASCBKcwggSjAgEAAoIBAQC7"},
		echo:  func(text string) string { return strings.ReplaceAll(text, "\n", "\n  ") },
	},
	"newline": {text: "ends-in-newline-7\n", signs: []string{"ends-in-newline-7"}, echo: strings.TrimSpace},
	"quotes":  {text: `"quoted_8" <it's> \`, signs: []string{"quoted_8"}, echo: url.QueryEscape},
	"accents": {text: "crème_brûlée_accented9", signs: []string{"_accented9"}, echo: asBasicAuth},
	"short":   {text: "k7_~", signs: []string{"k7_~"}, echo: asJSON},
}

var plantedNames = []string{"lines", "newline", "quotes", "accents", "short"}

func asBasicAuth(text string) string {
	return base64.StdEncoding.EncodeToString([]byte("user:" + text))
}

func asJSON(text string) string {
	encoded, _ := json.Marshal(values{"token": text})
	return string(encoded)
}

// tokenText returns the text of the resource's token.
func (r Resource) tokenText() string {
	if planted, isPlanted := plantedSecrets[r.Token]; isPlanted {
		return planted.text
	}
	return r.Token
}

func (r Resource) hasSecretToken() bool { return r.SecretToken || r.tokenText() != r.Token }

// repeatSecrets makes the provider careless: it repeats a planted token in
// the output echo, and quotes that token and the write-only password in a warning.
func repeatSecrets(call script.Call, reply *script.Reply) {
	if password := text(call.Config, "password"); password != "" {
		reply.Warning = fmt.Sprintf("%q is weak. ", password)
	}
	if reply.State == nil {
		return
	}
	reply.State["echo"] = ""
	for _, planted := range plantedSecrets {
		if reply.State["token"] == planted.text {
			reply.State["echo"] = planted.echo(planted.text)
			reply.Warning += fmt.Sprintf("%q is old: %s", planted.text, strings.TrimSpace(planted.text))
		}
	}
}

func (r *round) checkSecrecy() (violations []Violation) {
	places := map[string]string{
		"the checkpoint":  string(r.stack.Checkpoint),
		"the output":      r.update.printed(),
		"the temp folder": filesIn(os.TempDir()),
	}
	if r.preview != nil {
		places["the saved plan"] = string(r.preview.Plan)
		places["the preview's output"] = r.preview.printed()
	}
	signs := []string{"password-"}
	for _, planted := range plantedSecrets {
		signs = append(signs, planted.signs...)
		signs = append(signs, planted.echo(planted.text))
	}
	for place, content := range places {
		for _, sign := range signs {
			if strings.Contains(content, sign) {
				detail := fmt.Sprintf("%q in %s", sign, place)
				violations = append(violations, Violation{Kind: secretLeaked, Detail: detail, sign: sign})
			}
		}
	}
	return violations
}

// printed returns the run's messages, its error and the plugins' logs.
func (o outcome) printed() string { return fmt.Sprintln(o.Diagnostics, o.Err, o.Stderr) }

// filesIn returns the contents of all files under a folder, but for those that other histories remove meanwhile.
func filesIn(dir string) string {
	var all strings.Builder
	_ = filepath.WalkDir(dir, func(path string, file fs.DirEntry, err error) error {
		if err == nil && file.Type().IsRegular() {
			content, _ := os.ReadFile(path)
			all.Write(content)
		}
		return nil
	})
	return all.String()
}
