/* Lets an executable that is linked with a recent glibc run on 2.28. Each dynamic one compiles this as a file of its own.
 *
 * A linker binds each name to its newest version, which an older library lacks. So the executable defines those names
 * itself, as jumps to their first versions. Only a function whose versions take and give the same may be listed. Any
 * other that C code uses still links, and raises the version that the executable needs.
 */
#include <fcntl.h>
#include <sys/syscall.h>

#if defined(__x86_64__)
#define FIRST_VERSION "GLIBC_2.2.5"
#define SINCE(version) "GLIBC_" version
#define JUMP(name) "jmp *" name "@GOTPCREL(%rip)"
#else
#define FIRST_VERSION "GLIBC_2.17"
#define SINCE(version) FIRST_VERSION
#define JUMP(name) "b " name
#endif

#define FORWARD(name, target, version) \
  __asm__(".symver former_" #name ", " #target "@" version "\n" \
          ".pushsection .text." #name ", \"ax\"\n" \
          ".weak " #name "\n.hidden " #name "\n.type " #name ", %function\n" \
          #name ": " JUMP("former_" #name) "\n" \
          ".popsection");
#define KEEP(name) FORWARD(name, name, FIRST_VERSION)
#define KEEP_SINCE(name, version) FORWARD(name, name, SINCE(version))

/* Their new versions only leave out a way of reporting errors that nothing turns on. */
KEEP(exp) KEEP(exp2) KEEP(log) KEEP(log2) KEEP(pow) KEEP(hypot) KEEP(hypotf) KEEP(fmod) KEEP(fmodf)

/* These moved to libc from other libraries. */
KEEP(dlopen) KEEP(dlsym) KEEP(dlvsym) KEEP(dlclose) KEEP(dlerror) KEEP(dladdr)
KEEP(pthread_create) KEEP(pthread_join) KEEP(pthread_detach) KEEP(pthread_kill) KEEP(pthread_once) KEEP(pthread_sigmask)
KEEP(pthread_attr_setstacksize) KEEP(pthread_attr_getstacksize) KEEP(pthread_attr_getstack) KEEP(pthread_getattr_np)
KEEP(pthread_key_create) KEEP(pthread_key_delete) KEEP(pthread_getspecific) KEEP(pthread_setspecific)
KEEP(pthread_mutex_trylock) KEEP(pthread_mutexattr_init) KEEP(pthread_mutexattr_settype) KEEP(pthread_mutexattr_destroy)
KEEP(pthread_rwlock_init) KEEP(pthread_rwlock_destroy) KEEP(pthread_rwlock_rdlock) KEEP(pthread_rwlock_wrlock)
KEEP(pthread_rwlock_unlock) KEEP(sem_init) KEEP(sem_destroy) KEEP(sem_post) KEEP(sem_wait) KEEP(sem_trywait)
KEEP_SINCE(pthread_condattr_setclock, "2.3.3") KEEP_SINCE(pthread_setname_np, "2.12")

/* The headers of glibc 2.38 ask for these, which also read C23's `0b`. Our C is C11. */
FORWARD(__isoc23_strtol, strtol, FIRST_VERSION) FORWARD(__isoc23_strtoul, strtoul, FIRST_VERSION)
FORWARD(__isoc23_strtoll, strtoll, FIRST_VERSION) FORWARD(__isoc23_strtoull, strtoull, FIRST_VERSION)
FORWARD(__isoc23_sscanf, __isoc99_sscanf, SINCE("2.7"))

/* Before glibc 2.33 these had other names. A `struct stat` is the kernel's own. */
long syscall(long number, ...);
#define OWN __attribute__((weak, visibility("hidden")))
#define DEFINE_STAT(suffix) \
  OWN int stat##suffix(const char *path, void *status) { return syscall(SYS_newfstatat, AT_FDCWD, path, status, 0); } \
  OWN int lstat##suffix(const char *path, void *status) { \
    return syscall(SYS_newfstatat, AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW); \
  } \
  OWN int fstat##suffix(int descriptor, void *status) { return syscall(SYS_fstat, descriptor, status); }
DEFINE_STAT()
DEFINE_STAT(64)

/* Since glibc 2.34 the start-up code leaves the constructors for the library to find, which an older one does not do. */
typedef void Constructor(int argc, char **argv, char **environment);
extern Constructor *const __init_array_start[], *const __init_array_end[];

static void construct(int argc, char **argv, char **environment) {
  for (Constructor *const *each = __init_array_start; each < __init_array_end; each++) (*each)(argc, argv, environment);
}

typedef int Start(void *main, int argc, char **argv, Constructor *first, void *last, void *loader_last, void *stack);
Start former_start;
__asm__(".symver former_start, __libc_start_main@" FIRST_VERSION);

OWN int __libc_start_main(void *main, int argc, char **argv, Constructor *first, void *last, void *loader_last, void *stack) {
  return former_start(main, argc, argv, first ?: construct, last, loader_last, stack);
}
