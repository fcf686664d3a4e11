#!/usr/bin/env bash
# Prints a folder that holds the guest's kernel (vmlinux), its modules (modules.cpio) and an initrd that boots a disk.
# The packages are unpacked, never installed: installing them would put a kernel on the host.
# Nothing is left compressed, since a guest would spend seconds of every boot on that.
set -euo pipefail
# shellcheck source=scripts/lab/common.sh
source "$(dirname "$0")/common.sh"
PATH="$PATH:/usr/sbin:/sbin"

series=6.12
modules=(configfs gpio-sim xhci-pci ftdi_sio cdc-acm virtio_pci virtio_console virtio_blk ext4 crc32c_generic)
modules+=(vcan can-raw virtio_net)
modules+=(lab-bus lab-pwm lab-tty lab-w1 lab-wire i2c-dev i2c-stub spidev)
# The drivers that Sprocket's parts are compared with.
modules+=(sht3x bmp280-i2c scd4x bh1750 ti-ads1015 ina2xx mcp320x maxim_thermocouple pwm-pca9685 w1_therm)
sources=("$(realpath "$(dirname "$0")")"/modules/*.c)

dependency() {
  apt-cache depends "$1" | awk -v prefix="$2" '$1 == "Depends:" && index($2, prefix) == 1 && !found++ { print $2 }'
}

unpack_packages() {
  local meta="linux-image-$series-amd64" image headers
  apt-cache show "$meta" >/dev/null 2>&1 || meta=linux-image-amd64
  image="$(dependency "$meta" linux-image-)"
  release="${image#linux-image-}"
  headers="linux-headers-$release"
  apt-get download -qq "$image" "$headers" "$(dependency "$headers" linux-headers-)" \
    "$(dependency "$headers" linux-kbuild-)" "linux-source-$series" busybox-static
  mkdir -p tree/usr/lib
  ln -s usr/lib tree/lib
  for package in ./*.deb; do
    dpkg-deb --fsys-tarfile "$package" | tar -x --ignore-zeros --keep-directory-symlink -C tree
  done
}

# The lab's own, and those that Debian leaves out: gpio-sim, the interrupt simulator beneath it, and some chips' drivers.
build_modules() {
  local headers="$PWD/tree/usr/src/linux-headers-$release"
  mkdir sim
  tar -xf "tree/usr/src/linux-source-$series.tar.xz" -C sim --transform 's|.*/||' --wildcards \
    '*/drivers/gpio/gpio-sim.c' '*/drivers/gpio/gpiolib.h' '*/kernel/irq/irq_sim.c' \
    '*/drivers/hwmon/ina2xx.c' '*/drivers/pwm/pwm-pca9685.c' '*/drivers/iio/chemical/scd4x.c' \
    '*/drivers/iio/light/bh1750.c' '*/drivers/iio/temperature/maxim_thermocouple.c'
  cp "${sources[@]}" sim
  # irq_to_desc is not exported to modules.
  sed -i 's/handle_simple_irq(irq_to_desc(irqnum))/generic_handle_irq(irqnum)/' sim/irq_sim.c
  printf '#include <linux/module.h>\nMODULE_LICENSE("GPL");\nMODULE_DESCRIPTION("irq_sim");\n' >>sim/irq_sim.c
  # As it comes, only a device tree can name this driver's chip.
  sed -i 's/\.probe = scd4x_probe,/& .id_table = (const struct i2c_device_id[]){ { "scd41" }, {} },/' sim/scd4x.c
  basename -s .c sim/*.c | sed 's/.*/obj-m += &.o/' >sim/Kbuild
  sed -i "s| /usr/src/| $PWD/tree/usr/src/|" "$headers/Makefile"
  make -s -j "$(nproc)" -C "$headers" M="$PWD/sim" CONFIG_DEBUG_INFO_BTF_MODULES= modules
  cp sim/*.ko "tree/usr/lib/modules/$release/kernel/"
}

pack_modules() {
  local folder="usr/lib/modules/$release"
  depmod -b tree "$release"
  mkdir -p "pack/$folder"
  ln -s usr/lib pack/lib
  modprobe -d tree -S "$release" --show-depends -a "${modules[@]}" |
    awk '$1 == "insmod" { print $2 }' | sort -u | xargs cp -t "pack/$folder"
  unxz "pack/$folder"/*.xz
  cp "tree/$folder"/modules.{order,builtin,builtin.modinfo} "pack/$folder"
  depmod -b pack "$release"
  bsdtar -cf modules.cpio --format newc --uid 0 --gid 0 -C pack usr
}

pack_initrd() {
  mkdir -p pack/{bin,dev,disk}
  cp "$(find tree -type f -path '*bin/busybox')" pack/bin
  cat >pack/init <<'INIT'
#!/bin/busybox sh
busybox mount -t devtmpfs none /dev
busybox modprobe -a virtio_pci virtio_blk crc32c_generic ext4
until busybox mount -t ext4 /dev/vda /disk; do busybox sleep 0.1; done
exec busybox switch_root /disk /lib/systemd/systemd
INIT
  chmod +x pack/init
  bsdtar -cf initrd --format newc --uid 0 --gid 0 -C pack .
}

# The places are those of the x86 boot protocol. The payload's last four bytes are not part of its stream.
unpack_kernel() {
  local image="tree/boot/vmlinuz-$release" sectors offset length
  sectors="$(od -An -j 0x1f1 -N 1 -tu1 "$image")"
  read -r offset length < <(od -An -j 0x248 -N 8 -tu4 "$image")
  dd if="$image" iflag=skip_bytes,count_bytes bs=1M skip=$(((sectors + 1) * 512 + offset)) count=$((length - 4)) \
    status=none | bsdcat >vmlinux
}

build() {
  unpack_packages
  build_modules
  pack_modules
  pack_initrd
  unpack_kernel
  rm -rf tree sim pack ./*.deb
}

cached kernel build "${sources[@]}"
