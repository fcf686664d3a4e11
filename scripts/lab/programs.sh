#!/usr/bin/env bash
# Builds the apps, their packages and the test bundle for the system that this runs on, into a folder.
set -euo pipefail
cd "$(dirname "$0")/../.."

out="${1:?usage: programs.sh FOLDER}"
build="${SWIFTPM_BUILD_DIR:-.build}"
read -ra flags <<<"${SPROCKET_SWIFT_FLAGS:-}"
swift build "${flags[@]}" -c release --static-swift-stdlib
swift build "${flags[@]}" --build-tests
cc -fsyntax-only -Wall -Wextra -Werror -ICShims/CGPIO/include CShims/CGPIO/*.c

mkdir -p "$out/lib"
cp "$build"/release/{counter,cooler,sprocket,BusRig,MQTTRig,TestRig} "$out"
cp "$build"/debug/SprocketPackageTests.xctest "$out/tests"
make -s -f Sources/Benchmarks/Makefile OUT="$out" "$out"/{epoll,libuv,client}
cp Sources/Benchmarks/Baselines/counter.py "$out"
cc -shared -fPIC -o "$out/count_allocations.so" Tests/Support/count_allocations.c
# Only the test bundle needs the toolchain's runtime libraries.
ldd "$out/tests" 2>/dev/null | awk '$3 ~ /swift/ { print $3 }' | xargs cp -t "$out/lib"
strip --strip-debug "$out"/{counter,cooler,sprocket,BusRig,MQTTRig,TestRig,tests} "$out"/lib/*

package=("$build/release/sprocket" package --output "$out")
"${package[@]}" counter --board Tests/Lab/wiring/counter.toml --version 1.0
"${package[@]}" counter --board Tests/Lab/wiring/counter.toml --version 1.1 --realtime --network
"${package[@]}" TestRig --board Tests/Lab/wiring/rig.toml --version 1.0 --name rig
"${package[@]}" pump --board Tests/Lab/wiring/pump.toml --version 1.0
if [ -n "${LAB_LONG:-}" ]; then
  "${package[@]}" cooler --board Tests/Lab/wiring/cooler.toml --version 1.0
  sed -E -f Tests/Lab/wiring/greenhouse.sed boards/wiring/greenhouse.toml >"$out/greenhouse.toml"
  "${package[@]}" greenhouse --board "$out/greenhouse.toml" --version 1.0
fi

# A package of its own builds all of Sprocket again, which is too slow for CI.
if [ -n "${LAB_LONG:-}" ]; then
  build="$(realpath "$build")"
  env -C Sources/Examples/CAN SWIFTPM_BUILD_DIR="$build/can" \
    "$build/release/sprocket" package --output "$(realpath "$out")" can-node --board wiring.toml --version 1.0
fi
