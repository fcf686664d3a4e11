#!/usr/bin/env bash
# Makes a guest's ext4 disk, with everything that the tests run in /opt/lab, as .build/lab/SUITE/disk.
set -euo pipefail
cd "$(dirname "$0")/../.."
PATH="$PATH:/usr/sbin:/sbin"

suite="${1:?usage: disk.sh bookworm|trixie}"
root="$(scripts/lab/root.sh "$suite")"
kernel="$(scripts/lab/kernel.sh)"
out="$PWD/.build/lab/$suite"
tree="$out/tree"
rm -rf "$tree" "$out/disk"
mkdir -p "$tree"/{opt/lab,etc/systemd/system/multi-user.target.wants}

# Each guest gets what its own Debian builds, so the Debian 13 guest tests Swift 6.0.
builder=()
[ "$suite" != trixie ] || builder=(scripts/debian13)
"${builder[@]}" scripts/lab/programs.sh "$tree/opt/lab"

cp scripts/lab/agent Tests/Lab/Guest/*.py "$tree/opt/lab"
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
ln -s ../lab.service "$tree/etc/systemd/system/multi-user.target.wants"
# Of the devices that are there at the boot, only these matter. udev would spend seconds on the hundreds of others.
mkdir "$tree/etc/systemd/system/systemd-udev-trigger.service.d"
cat >"$tree/etc/systemd/system/systemd-udev-trigger.service.d/lab.conf" <<'UNIT'
[Service]
ExecStart=
ExecStart=udevadm trigger --action=add /dev/ttyS0 /dev/ttyS1 /dev/vda
UNIT
# These only slow the boot, or would take a port that the tests use.
for unit in {serial-getty@,getty@,getty-static,kmod-static-nodes,ldconfig}.service \
  modprobe@{dm_mod,drm,efi_pstore,fuse,loop}.service systemd-tmpfiles-setup-dev{,-early}.service \
  systemd-{binfmt,firstboot,hwdb-update,journal-catalog-update,journal-flush,logind,machine-id-commit}.service \
  systemd-{modules-load,pstore,random-seed,remount-fs,repart,sysctl,sysusers,udev-load-credentials}.service \
  systemd-{update-done,update-utmp,update-utmp-runlevel,user-sessions}.service \
  ssh.{service,socket} sshd-keygen.service apt-daily{,-upgrade}.timer \
  {dpkg-db-backup,fstrim,systemd-tmpfiles-clean}.timer {dev-hugepages,dev-mqueue,sys-fs-fuse-connections}.mount; do
  ln -s /dev/null "$tree/etc/systemd/system/$unit"
done

# shellcheck disable=SC2016 # the inner shell expands these
fakeroot -- bash -ec '
  tar -xpf "$1/root.tar" -C "$3"
  bsdtar -xf "$2/modules.cpio" -C "$3"
  # They would find nothing to do, at each boot and each reload.
  rm -r "$3/usr/lib/systemd/system-generators"
  # The test that wants a broker starts it.
  rm "$3/etc/systemd/system/multi-user.target.wants/mosquitto.service"
  mke2fs -q -t ext4 -E lazy_itable_init=0,lazy_journal_init=0 -d "$3" "$4" 1G' - "$root" "$kernel" "$tree" "$out/disk"
rm -rf "$tree"
