#!/usr/bin/env bash
# Prints a folder that holds the root file system of a Debian suite (root.tar).
set -euo pipefail
# shellcheck source=scripts/lab/common.sh
source "$(dirname "$0")/common.sh"

suite="${1:?usage: root.sh bookworm|trixie}"
packages=systemd,udev,kmod,mount,procps,gpiod,libmicrohttpd12,libstdc++6,tzdata,strace
# For the benchmarks' baselines.
packages+=,libuv1,python3-libgpiod,python3-serial
# BusyBox is for `ip` and the I2C tools. i2c-tools would bring a group and a udev rule that a package must bring itself.
packages+=,can-utils,busybox
# A broker, and clients to judge it with.
packages+=,mosquitto,mosquitto-clients
# For `sprocket deploy`.
packages+=,apt,openssh-server,sudo

build() {
  # shellcheck disable=SC2016 # apt expands this, not the shell
  mirror="$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)"
  mmdebstrap --quiet --variant=essential --include="$packages" --dpkgopt=force-unsafe-io \
    --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/man/*' \
    --dpkgopt='path-exclude=/usr/share/locale/*' \
    "$suite" - "deb $mirror $suite main" >root.tar
}

cached "$suite" build
