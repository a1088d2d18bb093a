//go:build live

package live

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	regaddr "github.com/opentofu/registry-address/v2"

	"github.com/trestle-dev/trestle/test/stack"
)

// TestExistingAWS brings in what is there already, and uses the newer parts of the protocol.
// The tests share one moto, and each keeps to regions of its own.
func TestExistingAWS(t *testing.T) {
	t.Parallel()
	moto := stack.StartMoto(t)
	for name, test := range map[string]func(*testing.T, stack.Moto){
		"import":   testAWSImport,
		"content":  testImportOfS3Content,
		"settings": testImportOfAWSSettings,
		"protocol": testAWSProtocol,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, moto)
		})
	}
}

// motoEnv sends every service to moto, for OpenTofu and Pulumi alike.
func motoEnv(moto stack.Moto) []string {
	return []string{"AWS_ENDPOINT_URL=" + moto.URL, "AWS_S3_USE_PATH_STYLE=true"}
}

func useMoto(s *stack.Stack, moto stack.Moto) {
	for _, variable := range motoEnv(moto) {
		key, value, _ := strings.Cut(variable, "=")
		s.Setenv(key, value)
	}
}

// motoStack returns a stack whose AWS package has these members.
func motoStack(t *testing.T, moto stack.Moto, region string, members ...string) *stack.Stack {
	t.Helper()
	s := stack.New(t, stack.Trestle)
	useMoto(s, moto)
	moto.Configure(s, region)
	s.Add(stack.Provider(t, "aws"), "--include", strings.Join(members, ","))
	return s
}

// mirrorIn puts the real providers where OpenTofu and Trestle find them unasked, under the default registry's name.
func mirrorIn(t *testing.T, home string) {
	t.Helper()
	for _, name := range []string{"aws", "random", "tls"} {
		platform := filepath.Dir(stack.Provider(t, name))
		release := filepath.Join(home, ".terraform.d", "plugins", regaddr.DefaultProviderRegistryHost.String(), "hashicorp", name, filepath.Base(filepath.Dir(platform)))
		noError(t, os.MkdirAll(release, 0o700))
		noError(t, os.Symlink(platform, filepath.Join(release, filepath.Base(platform))))
	}
}

// infrastructure is a configuration that OpenTofu has applied.
type infrastructure struct {
	t   *testing.T
	dir string
	env []string
}

// applied has OpenTofu apply a folder of testdata.
func applied(t *testing.T, folder string, env ...string) infrastructure {
	t.Helper()
	in := initialized(t, folder, env...)
	in.tofu("apply", "-auto-approve", "-parallelism=50")
	return in
}

// initialized copies a folder of testdata, and has OpenTofu install its providers and modules.
func initialized(t *testing.T, folder string, env ...string) infrastructure {
	t.Helper()
	in := infrastructure{t: t, dir: t.TempDir()}
	in.env = append(stack.OfflineEnv(in.dir), env...)
	mirrorIn(t, in.dir)
	noError(t, os.CopyFS(in.dir, os.DirFS(filepath.Join("testdata", folder))))
	in.tofu("init")
	return in
}

func (in infrastructure) tofu(args ...string) {
	in.t.Helper()
	cmd := exec.Command(stack.Tool(in.t, "env/bin/tofu"), slices.Insert(args, 1, "-no-color")...)
	cmd.Dir, cmd.Env = in.dir, in.env
	if output, err := cmd.CombinedOutput(); err != nil {
		in.t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
}

func (in infrastructure) stateFile() string { return filepath.Join(in.dir, "terraform.tfstate") }

func (in infrastructure) stateText() string {
	in.t.Helper()
	text, err := os.ReadFile(in.stateFile())
	noError(in.t, err)
	return string(text)
}

// attributes returns those of the first instance of each type.
func (in infrastructure) attributes() map[string]stack.Values {
	in.t.Helper()
	var state struct {
		Resources []struct {
			Type      string
			Instances []struct{ Attributes stack.Values }
		}
	}
	noError(in.t, json.Unmarshal([]byte(in.stateText()), &state))
	byType := map[string]stack.Values{}
	for _, resource := range state.Resources {
		byType[resource.Type] = resource.Instances[0].Attributes
	}
	return byType
}

// awsToken turns aws_iam_role into aws:index/iamRole:IamRole.
func awsToken(tfName string) string {
	var name string
	for word := range strings.SplitSeq(strings.TrimPrefix(tfName, "aws_"), "_") {
		name += strings.ToUpper(word[:1]) + word[1:]
	}
	return "aws:index/" + strings.ToLower(name[:1]) + name[1:] + ":" + name
}

// testAWSImport looks at the very inputs of a few imported objects. TestEstate imports many more types.
func testAWSImport(t *testing.T, moto stack.Moto) {
	made := applied(t, "import", motoEnv(moto)...).attributes()
	t.Run("trestle import", func(t *testing.T) {
		t.Parallel()
		testImportCommand(t, moto, made)
	})
	t.Run("beside the plugin", func(t *testing.T) {
		t.Parallel()
		testImportBesideThePlugin(t, moto, made["aws_s3_bucket"]["id"].(string))
	})
	ids := map[string]string{ // The others go by their id attribute.
		"aws_route": made["aws_route"]["route_table_id"].(string) + "_0.0.0.0/0",
	}
	types := slices.Sorted(maps.Keys(made))
	var imports []stack.Import
	for _, name := range types {
		imports = append(imports, stack.Import{Type: awsToken(name), Name: name, ID: cmp.Or(ids[name], made[name]["id"].(string))})
	}
	s := motoStack(t, moto, "eu-west-1", types...)
	program := s.Import(imports...)
	s.Program(program + "  got: {type: 'aws:SecretsmanagerSecret', get: {id: '" + made["aws_secretsmanager_secret"]["id"].(string) + "'}}\n")

	preview := s.Preview().Want(stack.Changes{"got": "read"})
	wantNoText(t, "the preview's messages", preview.Messages(), "warning")

	state := s.State()
	for name, want := range map[string]stack.Values{
		"aws_iam_user":             {"name": "imported"},
		"aws_s3_bucket":            {"bucket": "imported"},
		"aws_cloudwatch_log_group": {"name": "imported", "retentionInDays": 7.0},
		"aws_subnet":               {"vpcId": made["aws_vpc"]["id"], "cidrBlock": "10.1.1.0/24", "availabilityZone": made["aws_subnet"]["availability_zone"]},
		"aws_vpc_security_group_ingress_rule": {
			"securityGroupId": made["aws_security_group"]["id"], "ipProtocol": "tcp", "fromPort": 0.0, "toPort": 22.0, "cidrIpv4": "10.1.7.0/24",
		},
	} {
		inputs := state.Named(name).Inputs
		delete(inputs, "__defaults")
		wantEqual(t, "the inputs of "+name, inputs, want)
	}
	instance := state.Named("aws_instance").Inputs
	wantEqual(t, "the instance's subnet, and what the server assigned to it",
		[]any{instance["subnetId"], instance["privateIp"], instance["region"]}, []any{made["aws_subnet"]["id"], nil, nil})
	wantNoText(t, "the checkpoint", s.Checkpoint(), "planted-secret")
}
