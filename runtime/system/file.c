/* System calls on files and directories. A `target` is a path or a descriptor. */
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "system/system.h"

static int link_flags(bool follow) { return follow ? 0 : AT_SYMLINK_NOFOLLOW; }

PRIMITIVE(writes) long sys_access(String *path, long mode, bool effective) {
  return checked(effective ? eaccess(string_to_c(path), mode) : access(string_to_c(path), mode));
}

PRIMITIVE(writes) long sys_chmod(VALUE target, long mode, bool follow) {
  if (!is_string(target)) return checked(fchmod(unbox_fixnum(target), mode));
  return checked(fchmodat(AT_FDCWD, string_to_c((String *)target), mode, link_flags(follow)));
}

PRIMITIVE(writes) long sys_chown(VALUE target, long owner, long group, bool follow) {
  if (!is_string(target)) return checked(fchown(unbox_fixnum(target), owner, group));
  return checked(fchownat(AT_FDCWD, string_to_c((String *)target), owner, group, link_flags(follow)));
}

static struct timespec timespec_or_now(VALUE time) {
  if (time == NIL) return (struct timespec){.tv_nsec = UTIME_NOW};
  return (struct timespec){unbox_fixnum(array_get((Array *)time, 0)), unbox_fixnum(array_get((Array *)time, 1))};
}

/* Each time is [seconds, nanoseconds], or nil for now. */
PRIMITIVE(writes) long sys_utime(String *path, VALUE accessed, VALUE modified, bool follow) {
  struct timespec times[] = {timespec_or_now(accessed), timespec_or_now(modified)};
  return checked(utimensat(AT_FDCWD, string_to_c(path), times, link_flags(follow)));
}

PRIMITIVE(writes) long sys_unlink(String *path) { return checked(unlink(string_to_c(path))); }
PRIMITIVE(writes) long sys_rename(String *from, String *to) {
  return checked(rename(string_to_c(from), string_to_c(to)));
}
PRIMITIVE(writes) long sys_link(String *from, String *to) { return checked(link(string_to_c(from), string_to_c(to))); }
PRIMITIVE(writes) long sys_symlink(String *from, String *to) {
  return checked(symlink(string_to_c(from), string_to_c(to)));
}
PRIMITIVE(writes) long sys_truncate(String *path, long length) { return checked(truncate(string_to_c(path), length)); }
PRIMITIVE(writes) long sys_mkfifo(String *path, long mode) { return checked(mkfifo(string_to_c(path), mode)); }
PRIMITIVE(writes) long sys_mkdir(String *path, long mode) { return checked(mkdir(string_to_c(path), mode)); }
PRIMITIVE(writes) long sys_rmdir(String *path) { return checked(rmdir(string_to_c(path))); }
PRIMITIVE(writes) long sys_chroot(String *path) { return checked(chroot(string_to_c(path))); }
PRIMITIVE(writes) long sys_umask(long mask) { return umask(mask); }

PRIMITIVE(writes) long sys_chdir(VALUE target) {
  return checked(is_string(target) ? chdir(string_to_c((String *)target)) : fchdir(unbox_fixnum(target)));
}

PRIMITIVE(writes) VALUE sys_readlink(String *path) {
  char target[PATH_MAX];
  long length = readlink(string_to_c(path), target, sizeof target);
  return length < 0 ? last_error() : (VALUE)string_new(target, length, ENCODING_BINARY);
}

static VALUE take_allocated(char *text) {
  if (!text) return last_error();
  VALUE string = binary_string(text);
  free(text);
  return string;
}

PRIMITIVE(writes) VALUE sys_realpath(String *path) { return take_allocated(realpath(string_to_c(path), NULL)); }
PRIMITIVE(writes) VALUE sys_getcwd(void) { return take_allocated(getcwd(NULL, 0)); }

/* An absolute path without its empty, "." and ".." components. Leading slashes stay, unless ".." climbs back to them. */
PRIMITIVE(allocates) String *path_normalize(String *path) {
  char *result = allocate_bytes(path->length);
  const char *next = path->bytes, *end = next + path->length;
  long length = 0;
  for (; next < end && *next == '/'; next++) result[length++] = '/';
  long root = length;
  while (next < end) {
    const char *name = next, *stop = memchr(next, '/', end - next) ?: end;
    next = stop + 1;
    if (stop - name == 2 && name[0] == '.' && name[1] == '.') {
      if (length == root) continue;
      while (length > root && result[--length] != '/') continue;
      if (length == root && root > 0) length = root = 1;
    } else if (stop > name && !(stop - name == 1 && *name == '.')) {
      if (length > root) result[length++] = '/';
      memcpy(result + length, name, stop - name);
      length += stop - name;
    }
  }
  return string_new(result, length, string_encoding(path));
}

typedef struct Directory {
  Foreign foreign;
  DIR *handle; /* NULL once closed */
} Directory;

static DIR *handle_of(Foreign *directory) { return ((Directory *)directory)->handle; }

PRIMITIVE(writes) long directory_close(Foreign *directory) {
  DIR *handle = handle_of(directory);
  ((Directory *)directory)->handle = NULL;
  return handle ? checked(closedir(handle)) : 0;
}

static void finalize_directory(Foreign *directory) { directory_close(directory); }

static const ForeignType directory_type = {"directory", NULL, finalize_directory};

PRIMITIVE(writes) VALUE directory_open(VALUE target) {
  DIR *handle = is_string(target) ? opendir(string_to_c((String *)target)) : fdopendir(unbox_fixnum(target));
  if (!handle) return last_error();
  Directory *directory = foreign_new(&directory_type, sizeof *directory);
  directory->handle = handle;
  heap_count_external(32768);
  return (VALUE)directory;
}

/* The rest need an open directory. */

/* [name, DT_ constant], or nil at the end. */
PRIMITIVE(writes) VALUE directory_read(Foreign *directory) {
  struct dirent *entry = readdir(handle_of(directory));
  return entry ? ARRAY_OF(binary_string(entry->d_name), box_fixnum(entry->d_type)) : NIL;
}

PRIMITIVE(reads) long directory_descriptor(Foreign *directory) { return dirfd(handle_of(directory)); }
PRIMITIVE(writes) Word directory_tell(Foreign *directory) { return telldir(handle_of(directory)); }
PRIMITIVE(writes) void directory_rewind(Foreign *directory) { rewinddir(handle_of(directory)); }

/* A position may need all 64 bits, so it comes in halves. */
PRIMITIVE(writes) void directory_seek(Foreign *directory, long high, long low) {
  seekdir(handle_of(directory), (unsigned long)high << 32 | low);
}
