/* Looking names and addresses up. Each lookup fails with an EAI_ code. An `address` is a struct sockaddr in a String. */
#include <netdb.h>
#include <stdlib.h>

#include "platform/background.h"
#include "platform/messages.h"

enum { FAMILY, TYPE, PROTOCOL, FLAGS, HOST_PLACE, SERVICE_PLACE };

static long look_up_addresses(Job *job) {
  const long *given = job->operands;
  struct addrinfo hints = {.ai_flags = given[FLAGS], .ai_family = given[FAMILY], .ai_socktype = given[TYPE], .ai_protocol = given[PROTOCOL]};
  struct addrinfo *list;
  int code = getaddrinfo(given[HOST_PLACE] < 0 ? NULL : job->bytes + given[HOST_PLACE],
                         given[SERVICE_PLACE] < 0 ? NULL : job->bytes + given[SERVICE_PLACE], &hints, &list);
  if (code == 0) job->product = list;
  return code;
}

static VALUE list_addresses(Job *job) {
  if (job->result) return box_fixnum(job->result);
  Array *found = array_new(0);
  /* musl names every entry, asked or not. */
  const struct addrinfo *named = job->operands[FLAGS] & AI_CANONNAME ? job->product : NULL;
  for (const struct addrinfo *entry = job->product; entry; entry = entry->ai_next)
    array_push(found, ARRAY_OF((VALUE)string_new((const char *)entry->ai_addr, entry->ai_addrlen, ENCODING_BINARY),
                               box_fixnum(entry->ai_family), box_fixnum(entry->ai_socktype), box_fixnum(entry->ai_protocol),
                               entry == named && entry->ai_canonname ? binary_string(entry->ai_canonname) : NIL));
  return (VALUE)found;
}

static void free_addresses(Job *job) {
  if (job->product) freeaddrinfo(job->product);
}

static long look_up_names(Job *job) {
  char *host = job->bytes + job->length, *service = host + NI_MAXHOST;
  return getnameinfo((struct sockaddr *)job->bytes, job->length, host, NI_MAXHOST, service, NI_MAXSERV, job->operands[FLAGS]);
}

static VALUE list_names(Job *job) {
  if (job->result) return box_fixnum(job->result);
  const char *host = job->bytes + job->length, *service = host + NI_MAXHOST;
  return ARRAY_OF((VALUE)string_from_c(host, ENCODING_US_ASCII), (VALUE)string_from_c(service, ENCODING_US_ASCII));
}

typedef struct HostEntry {
  struct hostent fields;
  char text[8192];
} HostEntry;

static long look_up_host(Job *job) {
  HostEntry *entry = job->product = malloc(sizeof *entry);
  struct hostent *found = NULL;
  int error;
  if (entry && job->operands[FAMILY] == AF_UNSPEC)
    gethostbyname_r(job->bytes, &entry->fields, entry->text, sizeof entry->text, &found, &error);
  else if (entry)
    gethostbyaddr_r(job->bytes, job->length, job->operands[FAMILY], &entry->fields, entry->text, sizeof entry->text, &found, &error);
  return found ? 0 : EAI_NONAME;
}

static VALUE list_host(Job *job) {
  if (job->result) return NIL;
  const struct hostent *host = &((HostEntry *)job->product)->fields;
  Array *aliases = array_new(0);
  for (char **name = host->h_aliases; *name; name++)
    if (*name != host->h_name) array_push(aliases, binary_string(*name)); /* musl lists that among its own aliases */
  Array *answer = (Array *)ARRAY_OF(binary_string(host->h_name), (VALUE)aliases, box_fixnum(host->h_addrtype));
  for (char **address = host->h_addr_list; *address; address++)
    array_push(answer, (VALUE)string_new(*address, host->h_length, ENCODING_BINARY));
  return (VALUE)answer;
}

static void free_host(Job *job) { free(job->product); }

/* A background call whose answer is [name, aliases, family, address...] or nil. With AF_UNSPEC `key` is a name, and
 * otherwise a bare address of that family. */
PRIMITIVE(writes) VALUE sys_host_entry(String *key, long family) {
  static const JobType lookup = {look_up_host, list_host, free_host, true};
  Job *job = job_new(&lookup, key, 1);
  job->operands[FAMILY] = family;
  return (VALUE)job_start(job);
}

/* A lookup of numbers cannot wait, and needs no thread. */
static VALUE answer_or_start(Job *job, bool is_numeric) {
  if (!is_numeric) return (VALUE)job_start(job);
  job->result = job->type->perform(job);
  VALUE answer = job->type->answer(job);
  free_addresses(job);
  free(job);
  return answer;
}

/* With AI_NUMERICHOST or no host, [[address, family, type, protocol, canonical name], ...]. Otherwise a background call
 * with that answer. The host and the service are Strings or nil. */
PRIMITIVE(writes) VALUE sys_getaddrinfo(VALUE host, VALUE service, long family, long type, long protocol, long flags) {
  static const JobType lookup = {look_up_addresses, list_addresses, free_addresses, true};
  String *names = string_buffer(64, ENCODING_BINARY);
  if (host != NIL) string_append_bytes(names, ((String *)host)->bytes, ((String *)host)->length);
  string_append_byte(names, 0);
  const long operands[] = {family, type, protocol, flags, host == NIL ? -1 : 0, service == NIL ? -1 : names->length};
  if (service != NIL) string_append_bytes(names, ((String *)service)->bytes, ((String *)service)->length);
  Job *job = job_new(&lookup, names, 1);
  memcpy(job->operands, operands, sizeof operands);
  return answer_or_start(job, host == NIL || flags & AI_NUMERICHOST);
}

/* With NI_NUMERICHOST, [host, service]. Otherwise a background call with that answer. */
PRIMITIVE(writes) VALUE sys_getnameinfo(String *address, long flags) {
  static const JobType lookup = {look_up_names, list_names, NULL, true};
  Job *job = job_new(&lookup, address, NI_MAXHOST + NI_MAXSERV);
  job->operands[FLAGS] = flags;
  return answer_or_start(job, flags & NI_NUMERICHOST);
}

PRIMITIVE(allocates) String *sys_gai_strerror(long code) { return string_from_c(lookup_error_message(code), ENCODING_UTF8); }
