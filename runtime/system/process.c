/* System calls on processes, users and groups. */
#include <grp.h>
#include <pwd.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "system/system.h"

PRIMITIVE(writes) long sys_getpid(void) { return getpid(); }
PRIMITIVE(writes) long sys_getppid(void) { return getppid(); }
PRIMITIVE(writes) long sys_getpgid(long pid) { return checked(getpgid(pid)); }
PRIMITIVE(writes) long sys_setpgid(long pid, long group) { return checked(setpgid(pid, group)); }
PRIMITIVE(writes) long sys_getsid(long pid) { return checked(getsid(pid)); }
PRIMITIVE(writes) long sys_setsid(void) { return checked(setsid()); }
PRIMITIVE(writes) long sys_fork(void) { return checked(fork()); }

/* [pid, status]; the pid is zero if no child has changed. */
PRIMITIVE(writes) VALUE sys_waitpid(long pid, long flags) {
  int status = 0;
  long changed = waitpid(pid, &status, flags);
  return changed < 0 ? last_error() : ARRAY_OF(box_fixnum(changed), box_fixnum(status));
}

/* [exit status, fatal signal, stopping signal, whether it dumped core], each nil where it does not apply. */
PRIMITIVE(allocates) VALUE wait_status_parts(long word) {
  int status = word; /* given a long, musl's macros take success for a signal */
  return ARRAY_OF(WIFEXITED(status) ? box_fixnum(WEXITSTATUS(status)) : NIL,
                  WIFSIGNALED(status) ? box_fixnum(WTERMSIG(status)) : NIL,
                  WIFSTOPPED(status) ? box_fixnum(WSTOPSIG(status)) : NIL, box_bool(WCOREDUMP(status)));
}

/* The Array keeps the text alive. */
static char **c_strings(const Array *strings) {
  char **pointers = allocate_bytes((strings->length + 1) * sizeof *pointers);
  for (long index = 0; index < strings->length; index++) {
    pointers[index] = string_to_c((String *)array_get(strings, index));
  }
  pointers[strings->length] = NULL;
  return pointers;
}

/* Both Arrays hold Strings. */
PRIMITIVE(writes) long sys_execve(String *path, Array *arguments, Array *environment) {
  return checked(execve(string_to_c(path), c_strings(arguments), c_strings(environment)));
}

static VALUE box_seconds(struct timeval time) { return box_float(time.tv_sec + time.tv_usec / 1e6); }

/* User and system time of the process, and then of its children. */
PRIMITIVE(writes) VALUE sys_times(void) {
  struct rusage own, children;
  getrusage(RUSAGE_SELF, &own);
  getrusage(RUSAGE_CHILDREN, &children);
  return ARRAY_OF(box_seconds(own.ru_utime), box_seconds(own.ru_stime), box_seconds(children.ru_utime),
                  box_seconds(children.ru_stime));
}

/* In these two, -1 is RLIM_INFINITY. */
PRIMITIVE(writes) VALUE sys_getrlimit(long resource) {
  struct rlimit limit;
  if (getrlimit(resource, &limit) < 0) return last_error();
  return ARRAY_OF(box_word(limit.rlim_cur), box_word(limit.rlim_max));
}

PRIMITIVE(writes) long sys_setrlimit(long resource, long soft, long hard) {
  return checked(setrlimit(resource, &(struct rlimit){soft, hard}));
}

/* In an Array, since a priority may be negative. */
PRIMITIVE(writes) VALUE sys_getpriority(long which, long who) {
  errno = 0;
  int priority = getpriority(which, who);
  return errno ? last_error() : ARRAY_OF(box_fixnum(priority));
}

PRIMITIVE(writes) long sys_setpriority(long which, long who, long priority) {
  return checked(setpriority(which, who, priority));
}

/* [real, effective, saved] */
PRIMITIVE(writes) VALUE sys_get_ids(bool of_group) {
  uid_t real, effective, saved;
  if (of_group) getresgid(&real, &effective, &saved);
  else getresuid(&real, &effective, &saved);
  return ARRAY_OF(box_fixnum(real), box_fixnum(effective), box_fixnum(saved));
}

/* In these three, -1 leaves an id as it is. */
PRIMITIVE(writes) long sys_set_ids(bool of_group, long real, long effective, long saved) {
  return checked(of_group ? setresgid(real, effective, saved) : setresuid(real, effective, saved));
}

PRIMITIVE(writes) long sys_set_id_pair(bool of_group, long real, long effective) {
  return checked(of_group ? setregid(real, effective) : setreuid(real, effective));
}

PRIMITIVE(writes) long sys_set_id(bool of_group, long id) { return checked(of_group ? setgid(id) : setuid(id)); }

PRIMITIVE(writes) Array *sys_getgroups(void) {
  int count = getgroups(0, NULL);
  gid_t *groups = allocate_bytes(count * sizeof *groups);
  count = getgroups(count, groups);
  Array *ids = array_new(0);
  for (int index = 0; index < count; index++) array_push(ids, box_fixnum(groups[index]));
  return ids;
}

PRIMITIVE(writes) long sys_setgroups(Array *ids) {
  gid_t *groups = allocate_bytes(ids->length * sizeof *groups);
  for (long index = 0; index < ids->length; index++) groups[index] = unbox_fixnum(array_get(ids, index));
  return checked(setgroups(ids->length, groups));
}

PRIMITIVE(writes) long sys_initgroups(String *user, long gid) { return checked(initgroups(string_to_c(user), gid)); }

/* [id, home directory] of the user with this name or id, or nil. */
PRIMITIVE(writes) VALUE user_lookup(VALUE user) {
  struct passwd *entry = is_string(user) ? getpwnam(string_to_c((String *)user)) : getpwuid(unbox_fixnum(user));
  return entry ? ARRAY_OF(box_fixnum(entry->pw_uid), binary_string(entry->pw_dir)) : NIL;
}

PRIMITIVE(writes) VALUE group_lookup(String *name) {
  struct group *entry = getgrnam(string_to_c(name));
  return entry ? box_fixnum(entry->gr_gid) : NIL;
}
