package secrets

import (
	"testing"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

type obj = prop.Map

func TestWhatCountsAsACopy(t *testing.T) {
	t.Parallel()
	for name, row := range map[string]struct {
		inputs, config, outputs obj
		want                    bool
	}{
		"inside a text":       {obj{"a": secret("crimson")}, nil, obj{"arn": "arn:crimson"}, true},
		"short, inside":       {obj{"a": secret("x1y2")}, nil, obj{"arn": "arn:x1y2"}, false},
		"short, whole":        {obj{"a": secret("x1y2")}, nil, obj{"b": "x1y2"}, true},
		"number to number":    {obj{"a": secret(4821.0)}, nil, obj{"b": 4821.0}, true},
		"a small number":      {obj{"a": secret(3.0)}, nil, obj{"b": 3.0}, false},
		"key and value":       {obj{"tags": obj{"k": secret("x")}}, nil, obj{"all": obj{"k": "x"}}, true},
		"under another key":   {obj{"tags": obj{"k": secret("x")}}, nil, obj{"all": obj{"j": "x"}}, false},
		"as a key":            {obj{"a": secret("hunter2")}, nil, obj{"m": obj{"hunter2": true}}, true},
		"a secret key":        {obj{"a": secret(obj{"hunter2": true})}, nil, obj{"b": "hunter2"}, true},
		"in lower case":       {obj{"a": secret("Hunter2")}, nil, obj{"b": "hunter2.test"}, true},
		"one line":            {obj{"a": secret(key)}, nil, obj{"b": "AASCBKcwggSjAgEAAoIBAQC7VJTU"}, true},
		"a common line":       {obj{"a": secret(key)}, nil, obj{"b": "-----BEGIN KEY-----\nother"}, false},
		"YAML as JSON":        {obj{"a": secret("db:\n  pin: 42")}, nil, obj{"b": `{"db":{"pin":42}}`}, true},
		"a document's word":   {obj{"a": secret("image: nginx-web")}, nil, obj{"b": "nginx-web"}, false},
		"a document's token":  {obj{"a": secret("pass: hunter2")}, nil, obj{"b": "pass=hunter2"}, true},
		"public in an input":  {obj{"a": secret("crimson"), "b": "a-crimson"}, nil, obj{"c": "x/crimson"}, false},
		"public in config":    {obj{"a": secret("crimson")}, obj{"project": "crimson"}, obj{"c": "x/crimson"}, false},
		"config's secret":     {nil, obj{"token": secret("hunter2")}, obj{"url": "?t=hunter2"}, true},
		"config's word":       {nil, obj{"password": secret("postgres")}, obj{"owner": "postgres"}, false},
		"config's word, key":  {nil, obj{"password": secret("postgres")}, obj{"password": "postgres"}, true},
		"config's, but given": {obj{"a": "hunter2"}, obj{"token": secret("hunter2")}, obj{"a": "hunter2"}, false},
	} {
		config, leaves := NewConfig(nil, row.config), leavesOf(nil, row.inputs)
		copies := inputTraces(leaves, nil).except(publicEntries(leaves), config.public).markCopies(row.outputs)
		if config.HasSecret() {
			copies = Mark(nil, row.outputs, config, row.inputs)
		}
		if got := prop.HasSecret(copies); got != row.want {
			t.Errorf("%s: got %v", name, copies)
		}
	}
}

func TestIDHolds(t *testing.T) {
	t.Parallel()
	for name, row := range map[string]struct {
		id     string
		inputs obj
		want   bool
	}{
		"a name":             {"users/crimson", obj{"a": secret("crimson")}, true},
		"in base64":          {"aHVudGVyMg", obj{"a": secret("hunter2")}, true},
		"short and whole":    {"12", obj{"a": secret("12")}, true},
		"short and a part":   {"users/12", obj{"a": secret("12")}, false},
		"shown in the clear": {"users/crimson", obj{"a": secret("crimson"), "b": "crimson"}, false},
		"an element":         {"europe-west1/k1", obj{"env": secret(obj{"REGION": "europe-west1"})}, false},
		"a document's value": {"db-1234", obj{"a": secret(`{"host": "db-1234"}`)}, false},
		"no id":              {"", obj{"a": secret("")}, false},
	} {
		if got := IDHolds(row.id, nil, row.inputs, nil, row.inputs); got != row.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
