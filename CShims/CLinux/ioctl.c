#include <sys/ioctl.h>

#include "CLinux.h"

int sprocket_ioctl(int descriptor, unsigned long request, void *argument) {
  return ioctl(descriptor, request, argument);
}
