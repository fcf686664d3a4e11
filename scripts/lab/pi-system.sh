#!/usr/bin/env bash
# Prints a folder with what an emulated Raspberry Pi needs, all unpacked from Debian 13's packages:
# QEMU 10 (qemu/), since 7.2 has no I2C and no Pi 4; the arm64 kernel (Image) and its device trees (trees/);
# and a small root file system with the libraries that a package depends on (root/).
set -euo pipefail
# shellcheck source=scripts/lab/common.sh
source "$(dirname "$0")/common.sh"
PATH="$PATH:/usr/sbin:/sbin"

libraries=libgpiod3,libmicrohttpd12t64,libmosquitto1,libstdc++6,libsystemd0,libudev1
modules=(i2c-bcm2835 i2c-dev lm75)

# Nothing is installed, so no arm64 program has to run here.
unpack() {
  local folder="$1" architecture="$2" packages="$3"
  mkdir "$folder"
  mmdebstrap --quiet --variant=extract --architectures="$architecture" --include="$packages" \
    trixie - "deb $mirror trixie main" 3>&- 4>&- 5>&- 6>&- 7>&- 8>&- 9>&- |
    tar -x --ignore-zeros --no-same-owner --exclude={./dev,./usr/share/{doc,locale,man}} -C "$folder"
}

take_kernel() {
  local release folder
  release="$(basename kernel/usr/lib/modules/*)"
  folder="usr/lib/modules/$release"
  cp "kernel/boot/vmlinuz-$release" Image
  cp -rL "$(dirname "$(find kernel -type d -name broadcom -not -path '*/kernel/drivers/*' | sed -n 1p)")" trees
  ln -sfn usr/lib kernel/lib
  depmod -b kernel "$release"
  mkdir -p "root/$folder"
  modprobe -d kernel -S "$release" --show-depends -a "${modules[@]}" |
    awk '$1 == "insmod" { print $2 }' | sort -u | xargs cp -t "root/$folder"
  unxz "root/$folder"/*.xz
  cp "kernel/$folder"/modules.{order,builtin,builtin.modinfo} "root/$folder"
  depmod -b root "$release"
}

build() {
  # shellcheck disable=SC2016 # apt expands this, not the shell
  mirror="$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)"
  unpack qemu amd64 qemu-system-arm
  unpack kernel arm64 linux-image-arm64
  unpack root arm64 "bash,busybox,$libraries"
  rm -rf root/usr/lib/*/gconv root/var
  mkdir -p root/{dev,proc,run,sys,tmp}
  for name in bin lib; do ln -sfn "usr/$name" "root/$name"; done
  take_kernel
  rm -rf kernel
}

cached pi build
