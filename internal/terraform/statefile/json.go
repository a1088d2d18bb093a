package statefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/trestle-dev/trestle/internal/disk"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

const (
	stateFormat  = 4
	maxStateSize = 512 << 20
)

// stateJSON is the part of a state file that Trestle reads.
type stateJSON struct {
	Version           int
	Lineage           string
	EncryptionVersion string `json:"encryption_version"`
	Outputs           map[string]Output
	Resources         []resourceJSON
}

type resourceJSON struct {
	Module, Mode, Type, Name, Provider string
	Instances                          []instanceJSON
}

type instanceJSON struct {
	IndexKey        any `json:"index_key"`
	Status, Deposed string
	Provider        string // set only if the block's instances have different providers
	SchemaVersion   int64  `json:"schema_version"`
	Attributes      tf.JSONObject
	Private         []byte
	Dependencies    []string
	Identity        tf.JSON
	IdentityVersion int64        `json:"identity_schema_version"`
	Sensitive       [][]stepJSON `json:"sensitive_attributes"`

	CreateBeforeDestroy bool `json:"create_before_destroy"`
	SkipDestroy         bool `json:"skip_destroy"`
}

// stepJSON is a step of a path. Its value is an attribute's name, or an index such as {"type": "number", "value": 1}.
type stepJSON struct{ Value tf.JSON }

func decode(r io.Reader) (*stateJSON, error) {
	text, err := disk.DecodeText("the state", r, maxStateSize)
	if err != nil {
		return nil, err
	}
	var file stateJSON
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&file)

	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok { // Its own message would quote the state.
		return nil, fmt.Errorf("line %d is not valid JSON", disk.LineAt(text, syntax.Offset))
	}
	if errors.Is(err, io.EOF) {
		return nil, errors.New("it is empty; if the state is in a backend, pipe in `tofu state pull`")
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, errors.New("it is cut short; use a whole copy, such as the .backup beside it")
	}
	// A file of another format has values of other types too, and the format is the more useful thing to report.
	if err := file.checkFormat(); err != nil {
		return nil, err
	}
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, fmt.Errorf("line %d: %s has the wrong type", disk.LineAt(text, mistyped.Offset), mistyped.Field)
	}
	if err != nil {
		return nil, err
	}
	if end := decoder.InputOffset(); len(bytes.TrimSpace(text[end:])) > 0 {
		return nil, fmt.Errorf("more follows the state's end on line %d", disk.LineAt(text, end))
	}
	return &file, nil
}

func (file *stateJSON) checkFormat() error {
	switch {
	case file.EncryptionVersion != "":
		return errors.New("it is encrypted; let OpenTofu decrypt it: `tofu state pull | trestle adopt - --yes`")
	case file.Version == 0, file.Version < stateFormat && file.Lineage == "": // Many other files have a "version".
		return errors.New("it is no Terraform or OpenTofu state; `tofu state pull` prints one")
	case file.Version != stateFormat:
		return fmt.Errorf("it has format %d, and only format %d can be adopted; "+
			"`tofu apply -refresh-only` upgrades an older one", file.Version, stateFormat)
	}
	return nil
}
