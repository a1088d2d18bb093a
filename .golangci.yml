version: "2"

run:
  build-tags: [live]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/trestle-dev/trestle]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocritic
    - intrange
    - lll
    - misspell
    - nilerr
    - nolintlint
    - reassign
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  exclusions:
    presets: [std-error-handling]
    rules:
      - {linters: [lll], path: '(^test/|_test\.go$)'}
  settings:
    lll: {line-length: 120, tab-width: 4}
    nolintlint:
      require-explanation: true
      require-specific: true
    misspell:
      ignore-rules: [cancelled, cancelling]
    depguard:
      # Imports point down this list: cmd, then tool and plugin, server, host, bridge, source and secrets, convert,
      # mapping, then pulumi and terraform, then disk and version. A rule's "deny" closes the module, and its "allow"
      # opens the layers below. A package must pass every rule that matches it.
      rules:
        leaves:
          list-mode: lax
          files: ["**/internal/disk/**", "**/internal/version/**", "!$test"]
          deny: &module
            - {pkg: github.com/trestle-dev/trestle, desc: imports point downwards}
        tf:
          list-mode: lax
          files: ["**/internal/terraform/tf/**", "!$test"]
          deny: *module
        install:
          list-mode: lax
          files: ["**/internal/terraform/install/**", "!$test"]
          deny: *module
          allow:
            - github.com/trestle-dev/trestle/internal/disk
            - github.com/trestle-dev/trestle/internal/terraform/hclfile/hcl1
            - github.com/trestle-dev/trestle/internal/terraform/install
            - github.com/trestle-dev/trestle/internal/version
        upstream:
          list-mode: lax
          files: ["**/internal/terraform/upstream/**", "!$test"]
          deny: *module
          allow:
            - github.com/trestle-dev/trestle/internal/disk
            - github.com/trestle-dev/trestle/internal/terraform/tf
            - github.com/trestle-dev/trestle/internal/terraform/upstream
            - github.com/trestle-dev/trestle/internal/version
        lifecycle:
          list-mode: lax
          files: ["**/internal/terraform/lifecycle/**", "**/internal/terraform/linked/**", "!$test"]
          deny: *module
          allow:
            - github.com/trestle-dev/trestle/internal/terraform/tf
            - github.com/trestle-dev/trestle/internal/terraform/upstream
            - github.com/trestle-dev/trestle/internal/version
        terraform:
          list-mode: lax
          files: ["**/internal/terraform/**", "!$test"]
          deny:
            - {pkg: github.com/trestle-dev/trestle, desc: imports point downwards}
            - {pkg: github.com/pulumi, desc: terraform/ knows nothing of Pulumi}
          allow:
            - github.com/trestle-dev/trestle/internal/disk
            - github.com/trestle-dev/trestle/internal/terraform
            - github.com/trestle-dev/trestle/internal/version
        pulumi:
          list-mode: lax
          files: ["**/internal/pulumi/**", "!$test"]
          deny:
            - {pkg: github.com/trestle-dev/trestle, desc: imports point downwards}
            - {pkg: github.com/hashicorp/terraform, desc: pulumi/ knows nothing of Terraform}
            - {pkg: github.com/opentofu, desc: pulumi/ knows nothing of Terraform}
          allow:
            - github.com/trestle-dev/trestle/internal/disk
            - github.com/trestle-dev/trestle/internal/pulumi
        mapping:
          list-mode: lax
          files: ["**/internal/mapping/**", "!$test"]
          deny: *module
          allow:
            - github.com/trestle-dev/trestle/internal/disk
            - github.com/trestle-dev/trestle/internal/mapping
            - github.com/trestle-dev/trestle/internal/pulumi/prop
            - github.com/trestle-dev/trestle/internal/pulumi/spec
            - github.com/trestle-dev/trestle/internal/terraform/tf
            - github.com/trestle-dev/trestle/internal/terraform/upstream
        convert:
          list-mode: lax
          files: ["**/internal/convert/**", "!$test"]
          deny: *module
          allow:
            - github.com/trestle-dev/trestle/internal/mapping
            - github.com/trestle-dev/trestle/internal/pulumi/prop
            - github.com/trestle-dev/trestle/internal/terraform/lifecycle
            - github.com/trestle-dev/trestle/internal/terraform/tf
        secrets:
          list-mode: lax
          files: ["**/internal/secrets/**", "!$test"]
          deny: *module
          allow:
            - github.com/trestle-dev/trestle/internal/convert
            - github.com/trestle-dev/trestle/internal/mapping
            - github.com/trestle-dev/trestle/internal/pulumi/prop
            - github.com/trestle-dev/trestle/internal/terraform/tf
        source:
          list-mode: lax
          files: ["**/internal/source/**", "!$test"]
          deny: *module
          allow:
            - github.com/trestle-dev/trestle/internal/disk
            - github.com/trestle-dev/trestle/internal/mapping
            - github.com/trestle-dev/trestle/internal/pulumi/spec
            - github.com/trestle-dev/trestle/internal/terraform
            - github.com/trestle-dev/trestle/internal/version
        rules:
          # The packages under bridge/ hold pure rules.
          list-mode: lax
          files: ["**/internal/bridge/*/*.go", "!$test"]
          deny: *module
          allow:
            - github.com/trestle-dev/trestle/internal/bridge/
            - github.com/trestle-dev/trestle/internal/convert
            - github.com/trestle-dev/trestle/internal/mapping
            - github.com/trestle-dev/trestle/internal/pulumi/prop
            - github.com/trestle-dev/trestle/internal/terraform/lifecycle
            - github.com/trestle-dev/trestle/internal/terraform/tf
        bridge:
          list-mode: lax
          files: ["**/internal/bridge/**", "!$test"]
          deny: *module
          allow:
            - github.com/trestle-dev/trestle/internal/bridge
            - github.com/trestle-dev/trestle/internal/convert
            - github.com/trestle-dev/trestle/internal/disk
            - github.com/trestle-dev/trestle/internal/mapping
            - github.com/trestle-dev/trestle/internal/pulumi/prop
            - github.com/trestle-dev/trestle/internal/secrets
            - github.com/trestle-dev/trestle/internal/source
            - github.com/trestle-dev/trestle/internal/terraform
        host:
          list-mode: lax
          files: ["**/internal/host/**", "!$test"]
          deny: *module
          allow:
            - github.com/trestle-dev/trestle/internal/bridge
            - github.com/trestle-dev/trestle/internal/host
            - github.com/trestle-dev/trestle/internal/pulumi/prop
            - github.com/trestle-dev/trestle/internal/pulumi/spec
            - github.com/trestle-dev/trestle/internal/secrets
            - github.com/trestle-dev/trestle/internal/source
            - github.com/trestle-dev/trestle/internal/terraform/install
        server:
          list-mode: lax
          files: ["**/internal/server/**", "!$test"]
          deny: *module
          allow:
            - github.com/trestle-dev/trestle/internal/bridge
            - github.com/trestle-dev/trestle/internal/host
            - github.com/trestle-dev/trestle/internal/mapping
            - github.com/trestle-dev/trestle/internal/pulumi/prop
            - github.com/trestle-dev/trestle/internal/pulumi/spec
            - github.com/trestle-dev/trestle/internal/source
        process:
          list-mode: lax
          files: ["**/internal/plugin/**", "!$test"]
          deny: *module
          allow:
            - github.com/trestle-dev/trestle/internal/host
            - github.com/trestle-dev/trestle/internal/server
        commands:
          list-mode: lax
          files: ["**/internal/tool/**", "**/cmd/trestle/**", "!$test"]
          deny: *module
          allow:
            - github.com/trestle-dev/trestle/internal/bridge
            - github.com/trestle-dev/trestle/internal/convert
            - github.com/trestle-dev/trestle/internal/disk
            - github.com/trestle-dev/trestle/internal/mapping
            - github.com/trestle-dev/trestle/internal/pulumi
            - github.com/trestle-dev/trestle/internal/secrets
            - github.com/trestle-dev/trestle/internal/source
            - github.com/trestle-dev/trestle/internal/terraform
            - github.com/trestle-dev/trestle/internal/tool
            - github.com/trestle-dev/trestle/internal/version
        plugin-main:
          list-mode: lax
          files: ["**/cmd/pulumi-resource-trestle/**", "!$test"]
          deny: *module
          allow:
            - github.com/trestle-dev/trestle/internal/host
            - github.com/trestle-dev/trestle/internal/plugin
            - github.com/trestle-dev/trestle/internal/pulumi/spec
            - github.com/trestle-dev/trestle/internal/terraform/install/plugins
            - github.com/trestle-dev/trestle/internal/version
        enginetest:
          # It tests the product from outside, through the public package.
          list-mode: lax
          files: ["**/internal/enginetest/**", "!$test"]
          deny:
            - {pkg: github.com/trestle-dev/trestle/, desc: imports point downwards}
          allow:
            - github.com/trestle-dev/trestle/internal/pulumi/prop
        unplaced:
          # A new package can import nothing of the module's until it has a rule above, and is listed here.
          list-mode: lax
          files:
            - "**/internal/**"
            - "**/cmd/**"
            - "!**/internal/bridge/**"
            - "!**/internal/convert/**"
            - "!**/internal/enginetest/**"
            - "!**/internal/host/**"
            - "!**/internal/mapping/**"
            - "!**/internal/plugin/**"
            - "!**/internal/pulumi/**"
            - "!**/internal/secrets/**"
            - "!**/internal/server/**"
            - "!**/internal/source/**"
            - "!**/internal/terraform/**"
            - "!**/internal/tool/**"
            - "!**/cmd/trestle/**"
            - "!**/cmd/pulumi-resource-trestle/**"
            - "!**/providers/**"
            - "!$test"
          deny:
            - {pkg: github.com/trestle-dev/trestle, desc: give this package a rule in .golangci.yml}
        plugin:
          # The plugin starts once for every provider in every command, so what it links must be small and start fast.
          list-mode: lax
          files:
            - "**/cmd/pulumi-resource-trestle/**"
            - "**/internal/plugin/**"
            - "**/internal/server/**"
            - "**/internal/host/**"
            - "**/internal/pulumi/spec/**"
            - "**/internal/bridge/**"
            - "**/internal/source/**"
            - "**/internal/secrets/**"
            - "**/internal/convert/**"
            - "**/internal/mapping/**"
            - "**/internal/terraform/lifecycle/**"
            - "**/internal/terraform/upstream/**"
            - "**/internal/terraform/install/**"
            - "**/internal/terraform/tf/**"
            - "**/internal/pulumi/prop/**"
            - "**/internal/disk/**"
            - "**/internal/version/**"
            - "!$test"
          deny:
            - {pkg: github.com/pulumi/pulumi/pkg, desc: code generators stay out of the plugin}
            - {pkg: github.com/trestle-dev/trestle/internal/pulumi/program, desc: code generators stay out of the plugin}
            - {pkg: github.com/trestle-dev/trestle/internal/pulumi/codegen, desc: code generators stay out of the plugin}
            - {pkg: github.com/trestle-dev/trestle/internal/pulumi/schemafile, desc: code generators stay out of the plugin}
            - {pkg: github.com/trestle-dev/trestle/internal/terraform/configuration, desc: only adopt reads .tf files}
            - {pkg: github.com/hashicorp/terraform-plugin-sdk, desc: the plugin speaks only the wire protocol}
            - {pkg: github.com/hashicorp/terraform-plugin-framework, desc: the plugin speaks only the wire protocol}
            - {pkg: github.com/trestle-dev/trestle/cmd, desc: imports point downwards}
            - {pkg: github.com/trestle-dev/trestle/test, desc: test support stays out of the product}
            - {pkg: github.com/trestle-dev/trestle/internal/enginetest, desc: test support stays out of the product}
        everything:
          list-mode: lax
          files: [$all]
          deny:
            - {pkg: github.com/pulumi/pulumi-terraform-bridge, desc: it is only ever run as a program}

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
