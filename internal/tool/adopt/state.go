package adopt

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/trestle-dev/trestle/internal/server"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

const (
	stateFormat  = 4
	maxStateSize = 512 << 20
	maxLockSize  = 256 << 10
)

// stateFile is what is used of a Terraform state.
type stateFile struct {
	Version           int
	Lineage           string
	EncryptionVersion string `json:"encryption_version"`
	Outputs           map[string]any
	Resources         []struct {
		Module, Mode, Type, Name, Provider string
		Instances                          []stateInstance
	}
}

type stateInstance struct {
	IndexKey        any `json:"index_key"`
	Status, Deposed string
	Provider        string // where instances differ in it
	SchemaVersion   int64  `json:"schema_version"`
	Attributes      map[string]any
	Private         []byte
	Dependencies    []string
	Identity        any
	IdentityVersion int64 `json:"identity_schema_version"`
	Sensitive       [][]struct {
		Value any // an attribute's name, or an index as {type, value}
	} `json:"sensitive_attributes"`
}

// instance is one object of the state.
type instance struct {
	address   string
	block     string   // the address of its resource block: no keys, as dependencies are written
	words     []string // its modules, name and keys
	provider  providerConfig
	dependsOn []string // blocks
	stored    server.Adoptee
}

// providerConfig names one configuration of a provider. The alias is empty for the default one.
type providerConfig struct{ address, alias string }

func readText(r io.Reader, limit int64) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), limit+1))
	if int64(len(text)) > limit {
		return nil, fmt.Errorf("it is larger than %d KiB", limit>>10)
	}
	return text, err
}

func decodeState(r io.Reader) (*stateFile, error) {
	text, err := readText(r, maxStateSize)
	if err != nil {
		return nil, err
	}
	var file stateFile
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&file)
	line := func(offset int64) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }
	syntax, _ := errors.AsType[*json.SyntaxError](err)
	mistyped, _ := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case errors.Is(err, io.EOF):
		return nil, errors.New("it is empty; if the state is in a backend, pipe in `tofu state pull`")
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errors.New("it is cut short; use a whole copy, such as the .backup beside it")
	case syntax != nil: // Its text would quote the state.
		return nil, fmt.Errorf("line %d is not valid JSON", line(syntax.Offset))
	case file.EncryptionVersion != "":
		return nil, errors.New("it is encrypted; let OpenTofu decrypt it: `tofu state pull | trestle adopt - --yes`")
	case file.Version == 0 || file.Version < stateFormat && file.Lineage == "":
		return nil, errors.New("it is no Terraform or OpenTofu state; `tofu state pull` prints one")
	case file.Version != stateFormat:
		return nil, fmt.Errorf("it has format %d, and only format %d can be adopted; `tofu apply -refresh-only` upgrades an older one", file.Version, stateFormat)
	case mistyped != nil:
		return nil, fmt.Errorf("line %d: %s has the wrong type", line(mistyped.Offset), mistyped.Field)
	case err == nil && len(bytes.TrimSpace(text[decoder.InputOffset():])) > 0:
		return nil, fmt.Errorf("more follows the state's end on line %d", line(decoder.InputOffset()))
	}
	return &file, err
}

var (
	providerPattern = regexp.MustCompile(`^(.*?)\.?provider\["([^"]+)"\](.*)$`)
	keyPattern      = regexp.MustCompile(`\[(\d+|"(\\.|[^"\\])*")\]`)
	modulePattern   = regexp.MustCompile(`(^|\.)module\.`)
	wordPattern     = regexp.MustCompile(`[\pL\pN_]+`)
)

// wordsOf returns the names and keys in part of an address.
func wordsOf(address string) []string {
	return wordPattern.FindAllString(modulePattern.ReplaceAllString(address, "."), -1)
}

// readState returns the objects of a state, and says what else it holds.
func readState(r io.Reader) (instances []*instance, left []string, _ error) {
	file, err := decodeState(r)
	if err != nil {
		return nil, nil, err
	}
	for _, resource := range file.Resources {
		prefix := strings.TrimPrefix(resource.Module+".", ".")
		block := prefix + resource.Type + "." + resource.Name
		switch resource.Mode {
		case "managed":
		case "data", "ephemeral":
			left = append(left, prefix+resource.Mode+"."+block[len(prefix):]+": it is only read; what was stored of it is written out as values")
			continue
		default:
			return nil, nil, fmt.Errorf("%s has the unknown mode %q", block, resource.Mode)
		}
		for _, in := range resource.Instances {
			key := ""
			if in.IndexKey != nil {
				key = fmt.Sprintf("[%#v]", in.IndexKey)
			}
			if number, isCount := in.IndexKey.(json.Number); isCount {
				key = "[" + string(number) + "]"
			}
			address, provider := block+key, providerPattern.FindStringSubmatch(cmp.Or(in.Provider, resource.Provider))
			switch {
			case provider == nil || in.Attributes == nil:
				return nil, nil, fmt.Errorf("%s is damaged, or as Terraform 0.12 or older wrote it; `tofu apply -refresh-only` upgrades it", address)
			case in.Deposed != "":
				left = append(left, address+": an old object that still waits to be deleted (deposed "+in.Deposed+"); `tofu apply` deletes it")
			case strings.HasPrefix(provider[2], "terraform.io/builtin/"):
				left = append(left, address+": built into Terraform, so no provider serves it")
			default:
				instances = append(instances, &instance{
					address: address, block: keyPattern.ReplaceAllString(block, ""), dependsOn: in.Dependencies,
					words:    wordsOf(prefix + resource.Name + " " + fmt.Sprint(cmp.Or(in.IndexKey, ""))),
					provider: providerConfig{provider[2], strings.Join(wordsOf(provider[1]+provider[3]), "-")},
					stored: server.Adoptee{Sensitive: in.sensitivePaths(), Stored: lifecycle.Stored{
						Version: in.SchemaVersion, State: in.Attributes, Private: in.Private, Type: resource.Type,
						Identity: in.Identity, IdentityVersion: in.IdentityVersion, Tainted: in.Status == "tainted",
					}},
				})
			}
		}
	}
	if len(file.Outputs) > 0 {
		left = append(left, fmt.Sprintf("the root module's outputs (%d): the state does not say where they come from", len(file.Outputs)))
	}
	return instances, left, nil
}

func (in stateInstance) sensitivePaths() (paths []tf.Path) {
	for _, steps := range in.Sensitive {
		var path tf.Path
		for _, step := range steps {
			if name, isName := step.Value.(string); isName {
				path = append(path, name)
			} else if key, isKey := tf.Get(step.Value, "value").(string); isKey {
				path = append(path, key)
			} else if index, isIndex := tf.Get(step.Value, "value").(json.Number); isIndex {
				i, _ := index.Int64()
				path = append(path, int(i))
			} else {
				break // An element of a set, which is secret as a whole.
			}
		}
		if len(path) > 0 {
			paths = append(paths, path)
		}
	}
	return paths
}

// locked is a provider's entry in a lock file.
type locked struct {
	Address string   `hcl:",label"`
	Version string   `hcl:"version"`
	Hashes  []string `hcl:"hashes,optional"`
	Rest    hcl.Body `hcl:",remain"`
}

func readLock(r io.Reader, name string) (map[string]locked, error) {
	text, err := readText(r, maxLockSize)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	var lock struct {
		Providers []locked `hcl:"provider,block"`
	}
	file, diags := hclsyntax.ParseConfig(text, name, hcl.InitialPos)
	if !diags.HasErrors() {
		diags = gohcl.DecodeBody(file.Body, nil, &lock)
	}
	if diags.HasErrors() {
		return nil, diags
	}
	byAddress := map[string]locked{}
	for _, provider := range lock.Providers {
		byAddress[provider.Address] = provider
	}
	return byAddress, nil
}
