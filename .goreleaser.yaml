version: 2
project_name: trestle

builds:
  - &build
    id: trestle
    main: ./cmd/trestle
    binary: trestle
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    ldflags: ["-s -w -X github.com/trestle-dev/trestle/internal/version.Version={{ .Version }}"]
  - <<: *build
    id: plugin
    main: ./cmd/pulumi-resource-trestle
    binary: pulumi-resource-trestle
  - <<: *build
    id: plugin-in-place
    main: ./cmd/pulumi-resource-trestle
    binary: pulumi-resource-terraform-provider

# Pulumi asks for these names, and for a tar.gz on Windows too. The command and the plugin each
# look for the other beside themselves, so every archive has both.
archives:
  - id: trestle
    ids: [trestle, plugin]
    name_template: "pulumi-resource-trestle-v{{ .Version }}-{{ .Os }}-{{ .Arch }}"
    formats: [tar.gz]
  - id: terraform-provider
    ids: [trestle, plugin, plugin-in-place]
    name_template: "pulumi-resource-terraform-provider-v{{ .Version }}-{{ .Os }}-{{ .Arch }}"
    formats: [tar.gz]

checksum:
  name_template: checksums.txt
