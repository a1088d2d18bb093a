package convert

import (
	"encoding/json"
	"errors"
	"regexp"
	"strconv"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// The output __meta holds the schema version and the private state, in one of the incumbent's two forms:
//
//   - {"schema_version": "1", "private_state": BASE64}
//   - for SDKv2, whose private state is a JSON object, that object with "schema_version" added
const (
	metaKey     = "__meta"
	metaVersion = "schema_version"
	metaPrivate = "private_state"
)

// encodeMeta returns the output __meta, or nil if there is nothing to store.
func encodeMeta(version int64, private []byte, sdkv2 bool) any {
	meta := tf.JSONObject{}
	tree, _ := tf.ParseJSON(private)
	if own, isObject := tree.(tf.JSONObject); sdkv2 && isObject && own[metaPrivate] == nil {
		meta = own
	} else if !sdkv2 && len(private) > 0 {
		meta[metaPrivate] = private
	}
	if version != 0 || sdkv2 {
		meta[metaVersion] = strconv.FormatInt(version, 10)
	}
	if len(meta) == 0 {
		return nil
	}
	text, _ := json.Marshal(meta)
	if len(private) > 0 && !sdkBoilerplate.Match(private) {
		return prop.Secret{Value: string(text)}
	}
	return string(text)
}

// sdkBoilerplate matches the private state that SDKv2 writes for every resource: its timeouts and its schema version.
// That holds no secret, and would take twice the room if it were encrypted.
var sdkBoilerplate = regexp.MustCompile(`^(null|\{` +
	`("e2bfb730-ecaa-11e6-8f88-34363bc7c4c0":\{("[a-z]+":\d+,?)*\},?)?` +
	`("schema_version":"\d+")?\})$`)

var errDamagedMeta = errors.New("the output " + metaKey + " is damaged: restore it from an earlier export of the stack")

// decodeMeta decodes the output __meta. The version is -1 if the output names none.
func decodeMeta(output any, sdkv2 bool) (version int64, private []byte, err error) {
	if prop.IsZero(output) {
		return -1, nil, nil
	}
	text := []byte(prop.As[string](output))
	var meta map[string]json.RawMessage
	if json.Unmarshal(text, &meta) != nil {
		return 0, nil, errDamagedMeta
	}
	version = -1
	if encoded, ok := meta[metaVersion]; ok {
		var n json.Number
		_ = json.Unmarshal(encoded, &n)
		version, err = n.Int64()
		if err != nil || version < 0 {
			return 0, nil, errDamagedMeta
		}
		delete(meta, metaVersion)
	}
	switch wrapped, ok := meta[metaPrivate]; {
	case ok:
		if json.Unmarshal(wrapped, &private) != nil {
			return 0, nil, errDamagedMeta
		}
		return max(version, 0), private, nil
	case sdkv2 || len(meta) > 0:
		return version, text, nil
	}
	return version, nil, nil
}
