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
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    misspell:
      ignore-rules: [cancelled, cancelling]
    depguard:
      # Imports point down this list: server, pkgschema and diff, secrets, convert, mapping, lifecycle, upstream, install,
      # then tf and prop. A rule's "deny" closes the module, and its "allow" opens the layers below.
      rules:
        tf:
          list-mode: lax
          files: ["**/internal/terraform/tf/**", "!$test"]
          deny: &module
            - {pkg: github.com/trestle-dev/trestle, desc: imports point downwards}
          allow:
            - github.com/trestle-dev/trestle/internal/terraform/tf
        pulumi:
          list-mode: lax
          files: ["**/internal/pulumi/**", "!$test"]
          deny: *module
          allow:
            - github.com/trestle-dev/trestle/internal/disk
            - github.com/trestle-dev/trestle/internal/pulumi
        disk:
          list-mode: lax
          files: ["**/internal/disk/**", "!$test"]
          deny: *module
        install:
          list-mode: lax
          files: ["**/internal/terraform/install/**", "!$test"]
          deny: *module
          allow:
            - github.com/trestle-dev/trestle/internal/terraform/install
            - github.com/trestle-dev/trestle/internal/disk
            - github.com/trestle-dev/trestle/internal/version
        upstream:
          list-mode: lax
          files: ["**/internal/terraform/upstream/**", "!$test"]
          deny: *module
          allow:
            - github.com/trestle-dev/trestle/internal/terraform/upstream
            - github.com/trestle-dev/trestle/internal/disk
            - github.com/trestle-dev/trestle/internal/terraform/tf
            - github.com/trestle-dev/trestle/internal/version
        lifecycle:
          list-mode: lax
          files: ["**/internal/terraform/lifecycle/**", "!$test"]
          deny: *module
          allow:
            - github.com/trestle-dev/trestle/internal/terraform/lifecycle
            - github.com/trestle-dev/trestle/internal/terraform/upstream
            - github.com/trestle-dev/trestle/internal/terraform/tf
            - github.com/trestle-dev/trestle/internal/version
        statefile:
          list-mode: lax
          files: ["**/internal/terraform/statefile/**", "!$test"]
          deny: *module
          allow:
            - github.com/trestle-dev/trestle/internal/disk
            - github.com/trestle-dev/trestle/internal/terraform/lifecycle
            - github.com/trestle-dev/trestle/internal/terraform/tf
        mapping:
          list-mode: lax
          files: ["**/internal/mapping/**", "!$test"]
          deny: *module
          allow:
            - github.com/trestle-dev/trestle/internal/mapping
            - github.com/trestle-dev/trestle/internal/terraform/upstream
            - github.com/trestle-dev/trestle/internal/terraform/tf
            - github.com/trestle-dev/trestle/internal/pulumi/prop
            - github.com/trestle-dev/trestle/internal/pulumi/spec
            - github.com/trestle-dev/trestle/internal/disk
        convert:
          list-mode: lax
          files: ["**/internal/convert/**", "!$test"]
          deny: *module
          allow:
            - github.com/trestle-dev/trestle/internal/convert
            - github.com/trestle-dev/trestle/internal/disk
            - github.com/trestle-dev/trestle/internal/mapping
            - github.com/trestle-dev/trestle/internal/terraform/lifecycle
            - github.com/trestle-dev/trestle/internal/terraform/upstream
            - github.com/trestle-dev/trestle/internal/terraform/tf
            - github.com/trestle-dev/trestle/internal/pulumi/prop
        secrets:
          list-mode: lax
          files: ["**/internal/secrets/**", "!$test"]
          deny: *module
          allow:
            - github.com/trestle-dev/trestle/internal/convert
            - github.com/trestle-dev/trestle/internal/mapping
            - github.com/trestle-dev/trestle/internal/terraform/tf
            - github.com/trestle-dev/trestle/internal/pulumi/prop
        diff:
          list-mode: lax
          files: ["**/internal/bridge/diff/**", "!$test"]
          deny: *module
          allow:
            - github.com/trestle-dev/trestle/internal/bridge/diff
            - github.com/trestle-dev/trestle/internal/convert
            - github.com/trestle-dev/trestle/internal/mapping
            - github.com/trestle-dev/trestle/internal/terraform/lifecycle
            - github.com/trestle-dev/trestle/internal/terraform/tf
            - github.com/trestle-dev/trestle/internal/pulumi/prop
        plugin:
          # The plugin starts once for every provider in every command, so what it links must be small and start fast.
          list-mode: lax
          files:
            - "**/cmd/pulumi-resource-trestle/**"
            - "**/internal/server/**"
            - "**/internal/pulumi/spec/**"
            - "**/internal/bridge/diff/**"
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
