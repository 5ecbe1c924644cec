/* The system calls that each `require` makes, in as few steps as they can take. */
#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "profile/checksum.h"
#include "system/system.h"

/* Two changes this close may leave the same time on a file. */
#define COARSEST_CLOCK_SECONDS 2

#define READABLE_BY_ALL (S_IRUSR | S_IRGRP | S_IROTH)

PRIMITIVE(writes) bool is_loadable_file(String *path) {
  struct stat status;
  if (stat(string_to_c(path), &status) < 0 || S_ISDIR(status.st_mode)) return false;
  return (status.st_mode & READABLE_BY_ALL) == READABLE_BY_ALL || eaccess(string_to_c(path), R_OK) == 0;
}

/* Bytes that change whenever the file or folder does, or nil if its status cannot promise that. A time in whole seconds is likely
 * to come from a file system that was made in one go, and whose next version will have the same. */
PRIMITIVE(writes) VALUE file_stamp(String *path) {
  struct stat status;
  if (stat(string_to_c(path), &status) < 0) return binary_string("absent");
  if (!(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)) || status.st_ctim.tv_nsec == 0) return NIL;
  if (time(NULL) - status.st_ctim.tv_sec <= COARSEST_CLOCK_SECONDS) return NIL;
  const long fields[] = {status.st_dev, status.st_ino, status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                         status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
  return (VALUE)string_new((const char *)fields, sizeof fields, ENCODING_BINARY);
}

/* -1 unless it is a regular file. */
PRIMITIVE(writes) long regular_file_size(String *path) {
  struct stat status;
  return stat(string_to_c(path), &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : -1;
}

static String *read_own_file(int descriptor, long user) {
  struct stat status;
  if (fstat(descriptor, &status) < 0 || status.st_uid != user || !heap_can_allocate(status.st_size)) return NULL;
  String *bytes = string_buffer(status.st_size, ENCODING_BINARY);
  if (read(descriptor, string_modify(bytes, status.st_size), status.st_size) != status.st_size) return NULL;
  bytes->length = status.st_size;
  return bytes;
}

/* An entry is its contents, their checksum and its key. Nil unless it is whole, this user's, and has this key. */
PRIMITIVE(writes) VALUE cache_entry_read(String *file, String *key, long user) {
  int descriptor = open(string_to_c(file), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return NIL;
  String *entry = read_own_file(descriptor, user);
  close(descriptor);
  long checksum, length = entry ? entry->length - key->length - (long)sizeof checksum : -1;
  if (length < 0 || memcmp(entry->bytes + length + sizeof checksum, key->bytes, key->length) != 0) return NIL;
  memcpy(&checksum, entry->bytes + length, sizeof checksum);
  entry->length = length;
  return checksum == bytes_checksum(entry->bytes, length) ? (VALUE)entry : NIL;
}

/* The bytes after the last slash. */
PRIMITIVE(allocates) String *path_last_part(String *path) {
  const char *slash = memrchr(path->bytes, '/', path->length), *start = slash ? slash + 1 : path->bytes;
  return string_new(start, path->bytes + path->length - start, ENCODING_BINARY);
}
