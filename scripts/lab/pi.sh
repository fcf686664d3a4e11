#!/usr/bin/env bash
# Makes the initrd of the emulated Raspberry Pis, .build/lab/pi/initrd, from arm64 packages as a user would make them.
set -euo pipefail
cd "$(dirname "$0")/../.."

system="$(scripts/lab/pi-system.sh)"
out="$PWD/.build/lab/pi"
tree="$out/tree"
rm -rf "$out"
mkdir -p "$out"
cp -a "$system/root" "$tree"

package=("${SWIFTPM_BUILD_DIR:-.build}/release/sprocket" package --target debian13-arm64 --version 1.0 --output "$out")
"${package[@]}" counter --board boards/wiring/counter.toml
for product in TestRig BusRig sprocket; do "${package[@]}" "$product" --no-service; done
for file in "$out"/*.deb; do dpkg-deb --fsys-tarfile "$file" | tar -x --keep-directory-symlink -C "$tree"; done

cp scripts/lab/agent "$tree"
cat >"$tree/init" <<'INIT'
#!/bin/busybox sh
/bin/busybox --install -s /bin
mount -t devtmpfs none /dev
mount -t proc none /proc
mount -t sysfs none /sys
mkdir /dev/shm
ln -s /proc/self/fd /dev/fd
exec /agent "$agent"
INIT
chmod +x "$tree/init"
bsdtar -cf "$out/initrd" --format newc --uid 0 --gid 0 -C "$tree" .
rm -rf "$tree"
