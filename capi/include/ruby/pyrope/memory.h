/* Memory outside the heap. It comes from malloc, and counts towards the next collection. */
#ifndef PYROPE_MEMORY_H
#define PYROPE_MEMORY_H 1

#define xmalloc ruby_xmalloc
#define xmalloc2 ruby_xmalloc2
#define xcalloc ruby_xcalloc
#define xrealloc ruby_xrealloc
#define xrealloc2 ruby_xrealloc2
#define xfree ruby_xfree

#define RB_ALLOC(type) ((type *)ruby_xmalloc(sizeof(type)))
#define RB_ALLOC_N(type, count) ((type *)ruby_xmalloc2(count, sizeof(type)))
#define RB_ZALLOC(type) RB_ZALLOC_N(type, 1)
#define RB_ZALLOC_N(type, count) ((type *)ruby_xcalloc(count, sizeof(type)))
#define RB_REALLOC_N(variable, type, count) ((variable) = (type *)ruby_xrealloc2((void *)(variable), count, sizeof(type)))
#define ALLOCA_N(type, count) ((type *)alloca(sizeof(type) * (count)))

/* `holder` keeps a large one alive. Like the stack, it is searched for references. */
#define RUBY_ALLOCV_LIMIT 1024
#define RB_ALLOCV(holder, size) RB_ALLOCV_N(char, holder, size)
#define RB_ALLOCV_N(type, holder, count) \
  ((type *)((size_t)(count) < RUBY_ALLOCV_LIMIT / sizeof(type) ? ((holder) = 0, alloca((count) * sizeof(type))) \
                                                               : rb_alloc_tmp_buffer2(&(holder), count, sizeof(type))))
#define RB_ALLOCV_END(holder) rb_free_tmp_buffer(&(holder))

#define ALLOC RB_ALLOC
#define ALLOC_N RB_ALLOC_N
#define ZALLOC RB_ZALLOC
#define ZALLOC_N RB_ZALLOC_N
#define REALLOC_N RB_REALLOC_N
#define ALLOCV RB_ALLOCV
#define ALLOCV_N RB_ALLOCV_N
#define ALLOCV_END RB_ALLOCV_END

#define MEMZERO(target, type, count) memset(target, 0, sizeof(type) * (size_t)(count))
#define MEMCPY(target, source, type, count) memcpy(target, source, sizeof(type) * (size_t)(count))
#define MEMMOVE(target, source, type, count) memmove(target, source, sizeof(type) * (size_t)(count))
#define MEMCMP(first, second, type, count) memcmp(first, second, sizeof(type) * (size_t)(count))

#endif
