package adopt

import (
	"testing"

	"github.com/trestle-dev/trestle/internal/bridge"
	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

func TestNameOf(t *testing.T) {
	for want, object := range map[string]bridge.Object{
		"web-1":            {ID: "i-1", Outputs: prop.Map{"name": "other", "tags": prop.Map{"Name": "web 1"}}},
		"aws-lambda-web":   {ID: "g", Outputs: prop.Map{"name": "/aws/lambda/web"}},
		"k-7":              {ID: "k-7", Outputs: prop.Map{"name": prop.MakeSecret("hidden")}},
		"k-8":              {ID: "k-8", Outputs: prop.Map{"tags": prop.MakeSecret(prop.Map{"Name": "hidden"})}},
		"1-12-key-a-b-end": {ID: "arn:aws:kms:eu-west-1:12:key/a/b/end"},
		"imported":         {ID: convert.MissingID},
	} {
		if got := nameOf(object); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestNamesType(t *testing.T) {
	for _, c := range []struct {
		attribute, resourceType string
		want                    bool
	}{
		{"role", "aws_iam_role", true},
		{"roles", "aws_iam_role", true},
		{"function_name", "aws_lambda_function", true},
		{"function_name", "aws_iam_role", false},
		{"name", "aws_iam_role", false},
	} {
		if got := namesType(c.attribute, c.resourceType); got != c.want {
			t.Errorf("%s and %s: got %v", c.attribute, c.resourceType, got)
		}
	}
}

func TestIsSameObject(t *testing.T) {
	object := func(id, region, result string) *resource {
		r := &resource{instance: &instance{}}
		r.Object = bridge.Object{ID: id, Outputs: prop.Map{"result": result}}
		if region != "" {
			r.stored.Identity = tf.JSONObject{"region": region}
		}
		return r
	}
	for name, c := range map[string]struct {
		a, b *resource
		want bool
	}{
		"changed since":             {object("logs", "eu", "a"), object("logs", "eu", "b"), true},
		"stored without identity":   {object("logs", "eu", "a"), object("logs", "", "a"), true},
		"in another region":         {object("logs", "eu", "a"), object("logs", "us", "a"), false},
		"two with an id of no use":  {object("none", "", "a"), object("none", "", "b"), false},
		"twice with such an id too": {object("none", "", "a"), object("none", "", "a"), true},
	} {
		if got := c.a.isSameObject(c.b); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
