#!/usr/bin/env bash
# Prints a folder that holds the root file system of a Debian suite (root.cpio) and that suite's
# libgpiod (sdk/), to build against.
set -euo pipefail
# shellcheck source=scripts/lab/common.sh
source "$(dirname "$0")/common.sh"

suite="${1:?usage: root.sh bookworm|trixie}"
packages=systemd,udev,kmod,mount,procps,gpiod,libgpiod-dev,libstdc++6,tzdata,strace

# The mirror that the host's apt uses.
mirror() {
  # shellcheck disable=SC2016 # apt expands this, not the shell
  apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p
}

extract_sdk() {
  mkdir -p sdk/include sdk/lib
  tar -xf root.tar -C sdk/include --transform 's|.*/||' ./usr/include/gpiod.h
  tar -xf root.tar -C sdk/lib --transform 's|.*/||' --wildcards './usr/lib/*/libgpiod.so*'
}

build() {
  mmdebstrap --quiet --variant=essential --include="$packages" \
    --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/man/*' \
    --dpkgopt='path-exclude=/usr/share/locale/*' \
    "$suite" - "deb $(mirror) $suite main" >root.tar
  extract_sdk
  bsdtar -cf root.cpio --format newc @root.tar
  rm root.tar
}

cached "$suite" build
