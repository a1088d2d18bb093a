//go:build live

package manual

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/trestle-dev/trestle/internal/source"
	"github.com/trestle-dev/trestle/test/registry"
	"github.com/trestle-dev/trestle/test/stack"
)

const petProgram = `resources: {pet: {type: "random:Pet"}}`

func followREADME(r *reader) {
	noError(r.t, os.RemoveAll(filepath.Join(r.Home, "plugins")))
	r.Setenv("PULUMI_DISABLE_REGISTRY_RESOLVE", "false") // As users have it. An installed plugin is not looked up.
	r.link(r.bin, "bin")
	r.run("pulumi package add")
	r.Program(petProgram)
	r.Up().Want(stack.Changes{"pet": "create"})
}

func followInstalling(r *reader) {
	mirror := registry.New(r.t)
	mirror.Publish("acme/shop", "2.1.0", registry.Platform, registry.ZipFile(r.t, r.shop))
	mirror.Publish("hashicorp/random", "3.9.0", registry.Platform, registry.ZipFile(r.t, stack.Provider(r.t, "random")))
	r.Setenv("SSL_CERT_FILE", mirror.CertFile)
	r.Setenv("TRESTLE_CACHE_DIR", r.t.TempDir())
	r.Setenv("TF_CLI_CONFIG_FILE", filepath.Join(r.Dir, "tofurc"))
	r.Write("tofurc", fmt.Sprintf("provider_installation {\n  network_mirror { url = %q }\n}\n", mirror.MirrorURL))

	r.Use(stack.Incumbent)
	r.Add(stack.Provider(r.t, "time"))
	r.run("trestle install", "now serves trestle", "now serves terraform-provider", "no longer serves terraform-provider", "not Trestle")

	r.link(r.shop, "bin/terraform-provider-shop_v2.1.0")
	r.run("pulumi package add", "Added package random", "Added package shop")
	r.run("trestle cache", "hashicorp/random", "registry.example.com/acme/shop")

	r.Write("tofurc", r.filled(r.block("provider_installation"), "/opt/providers", r.Dir))
	r.sh("trestle doctor", "filesystem_mirror "+r.Dir+" +registry.example.com/*/*", "network_mirror https://mirror.example.com/providers/")
}

func followFeatures(r *reader) {
	r.moto.Configure(r.Stack, "us-east-2")
	r.sh(`pulumi package add trestle hashicorp/aws -- --include aws_ssm_parameter
		for name in local random time; do pulumi package add trestle hashicorp/$name; done`)
	r.Program(r.block("valueWo") + r.block("rfc3339Parse"))
	r.Up().Want(stack.Changes{"token": "create"})
	r.wantText(fmt.Sprint(r.Outputs()["weekday"]), "Thursday")

	r.sh("ln -s $(type -P true) migrate")
	r.Program(r.block("CommandAction") + `  database: {type: "random:Pet"}`)
	r.Preview().Want(stack.Changes{"token": "delete", "database": "create", "migrate": "create"})

	r.typeCheck(sdks{
		"aws": "hashicorp/aws --include aws_ssm_parameter", "shop": "acme/shop",
		"local": "hashicorp/local", "random": "hashicorp/random", "time": "hashicorp/time",
	})
}

func followImporting(r *reader) {
	r.moto.Configure(r.Stack, "eu-west-1")
	r.sh("pulumi package add trestle hashicorp/aws -- --include aws_iam_role")
	r.moto.Do(r.t, stack.Call{Service: "iam", Region: "us-east-1", Body: "Action=CreateRole&RoleName=deployer&AssumeRolePolicyDocument={}"})
	r.Write("import.json", r.filled(r.block(`"parameterization"`), "eyJyZW1vdGUi...", r.Package("aws").Parameterization.Value))
	r.wantText(r.Read("sdks/aws/aws-6.46.0.yaml"), "value: eyJyZW1vdGUi")
	r.sh(r.filled(r.block("pulumi import"), "pulumi import", "pulumi import --yes")) // It asks only on a terminal.
	r.wantText(r.Read("imported.txt"), "name: deployer")
	r.sh("pulumi state delete --all --force --yes")
	r.typeCheck(sdks{"aws": "hashicorp/aws --include aws_iam_role"})

	made := r.moto.Do(r.t, stack.Call{Service: "ec2", Region: "eu-west-1", Body: "Action=CreateVpc&CidrBlock=10.1.0.0/16"})
	vpc := regexp.MustCompile(`vpc-[0-9a-f]{8,}`).FindString(made)
	r.sh(r.filled(r.block("trestle list"), "vpc-0a1b", vpc), "NAME", `"type":"aws:index/vpc:Vpc"`, `\"`+vpc)

	r.moto.Do(r.t, stack.Call{Service: "ec2", Region: "eu-west-1", Body: "Action=CreateSubnet&CidrBlock=10.1.1.0/24&VpcId=" + vpc})
	importer := r.newReader(r.t, nil)
	r.moto.Configure(importer.Stack, "eu-west-1")
	importer.sh("pulumi package add trestle hashicorp/aws -- --include aws_vpc,aws_subnet")
	imports := r.filled(r.block("trestle import aws_vpc"), "vpc-0a1b2c", vpc)
	importer.sh(r.filled(imports, "trestle import", "trestle import --yes"), "unchanged") // A reader answers only once.
	importer.Preview().Want(nil)
	r.wantText(importer.State().Named("main").ID, vpc)
	r.wantText(importer.sh("pulumi stack --show-urns"), "aws:index/subnet:Subnet")

	r.Write("../infra/main.tf", `
variable "prefix" { default = "production" }
resource "random_pet" "pet" { prefix = var.prefix }
`)
	r.Write("../infra/staging.tfvars", `prefix = "staging"`)
	r.sh("tofu -chdir=../infra init && tofu -chdir=../infra apply -auto-approve")
	var heir *reader
	for _, way := range []string{"terraform.tfstate", "state pull"} {
		heir = r.newReader(r.t, nil)
		heir.link(filepath.Join(r.Dir, "../infra"), "../infra")
		heir.sh(r.block(way), "Adopted.")
		heir.Preview().Want(nil)
		r.wantText(heir.State().Named("pet").ID, "production-")
	}

	r.sh("cd ../infra && tofu workspace new staging && tofu apply -auto-approve -var-file staging.tfvars")
	heir.sh(r.block("pulumi stack init staging"), "Adopted.")
	heir.sh("pulumi preview --expect-no-changes && pulumi stack export", `"id": "staging-`)
}

func followFormats(r *reader) {
	parameter, err := source.ParseParameter([]byte(r.block(`{"remote"`)))
	noError(r.t, err)
	r.wantText(fmt.Sprint(*parameter.Remote, parameter.Includes, parameter.ProviderName), "example.com/acme/shop", "2.1.0", "shop_cart", "store")
}
