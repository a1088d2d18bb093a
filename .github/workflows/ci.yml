name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The live tests build the released plugin from an earlier commit.
      - uses: actions/setup-go@v5
        with:
          go-version-file: tools/pulumi/go.mod
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/cache@v4
        with:
          path: ~/.cache/trestle-tools
          key: tools-${{ runner.os }}-${{ hashFiles('tools/**') }}
      - name: Fetch the published schemas that the tests compare with
        run: |
          for pin in random@f64d8726 tls@f7db93b gitlab@fb0290cb postgresql@cda7d27; do
            name=${pin%@*} clone=$RUNNER_TEMP/pulumi-${pin%@*}
            git clone --quiet --filter=blob:none --no-checkout "https://github.com/pulumi/pulumi-$name" "$clone"
            git -C "$clone" checkout "${pin#*@}" -- "provider/cmd/pulumi-resource-$name"
            mkdir -p "$RUNNER_TEMP/official"
            mv "$clone/provider/cmd/pulumi-resource-$name" "$RUNNER_TEMP/official/$name"
          done
      # The recorded stacks and the account of the AWS package are not published, so they cannot be fetched here.
      - run: TRESTLE_OFFICIAL="$RUNNER_TEMP/official" TRESTLE_OFFICIAL_LACKS="aws gcp" .ci/run
