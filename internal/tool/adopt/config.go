package adopt

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/secrets/passphrase"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/config"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	"github.com/pulumi/pulumi/sdk/v3/go/common/workspace"

	"github.com/trestle-dev/trestle/internal/pulumi/cli"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// setting is a value that the adoption puts into the stack's config.
type setting struct {
	key        string // in full, such as aws:region
	text       string // what a program reads
	secret     bool
	structured bool // The text is the JSON of a list or a map, which the stack's file shows as YAML.
}

// setConfig has the adoption set a key of the stack's config, unless the stack has that key already.
// The key is the project's own, such as instanceType, or a provider's, such as aws:region. A string is stored as it is,
// and any other value as JSON. The whole is secret if any part of it is a [prop.Secret].
//
// From then on a.project.config has the key, as if the stack had it.
func (a *Adoption) setConfig(key string, value any) {
	key = a.project.fullKey(key)
	if _, isSet := a.project.config[key]; isSet {
		return
	}
	s := setting{key: key, secret: prop.HasSecret(value)}
	switch plain := prop.Plain(value).(type) {
	case string:
		s.text = plain
	default:
		text, _ := json.Marshal(plain) // Pulumi's plain values always encode.
		s.text = string(text)
		s.structured = isStructured(plain)
	}
	a.settings = append(a.settings, s)
	a.project.config[key] = configValue{Value: s.text, Secret: s.secret}
}

// isStructured reports whether a value is a list or a map that a stack's file can hold as YAML.
// Pulumi would read a null there as "", and a map with the key "secure" as a secret.
func isStructured(plain any) bool {
	for node := range prop.Nodes(plain) {
		if node == nil || prop.Get(node, "secure") != nil {
			return false
		}
	}
	_, isList := plain.([]any)
	_, isMap := plain.(prop.Map)
	return isList || isMap
}

// storeConfig sets the stack's config.
func (a *Adoption) storeConfig(ctx context.Context, j *journal) error {
	if len(a.settings) == 0 {
		return nil
	}
	a.progress("Setting %s", count(len(a.settings), "config key"))
	file, err := a.project.loadStackFile()
	if err != nil {
		return err
	}
	if file.EncryptionSalt != "" && slices.Contains([]string{"", "default", passphrase.Type}, file.SecretsProvider) {
		err = a.setInFile(ctx, file)
	} else {
		err = a.setWithCLI(ctx)
	}
	if err != nil {
		return err
	}

	digests, err := a.project.configDigests()
	if err != nil {
		return err
	}
	for _, s := range a.settings {
		j.last().Config[s.key] = digests[s.key]
	}
	return j.save()
}

// setInFile sets all keys at once. The CLI takes several secrets only in its arguments, which other users can see.
func (a *Adoption) setInFile(ctx context.Context, file *workspace.ProjectStack) error {
	// This does not prompt: had the environment no passphrase, the export of the stack would have failed.
	manager, err := passphrase.NewPromptingPassphraseSecretsManager(
		&workspace.ProjectStack{EncryptionSalt: file.EncryptionSalt}, false)
	if err != nil {
		return err
	}
	for _, s := range a.settings {
		key, err := config.ParseKey(s.key)
		if err != nil {
			return err
		}
		switch {
		case s.secret:
			ciphertext, err := manager.Encrypter().EncryptValue(ctx, s.text)
			if err != nil {
				return err
			}
			file.Config[key] = config.NewSecureValue(ciphertext)
		case s.structured:
			file.Config[key] = config.NewObjectValue(s.text)
		default:
			file.Config[key] = config.NewValue(s.text)
		}
	}
	return file.Save(a.project.stackFile())
}

// setWithCLI is for a stack whose key is in a service, which only the CLI can reach. It starts once for each secret.
func (a *Adoption) setWithCLI(ctx context.Context) error {
	p := a.project
	plain := prop.Map{}
	for _, s := range a.settings {
		if !s.secret {
			entry := prop.Map{"value": s.text}
			if s.structured {
				entry["objectValue"] = json.RawMessage(s.text)
			}
			plain[s.key] = entry
			continue
		}
		args := []string{"config", "set", "--secret", "--raw", s.key, "--stack", p.fullStack}
		if _, err := cli.Run(ctx, p.dir, []byte(s.text), args...); err != nil {
			return err
		}
	}
	if len(plain) == 0 {
		return nil
	}
	text, err := json.Marshal(plain)
	if err != nil {
		return err
	}
	_, err = cli.Run(ctx, p.dir, nil, "config", "set-all", "--json", string(text), "--stack", p.fullStack)
	return err
}

func (p *project) stackFile() string {
	return workspace.ProjectStackPath(p.file, p.Project, tokens.QName(p.stack))
}

func (p *project) loadStackFile() (*workspace.ProjectStack, error) {
	return workspace.LoadProjectStack(nil, p.Project, p.stackFile())
}

// configDigests returns a digest of each value in the stack's file. That of a secret is of its ciphertext.
func (p *project) configDigests() (map[string]string, error) {
	file, err := p.loadStackFile()
	if err != nil {
		return nil, err
	}
	digests := map[string]string{}
	for key, value := range file.Config {
		text, err := json.Marshal(value)
		if err != nil {
			return nil, err
		}
		digests[key.String()] = digest(text)
	}
	return digests, nil
}

// fullKey puts the project's name before a config key that has no namespace.
func (p *project) fullKey(key string) string {
	if strings.Contains(key, ":") {
		return key
	}
	return string(p.Name) + ":" + key
}
