#!/usr/bin/env bash
# Builds the apps and the test bundle against a guest's libgpiod, and prints the path of the guest's whole initrd.
set -euo pipefail
cd "$(dirname "$0")/../.."

suite="${1:?usage: payload.sh bookworm|trixie}"
root="$(scripts/lab/root.sh "$suite")"
kernel="$(scripts/lab/kernel.sh)"
out=".build/lab/$suite"

read -ra flags <<<"${SPROCKET_SWIFT_FLAGS:-}"
scratch=.build
# The host's own build serves a guest that has the same libgpiod.
if ! cmp -s "$root/sdk/include/gpiod.h" /usr/include/gpiod.h; then
  scratch="$out/build"
  flags+=(-Xcc "-I$root/sdk/include" -Xlinker "-L$root/sdk/lib" -Xlinker --allow-shlib-undefined)
fi
cc -fsyntax-only -Wall -Wextra -Werror "-I$root/sdk/include" -ICShims/CGPIO/include CShims/CGPIO/*.c
swift build --scratch-path "$scratch" "${flags[@]}" -c release >&2
swift build --scratch-path "$scratch" "${flags[@]}" --build-tests >&2

tree="$out/tree"
rm -rf "$tree"
mkdir -p "$tree"/{opt/lab/lib,etc/systemd/system}
cp "$scratch"/release/{counter,sprocket,TestRig} scripts/lab/agent "$tree/opt/lab"
cp "$scratch"/debug/SprocketPackageTests.xctest "$tree/opt/lab/tests"
cc -shared -fPIC -o "$tree/opt/lab/count_allocations.so" Tests/Support/count_allocations.c
# The guest has no Swift, so it gets the toolchain's runtime libraries.
ldd "$tree/opt/lab/tests" 2>/dev/null | awk '$3 ~ /swift/ { print $3 }' | xargs cp -t "$tree/opt/lab/lib"
strip --strip-debug "$tree"/opt/lab/{counter,sprocket,TestRig,tests} "$tree"/opt/lab/lib/*

ln -s /lib/systemd/systemd "$tree/init"
cat >"$tree/etc/systemd/system/lab.service" <<'UNIT'
[Unit]
DefaultDependencies=no
Wants=systemd-udevd.service systemd-journald.service sys-kernel-config.mount sys-kernel-tracing.mount
After=systemd-udevd.service

[Service]
Environment=LD_LIBRARY_PATH=/opt/lab/lib PATH=/opt/lab:/usr/sbin:/usr/bin
IgnoreSIGPIPE=no
ExecStart=/opt/lab/agent
UNIT

bsdtar -cf - --format newc --uid 0 --gid 0 -C "$tree" . | cat "$root/root.cpio" "$kernel/modules.cpio" - >"$out/initrd"
echo "$PWD/$out/initrd"
