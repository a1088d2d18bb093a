package plugins

import (
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"github.com/trestle-dev/trestle/internal/disk"
)

// Each file pins 7.1.0, beside a neighbour that must not be taken for the package.
func TestEachKindOfFilePinsAWS(t *testing.T) {
	const pythonLock = "[[package]]\nname = \"pulumi-aws\"\nversion = \"7.1.0\"\n\n" +
		"[[package]]\nname = \"pulumi-awsx\"\nversion = \"3.9.0\"\n"
	for name, text := range map[string]string{
		"package.json": `{"dependencies": {"@pulumi/aws": "7.1.0", "@pulumi/awsx": "3.9.0"}}`,
		"package-lock.json": `{"packages": {"": {"dependencies": {"@pulumi/aws": "^7.0.0"}},
			"node_modules/@pulumi/aws": {
				"version": "7.1.0"},
			"node_modules/@pulumi/awsx": {"version": "3.9.0"}}}`,
		"../yarn.lock":   "\"@pulumi/aws@^7.0.0\":\n  version \"7.1.0\"\n\"@pulumi/awsx@^3.0.0\":\n  version \"3.9.0\"\n",
		"yarn.lock":      "\"@pulumi/aws@npm:^7.0.0\":\n  version: 7.1.0\n",
		"pnpm-lock.yaml": "packages:\n  '@pulumi/aws@7.1.0':\n  '@pulumi/awsx@3.9.0':\n",
		"bun.lock":       `{"packages": {"@pulumi/aws": ["@pulumi/aws@7.1.0", ""]}}`,
		"go.mod": "require (\n\tgithub.com/pulumi/pulumi-aws/sdk/v7 v7.1.0\n" +
			"\tgithub.com/pulumi/pulumi-awsx/sdk/v3 v3.9.0\n)\n",
		"../go.mod":        "require github.com/pulumi/pulumi-aws/sdk/v7 v7.1.0\n",
		"requirements.txt": "# pulumi-aws==6.0.0\npulumi_aws==7.1.0\npulumi-aws-native==1.0.0\n",
		"pyproject.toml":   `dependencies = ["pulumi>=3", "pulumi-aws==7.1.0"]`,
		"poetry.lock":      pythonLock,
		"uv.lock":          pythonLock,
		"infra.csproj":     `<PackageReference Include="Pulumi.Aws" Version="7.1.0" />`,
		"pom.xml":          "<groupId>com.pulumi</groupId>\n<artifactId>aws</artifactId>\n<version>7.1.0</version>",
		"build.gradle.kts": `implementation("com.pulumi:aws:7.1.0")`,
		"Pulumi.yaml":      "packages: {aws: aws@7.1.0}",
		"Main.yaml": `resources:
  bucket: {type: "aws:s3:Bucket", options: {version: 7.1.0}}
  other: {type: "aws:s3:Bucket"}
  pet: {type: "random:RandomPet", options: {version: 4.21.2}}`,

		"node_modules/@pulumi/aws/package.json":  `{"pulumi": {"resource": true, "name": "aws", "version": "7.1.0"}}`,
		"venv/lib/pulumi_aws/pulumi-plugin.json": `{"resource": true, "name": "aws", "version": "7.1.0"}`,
	} {
		t.Run(name, func(t *testing.T) {
			dir := filepath.Join(t.TempDir(), "project")
			err := errors.Join(
				disk.Create(filepath.Join(dir, "Pulumi.yml"), nil),
				disk.Create(filepath.Join(dir, name), []byte(text)),
			)
			if err != nil {
				t.Fatal(err)
			}
			t.Chdir(dir)
			project, err := FindProject()
			if got := project.Versions[AWS]; err != nil || !slices.Equal(got, []string{"7.1.0"}) {
				t.Errorf("got %v, %v; want 7.1.0", got, err)
			}
		})
	}
}

func TestWhichVersionsOfAWSAreServed(t *testing.T) {
	for version, want := range map[string]error{
		"6.83.2":        ErrOtherMajor,
		"7.0.0-alpha.1": ErrOtherMajor,
		"7.0.0":         nil,
		"v7.9.1":        nil,
		NewestAWS:       nil,
		"7.100.0":       ErrNewerAWS,
		"8.0.0":         ErrOtherMajor,
	} {
		if got := CheckAWS(version); !errors.Is(got, want) {
			t.Errorf("%s: got %v, want %v", version, got, want)
		}
	}
}
