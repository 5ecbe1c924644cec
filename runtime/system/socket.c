/* System calls on sockets. An `address` is a struct sockaddr in a String. */
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <netpacket/packet.h>
#include <sys/socket.h>
#include <unistd.h>

#include "system/system.h"

#define NEW_SOCKET_FLAGS (SOCK_CLOEXEC | SOCK_NONBLOCK)

static VALUE bytes_string(const void *bytes, long length) { return (VALUE)string_new(bytes, length, ENCODING_BINARY); }
static const struct sockaddr *address_of(const String *address) { return (const struct sockaddr *)address->bytes; }

PRIMITIVE(writes) long sys_socket(long family, long type, long protocol) {
  return checked(socket(family, type | NEW_SOCKET_FLAGS, protocol));
}

PRIMITIVE(writes) VALUE sys_socketpair(long family, long type, long protocol) {
  int ends[2];
  if (socketpair(family, type | NEW_SOCKET_FLAGS, protocol, ends) < 0) return last_error();
  return ARRAY_OF(box_fixnum(ends[0]), box_fixnum(ends[1]));
}

PRIMITIVE(writes) long sys_bind(long descriptor, String *address) {
  return checked(bind(descriptor, address_of(address), address->length));
}

PRIMITIVE(writes) long sys_connect(long descriptor, String *address) {
  return checked(connect(descriptor, address_of(address), address->length));
}

PRIMITIVE(writes) long sys_listen(long descriptor, long backlog) { return checked(listen(descriptor, backlog)); }
PRIMITIVE(writes) long sys_shutdown(long descriptor, long how) { return checked(shutdown(descriptor, how)); }

/* [descriptor, address] */
PRIMITIVE(writes) VALUE sys_accept(long descriptor) {
  struct sockaddr_storage address;
  socklen_t length = sizeof address;
  int accepted = accept4(descriptor, (struct sockaddr *)&address, &length, NEW_SOCKET_FLAGS);
  return accepted < 0 ? last_error() : ARRAY_OF(box_fixnum(accepted), bytes_string(&address, length));
}

PRIMITIVE(writes) VALUE sys_socket_address(long descriptor, bool of_peer) {
  struct sockaddr_storage storage;
  struct sockaddr *address = (struct sockaddr *)&storage;
  socklen_t length = sizeof storage;
  int result = of_peer ? getpeername(descriptor, address, &length) : getsockname(descriptor, address, &length);
  return result < 0 ? last_error() : bytes_string(address, length);
}

PRIMITIVE(writes) VALUE sys_getsockopt(long descriptor, long level, long name) {
  char value[256];
  socklen_t length = sizeof value;
  return getsockopt(descriptor, level, name, value, &length) < 0 ? last_error() : bytes_string(value, length);
}

PRIMITIVE(writes) long sys_setsockopt(long descriptor, long level, long name, String *value) {
  return checked(setsockopt(descriptor, level, name, value->bytes, value->length));
}

/* In these two an empty address is none, and `control` is the raw ancillary data. */
PRIMITIVE(writes) long sys_sendmsg(long descriptor, String *data, long flags, String *address, String *control) {
  struct msghdr message = {
    .msg_name = address->length ? address->bytes : NULL,
    .msg_namelen = address->length,
    .msg_iov = &(struct iovec){data->bytes, data->length},
    .msg_iovlen = 1,
    .msg_control = control->length ? control->bytes : NULL,
    .msg_controllen = control->length,
  };
  return checked(sendmsg(descriptor, &message, flags));
}

/* [data, address, flags, control] */
PRIMITIVE(writes) VALUE sys_recvmsg(long descriptor, long length, long flags, long control_length) {
  if (!heap_can_allocate(length + control_length)) return box_fixnum(-ENOMEM);
  struct sockaddr_storage address;
  char *data = allocate_bytes(length), *control = allocate_bytes(control_length);
  struct msghdr message = {
    .msg_name = &address,
    .msg_namelen = sizeof address,
    .msg_iov = &(struct iovec){data, length},
    .msg_iovlen = 1,
    .msg_control = control,
    .msg_controllen = control_length,
  };
  long count = recvmsg(descriptor, &message, flags | (control_length ? MSG_CMSG_CLOEXEC : 0));
  if (count < 0) return last_error();
  return ARRAY_OF(bytes_string(data, count < length ? count : length), bytes_string(&address, message.msg_namelen),
                  box_fixnum(message.msg_flags & ~MSG_CMSG_CLOEXEC), bytes_string(control, message.msg_controllen));
}

PRIMITIVE(writes) VALUE sys_gethostname(void) {
  char name[NI_MAXHOST] = "";
  return gethostname(name, sizeof name - 1) < 0 ? last_error() : binary_string(name);
}

/* [name, port] of the service with this name or port, or nil. */
PRIMITIVE(writes) VALUE service_lookup(VALUE service, String *protocol) {
  struct servent *entry = is_string(service) ? getservbyname(string_to_c((String *)service), string_to_c(protocol))
                                             : getservbyport(htons(unbox_fixnum(service)), string_to_c(protocol));
  return entry ? ARRAY_OF(binary_string(entry->s_name), box_fixnum(ntohs(entry->s_port))) : NIL;
}

static VALUE interface_address(const struct sockaddr *address) {
  if (!address) return NIL;
  if (address->sa_family == AF_INET6) return bytes_string(address, sizeof(struct sockaddr_in6));
  return bytes_string(address, address->sa_family == AF_PACKET ? sizeof(struct sockaddr_ll) : sizeof *address);
}

/* [[name, index, flags, address, netmask, broadcast or destination address], ...] */
PRIMITIVE(writes) VALUE sys_getifaddrs(void) {
  struct ifaddrs *list;
  if (getifaddrs(&list) < 0) return last_error();
  Array *found = array_new(0);
  for (const struct ifaddrs *entry = list; entry; entry = entry->ifa_next)
    array_push(found, ARRAY_OF(binary_string(entry->ifa_name), box_fixnum(if_nametoindex(entry->ifa_name)),
                               box_fixnum(entry->ifa_flags), interface_address(entry->ifa_addr),
                               interface_address(entry->ifa_netmask), interface_address(entry->ifa_broadaddr)));
  freeifaddrs(list);
  return (VALUE)found;
}

/* For what a shared library has just done. */
PRIMITIVE(writes) long last_errno(void) { return errno; }
