#!/usr/bin/env bash
# Packs the last commit into DIR: its source, a program for each platform, and SHA256SUMS.
# The programs are built from the source archive, so one commit and one Go give the same bytes.
#
#   scripts/dist.sh DIR [OS/ARCH...]
set -euo pipefail

fail() {
  echo "dist.sh: $1" >&2
  exit 2
}

[ $# -ge 1 ] || fail "give a folder and platforms, as in: scripts/dist.sh dist linux/amd64"
go=${GO:-go}
root=$(cd "$(dirname "$0")/.." && pwd)
[ -e "$root/.git" ] || fail "$root is not a git clone, and archives are made from a commit; run it in a clone"
known=$("$go" tool dist list)
for platform in "${@:2}"; do
  grep -qxF -- "$platform" <<<"$known" || fail "$platform is not a platform; give ones from 'go tool dist list', such as linux/amd64"
done
[ -z "$(git -C "$root" status --porcelain)" ] || echo "dist.sh: warning: changes that are not committed are left out" >&2

mkdir -p -- "$1"
out=$(cd -- "$1" && pwd)
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/source" "$work/archives"
git -C "$root" archive HEAD | tar -x -C "$work/source"

# build FILE OS ARCH keeps the symbols, which the sampler reads.
build() {
  CGO_ENABLED=0 GOWORK=off GOOS=$2 GOARCH=$3 "$go" build -C "$work/source" -trimpath -buildvcs=false -o "$1" ./cmd/gcbench
}

build "$work/here" "$("$go" env GOHOSTOS)" "$("$go" env GOHOSTARCH)"
version=$("$work/here" --version)
name=gcbench-${version##* }
git -C "$root" archive --prefix="$name/" -o "$work/archives/$name-source.tar.gz" HEAD

for platform in "$@"; do
  os=${platform%/*} arch=${platform#*/} program=gcbench format=tar.gz
  [ "$os" != windows ] || program=gcbench.exe format=zip
  echo "building for $platform" >&2
  build "$work/$program" "$os" "$arch"
  git -C "$root" archive --prefix="$name-$os-$arch/" --add-file="$work/$program" -o "$work/archives/$name-$os-$arch.$format" \
    HEAD LICENSE README.md docs schemas
done

sum=(sha256sum)
command -v sha256sum >/dev/null || sum=(shasum -a 256)
(cd "$work/archives" && "${sum[@]}" gcbench-* | tee SHA256SUMS)
mv "$work/archives"/* "$out"
