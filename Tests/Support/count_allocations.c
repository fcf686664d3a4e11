// Preloaded into a process, this counts its heap allocations in the file that ALLOCATION_COUNT_FILE names, where a
// test can read the counts at any moment: those of every thread, those of the loop's, and the blocks and the bytes
// now in use.
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <unistd.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *pointer, size_t size);
void __libc_free(void *pointer);
void *__libc_memalign(size_t alignment, size_t size);

static atomic_ulong before_mapping[4];
static atomic_ulong *allocations = before_mapping;
static _Thread_local bool is_the_loop __attribute__((tls_model("initial-exec")));

// The loop is known by its waiting, for which it has more room than libdispatch has.
int epoll_wait(int epoll, struct epoll_event *events, int capacity, int timeout) {
  if (capacity >= 64) is_the_loop = true;
  return epoll_pwait(epoll, events, capacity, timeout, NULL);
}

__attribute__((constructor)) static void map_count(void) {
  const char *path = getenv("ALLOCATION_COUNT_FILE");
  int file = path ? open(path, O_RDWR | O_CREAT, 0600) : -1;
  if (file < 0 || ftruncate(file, sizeof before_mapping) < 0) abort();
  allocations = mmap(NULL, sizeof before_mapping, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (allocations == MAP_FAILED) abort();
  close(file);
}

// For a process that must note the count at an exact moment of its own.
long allocations_on_the_loop(void) { return (long)allocations[1]; }

static void *counted(void *pointer) {
  allocations[0]++;
  if (pointer) allocations[2]++;
  allocations[3] += malloc_usable_size(pointer);
  if (is_the_loop) allocations[1]++;
  return pointer;
}

static void *released(void *pointer) {
  if (pointer) allocations[2]--;
  allocations[3] -= malloc_usable_size(pointer);
  return pointer;
}

void *malloc(size_t size) { return counted(__libc_malloc(size)); }
void *calloc(size_t count, size_t size) { return counted(__libc_calloc(count, size)); }
void *memalign(size_t alignment, size_t size) { return counted(__libc_memalign(alignment, size)); }
void *aligned_alloc(size_t alignment, size_t size) { return memalign(alignment, size); }
void *realloc(void *pointer, size_t size) { return counted(__libc_realloc(released(pointer), size)); }
void free(void *pointer) { __libc_free(released(pointer)); }

int posix_memalign(void **result, size_t alignment, size_t size) {
  *result = memalign(alignment, size);
  return *result ? 0 : ENOMEM;
}
