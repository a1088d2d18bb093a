version: 2
project_name: trestle

builds:
  - &build
    id: trestle
    main: ./cmd/trestle
    binary: trestle
    env: [CGO_ENABLED=0]
    tags: [grpcnotrace] # The Makefile says why.
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    ldflags:
      - -s -w
      - -X github.com/trestle-dev/trestle/internal/version.Version={{ .Version }}
      # Where the archives will be published. Schemas and SDKs name it, so that Pulumi can download the plugin.
      - -X github.com/trestle-dev/trestle/internal/version.DownloadURL={{ envOrDefault "TRESTLE_DOWNLOAD_URL" "" }}
  - <<: *build
    id: plugin
    main: ./cmd/pulumi-resource-trestle
    binary: pulumi-resource-trestle
  - <<: *build
    id: plugin-in-place
    main: ./cmd/pulumi-resource-trestle
    binary: pulumi-resource-terraform-provider
  - <<: *build
    id: aws
    main: ./providers/aws
    binary: pulumi-resource-aws

# Pulumi asks for these names, and for a tar.gz on Windows too. The command and the plugin each
# look for the other beside themselves, so every archive has both. The command looks there for the AWS plugin too.
archives:
  - id: trestle
    ids: [trestle, plugin, aws]
    name_template: "pulumi-resource-trestle-v{{ .Version }}-{{ .Os }}-{{ .Arch }}"
    formats: [tar.gz]
  - id: terraform-provider
    ids: [trestle, plugin, plugin-in-place, aws]
    name_template: "pulumi-resource-terraform-provider-v{{ .Version }}-{{ .Os }}-{{ .Arch }}"
    formats: [tar.gz]

checksum:
  name_template: checksums.txt
