/* The user and group databases and the system's configuration, for Etc. */
#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "collection/array.h"
#include "string/bytes.h"

static VALUE text(const char *bytes) { return (VALUE)string_from_c(bytes ? bytes : "", ENCODING_UTF8); }

#define LIST(...) \
  ({ \
    const VALUE items[] = {__VA_ARGS__}; \
    (VALUE) array_from(items, sizeof items / sizeof *items); \
  })

/* The fields of the user with this name or id, or with nil of the next one; nil if there is none. */
PRIMITIVE(writes) VALUE account_user(VALUE key) {
  const struct passwd *user = key == NIL       ? getpwent()
                              : is_string(key) ? getpwnam(string_to_c((String *)key))
                                               : getpwuid(unbox_fixnum(key));
  if (!user) return NIL;
  return LIST(text(user->pw_name), text(user->pw_passwd), box_fixnum(user->pw_uid), box_fixnum(user->pw_gid),
              text(user->pw_gecos), text(user->pw_dir), text(user->pw_shell));
}

/* The same for a group. */
PRIMITIVE(writes) VALUE account_group(VALUE key) {
  const struct group *group = key == NIL       ? getgrent()
                              : is_string(key) ? getgrnam(string_to_c((String *)key))
                                               : getgrgid(unbox_fixnum(key));
  if (!group) return NIL;
  Array *members = array_new(0);
  for (char **member = group->gr_mem; *member; member++) array_push(members, text(*member));
  return LIST(text(group->gr_name), text(group->gr_passwd), box_fixnum(group->gr_gid), (VALUE)members);
}

/* Makes the next entry the first again. */
PRIMITIVE(writes) void accounts_close(bool of_groups) { of_groups ? endgrent() : endpwent(); }

PRIMITIVE(writes) VALUE account_login(void) {
  const char *name = getlogin();
  return name ? text(name) : NIL;
}

PRIMITIVE(writes) VALUE system_identity(void) {
  struct utsname names;
  uname(&names);
  return LIST(text(names.sysname), text(names.nodename), text(names.release), text(names.version), text(names.machine));
}

/* These three give nil for no limit, and minus errno for an error. */
static VALUE limit(long result) { return result != -1 ? box_fixnum(result) : errno ? box_fixnum(-errno) : NIL; }

PRIMITIVE(writes) VALUE system_limit(long name) {
  errno = 0;
  return limit(sysconf(name));
}

PRIMITIVE(writes) VALUE file_limit(long descriptor, long name) {
  errno = 0;
  return limit(fpathconf(descriptor, name));
}

PRIMITIVE(writes) VALUE system_setting(long name) {
  errno = 0;
  size_t size = confstr(name, NULL, 0);
  if (size == 0) return limit(-1);
  char *buffer = allocate_bytes(size);
  confstr(name, buffer, size);
  return text(buffer);
}
