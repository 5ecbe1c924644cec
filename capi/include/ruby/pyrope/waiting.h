/* The types of the functions that wait. */
#ifndef PYROPE_WAITING_H
#define PYROPE_WAITING_H 1

typedef void rb_unblock_function_t(void *);
typedef VALUE rb_blocking_function_t(void *);

/* These interrupt the system call that the function is in. */
#define RUBY_UBF_IO ((rb_unblock_function_t *)-1)
#define RUBY_UBF_PROCESS RUBY_UBF_IO

/* An fd_set that grows. */
typedef struct {
  int maxfd;
  fd_set *fdset;
} rb_fdset_t;

#define HAVE_RB_FD_INIT 1
#define rb_fd_ptr(set) ((set)->fdset)
#define rb_fd_max(set) ((set)->maxfd)
#define rb_fd_resize(count, set) ((void)(set))

#endif
