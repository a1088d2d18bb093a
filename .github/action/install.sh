#!/usr/bin/env bash
# The one step of action.yml, which sets VERSION, DOWNLOAD_URL and REPOSITORY. The runner sets the other variables.
set -euo pipefail

fail() {
  echo "::error::$1"
  exit 1
}

version=${VERSION#v}
if [[ ! $version =~ ^[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?$ ]]; then
  fail "'$VERSION' is not a release of Trestle: set the input 'version' to one, such as 0.1.0"
fi

case $RUNNER_OS in
  Linux) os=linux ;;
  macOS) os=darwin ;;
  Windows) os=windows ;;
  *) fail "Trestle has no release for $RUNNER_OS" ;;
esac
case $RUNNER_ARCH in
  X64) arch=amd64 ;;
  ARM64) arch=arm64 ;;
  *) fail "Trestle has no release for $RUNNER_ARCH" ;;
esac

url=${DOWNLOAD_URL:-$GITHUB_SERVER_URL/$REPOSITORY/releases/download/v$version}
archive=pulumi-resource-trestle-v$version-$os-$arch.tar.gz
dir=$(mktemp -d "$RUNNER_TEMP/trestle.XXXXXX")
cd "$dir"
for file in "$archive" checksums.txt; do
  curl --fail --silent --show-error --location --retry 3 --output "$file" "${url%/}/$file"
done

sha256=(sha256sum)
if [[ $os == darwin ]]; then
  sha256=(shasum -a 256)
fi
actual=$("${sha256[@]}" <"$archive")
if ! grep --quiet --line-regexp --fixed-strings "${actual%% *}  $archive" checksums.txt; then
  fail "$archive does not match checksums.txt"
fi

mkdir release bin
tar -xzf "$archive" -C release
# Only the command goes on PATH. Pulumi would run the pulumi-resource-aws beside it in place of the official plugin.
command=trestle
if [[ $os == windows ]]; then
  command=trestle.exe
  export MSYS=winsymlinks:nativestrict # Otherwise ln makes a copy, which has no plugin beside it.
fi
ln -s "../release/$command" "bin/$command"
"bin/$command" install
echo "$dir/bin" >>"$GITHUB_PATH"
