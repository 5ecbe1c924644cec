/* The system's numbers, by name. */
#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "number/integer.h"
#include "object/constant.h"
#include "platform/messages.h"
#include "object/symbol.h"
#include "system/constants.h"
#include "system/system.h"

/* Where two names share a number, the usual one comes first. */
static const NamedNumber errors[] = {
  NAMED(EPERM), NAMED(ENOENT), NAMED(ESRCH), NAMED(EINTR), NAMED(EIO), NAMED(ENXIO), NAMED(E2BIG), NAMED(ENOEXEC),
  NAMED(EBADF), NAMED(ECHILD), NAMED(EAGAIN), NAMED(EWOULDBLOCK), NAMED(ENOMEM), NAMED(EACCES), NAMED(EFAULT),
  NAMED(ENOTBLK), NAMED(EBUSY), NAMED(EEXIST), NAMED(EXDEV), NAMED(ENODEV), NAMED(ENOTDIR), NAMED(EISDIR),
  NAMED(EINVAL), NAMED(ENFILE), NAMED(EMFILE), NAMED(ENOTTY), NAMED(ETXTBSY), NAMED(EFBIG), NAMED(ENOSPC),
  NAMED(ESPIPE), NAMED(EROFS), NAMED(EMLINK), NAMED(EPIPE), NAMED(EDOM), NAMED(ERANGE), NAMED(EDEADLK),
  NAMED(EDEADLOCK), NAMED(ENAMETOOLONG), NAMED(ENOLCK), NAMED(ENOSYS), NAMED(ENOTEMPTY), NAMED(ELOOP), NAMED(ENOMSG),
  NAMED(EIDRM), NAMED(ECHRNG), NAMED(EL2NSYNC), NAMED(EL3HLT), NAMED(EL3RST), NAMED(ELNRNG), NAMED(EUNATCH),
  NAMED(ENOCSI), NAMED(EL2HLT), NAMED(EBADE), NAMED(EBADR), NAMED(EXFULL), NAMED(ENOANO), NAMED(EBADRQC),
  NAMED(EBADSLT), NAMED(EBFONT), NAMED(ENOSTR), NAMED(ENODATA), NAMED(ETIME), NAMED(ENOSR), NAMED(ENONET),
  NAMED(ENOPKG), NAMED(EREMOTE), NAMED(ENOLINK), NAMED(EADV), NAMED(ESRMNT), NAMED(ECOMM), NAMED(EPROTO),
  NAMED(EMULTIHOP), NAMED(EDOTDOT), NAMED(EBADMSG), NAMED(EOVERFLOW), NAMED(ENOTUNIQ), NAMED(EBADFD), NAMED(EREMCHG),
  NAMED(ELIBACC), NAMED(ELIBBAD), NAMED(ELIBSCN), NAMED(ELIBMAX), NAMED(ELIBEXEC), NAMED(EILSEQ), NAMED(ERESTART),
  NAMED(ESTRPIPE), NAMED(EUSERS), NAMED(ENOTSOCK), NAMED(EDESTADDRREQ), NAMED(EMSGSIZE), NAMED(EPROTOTYPE),
  NAMED(ENOPROTOOPT), NAMED(EPROTONOSUPPORT), NAMED(ESOCKTNOSUPPORT), NAMED(ENOTSUP), NAMED(EOPNOTSUPP),
  NAMED(EPFNOSUPPORT), NAMED(EAFNOSUPPORT), NAMED(EADDRINUSE), NAMED(EADDRNOTAVAIL), NAMED(ENETDOWN),
  NAMED(ENETUNREACH), NAMED(ENETRESET), NAMED(ECONNABORTED), NAMED(ECONNRESET), NAMED(ENOBUFS), NAMED(EISCONN),
  NAMED(ENOTCONN), NAMED(ESHUTDOWN), NAMED(ETOOMANYREFS), NAMED(ETIMEDOUT), NAMED(ECONNREFUSED), NAMED(EHOSTDOWN),
  NAMED(EHOSTUNREACH), NAMED(EALREADY), NAMED(EINPROGRESS), NAMED(ESTALE), NAMED(EUCLEAN), NAMED(ENOTNAM),
  NAMED(ENAVAIL), NAMED(EISNAM), NAMED(EREMOTEIO), NAMED(EDQUOT), NAMED(ENOMEDIUM), NAMED(EMEDIUMTYPE),
  NAMED(ECANCELED), NAMED(ENOKEY), NAMED(EKEYEXPIRED), NAMED(EKEYREVOKED), NAMED(EKEYREJECTED), NAMED(EOWNERDEAD),
  NAMED(ENOTRECOVERABLE), NAMED(ERFKILL), NAMED(EHWPOISON),
  {0},
};

static const NamedNumber signals[] = {
  NAMED(SIGHUP), NAMED(SIGINT), NAMED(SIGQUIT), NAMED(SIGILL), NAMED(SIGTRAP), NAMED(SIGABRT), NAMED(SIGIOT),
  NAMED(SIGFPE), NAMED(SIGKILL), NAMED(SIGBUS), NAMED(SIGSEGV), NAMED(SIGSYS), NAMED(SIGPIPE), NAMED(SIGALRM),
  NAMED(SIGTERM), NAMED(SIGURG), NAMED(SIGSTOP), NAMED(SIGTSTP), NAMED(SIGCONT), NAMED(SIGCHLD), {"SIGCLD", SIGCHLD, false},
  NAMED(SIGTTIN), NAMED(SIGTTOU), NAMED(SIGIO), NAMED(SIGXCPU), NAMED(SIGXFSZ), NAMED(SIGVTALRM), NAMED(SIGPROF),
  NAMED(SIGWINCH), NAMED(SIGUSR1), NAMED(SIGUSR2), NAMED(SIGPWR), NAMED(SIGPOLL),
  {0},
};

static const NamedNumber files[] = {
  NAMED(O_RDONLY), NAMED(O_WRONLY), NAMED(O_RDWR), NAMED(O_APPEND), NAMED(O_CREAT), NAMED(O_EXCL), NAMED(O_NONBLOCK),
  NAMED(O_TRUNC), NAMED(O_NOCTTY), NAMED(O_SYNC), NAMED(O_DSYNC), NAMED(O_RSYNC), NAMED(O_NOFOLLOW), NAMED(O_DIRECT),
  NAMED(O_TMPFILE), NAMED(O_NOATIME), NAMED(LOCK_SH), NAMED(LOCK_EX), NAMED(LOCK_UN), NAMED(LOCK_NB),
  {0},
};

static const NamedNumber seeks[] = {
  NAMED(SEEK_SET), NAMED(SEEK_CUR), NAMED(SEEK_END), NAMED(SEEK_DATA), NAMED(SEEK_HOLE),
  {0},
};

static const NamedNumber processes[] = {
  NAMED(WNOHANG), NAMED(WUNTRACED), NAMED(PRIO_PROCESS), NAMED(PRIO_PGRP), NAMED(PRIO_USER), NAMED(RLIM_SAVED_MAX),
  NAMED(RLIM_INFINITY), NAMED(RLIM_SAVED_CUR), NAMED(RLIMIT_AS), NAMED(RLIMIT_CORE), NAMED(RLIMIT_CPU),
  NAMED(RLIMIT_DATA), NAMED(RLIMIT_FSIZE), NAMED(RLIMIT_MEMLOCK), NAMED(RLIMIT_MSGQUEUE), NAMED(RLIMIT_NICE),
  NAMED(RLIMIT_NOFILE), NAMED(RLIMIT_NPROC), NAMED(RLIMIT_RSS), NAMED(RLIMIT_RTPRIO), NAMED(RLIMIT_RTTIME),
  NAMED(RLIMIT_SIGPENDING), NAMED(RLIMIT_STACK), NAMED(CLOCK_REALTIME), NAMED(CLOCK_MONOTONIC),
  NAMED(CLOCK_PROCESS_CPUTIME_ID), NAMED(CLOCK_THREAD_CPUTIME_ID), NAMED(CLOCK_REALTIME_COARSE),
  NAMED(CLOCK_REALTIME_ALARM), NAMED(CLOCK_MONOTONIC_RAW), NAMED(CLOCK_MONOTONIC_COARSE), NAMED(CLOCK_BOOTTIME),
  NAMED(CLOCK_BOOTTIME_ALARM), NAMED(CLOCK_TAI),
  {0},
};

static const NamedNumber internal[] = {
  NAMED(O_ACCMODE), NAMED(O_DIRECTORY), NAMED(F_DUPFD), NAMED(F_DUPFD_CLOEXEC), NAMED(F_GETFD), NAMED(F_SETFD),
  NAMED(F_GETFL), NAMED(F_SETFL), NAMED(FD_CLOEXEC), NAMED(POLLIN), NAMED(POLLPRI), NAMED(POLLOUT), NAMED(POLLERR),
  NAMED(POLLHUP), NAMED(POLLNVAL), NAMED(R_OK), NAMED(W_OK), NAMED(X_OK), NAMED(S_IFMT), NAMED(S_IFREG),
  NAMED(S_IFDIR), NAMED(S_IFCHR), NAMED(S_IFBLK), NAMED(S_IFIFO), NAMED(S_IFLNK), NAMED(S_IFSOCK), NAMED(S_ISUID),
  NAMED(S_ISGID), NAMED(S_ISVTX), NAMED(DT_UNKNOWN), NAMED(DT_DIR), NAMED(DT_LNK), NAMED(PIPE_BUF), NAMED(NGROUPS_MAX),
  NAMED(F_SETLKW), NAMED(F_OFD_SETLKW), NAMED(CLOCK_THREAD_CPUTIME_ID),
  NAMED(POSIX_FADV_NORMAL), NAMED(POSIX_FADV_SEQUENTIAL), NAMED(POSIX_FADV_RANDOM), NAMED(POSIX_FADV_WILLNEED),
  NAMED(POSIX_FADV_DONTNEED), NAMED(POSIX_FADV_NOREUSE),
  {0},
};

static const NamedNumber *group_named(Symbol group) {
  if (group == SYMBOL("errors")) return errors;
  if (group == SYMBOL("signals")) return signals;
  if (group == SYMBOL("files")) return files;
  if (group == SYMBOL("sockets")) return socket_constants;
  if (group == SYMBOL("fcntl")) return fcntl_constants;
  if (group == SYMBOL("etc")) return etc_constants;
  if (group == SYMBOL("seeks")) return seeks;
  return group == SYMBOL("processes") ? processes : internal;
}

static Integer box_number(const NamedNumber *entry) {
  return entry->is_negative ? box_fixnum(entry->number) : integer_from_unsigned(entry->number);
}

/* Defines one group as constants of `module`, leaving `prefix` off the names that have it. */
PRIMITIVE(writes) void define_system_constants(Module *module, Symbol group, String *prefix) {
  for (const NamedNumber *entry = group_named(group); entry->name; entry++) {
    long skipped = strncmp(entry->name, prefix->bytes, prefix->length) ? 0 : prefix->length;
    constant_store(module, symbol_from_c(entry->name + skipped), box_number(entry));
  }
}

/* Nil if the group has no such name. */
PRIMITIVE(reads) VALUE system_constant(Symbol group, Symbol name) {
  const SymbolEntry *wanted = symbol_entry(name);
  for (const NamedNumber *entry = group_named(group); entry->name; entry++)
    if (strlen(entry->name) == wanted->length && !memcmp(entry->name, wanted->bytes, wanted->length))
      return box_number(entry);
  return NIL;
}

/* [[name, number], ...] */
PRIMITIVE(allocates) Array *system_constants(Symbol group) {
  Array *pairs = array_new(0);
  for (const NamedNumber *entry = group_named(group); entry->name; entry++)
    array_push(pairs, ARRAY_OF(symbol_from_c(entry->name), box_number(entry)));
  return pairs;
}

PRIMITIVE(allocates) String *sys_strerror(long number) {
  return string_from_c(error_message(number), ENCODING_UTF8);
}
