/* The backtracker's instructions, which Internal::RegexpAssembler writes. Each is a number followed by its operands.
 *
 * A `set` or a `table` indexes the program's tables. A `local` is a register of the current call. The instructions that
 * test something backtrack if it is not so. */
#pragma once

#define REGEXP_INSTRUCTIONS(X)                                                                                         \
  X(match)                                                                                                             \
  X(fail)                                                                                                              \
  X(jump)            /* target */                                                                                      \
  X(choice)          /* alternative: goes on, and comes back to that */                                                \
  X(memo_point)      /* table: its Scope */                                                                            \
  X(character)       /* code */                                                                                        \
  X(member)          /* set */                                                                                         \
  X(run)             /* set, min, max: as many members as it can take, giving them back one by one */                  \
  X(star)            /* set, exit: a run with no bounds. While memoizing, it leaves that to the loop that follows. */  \
  X(line_start)                                                                                                        \
  X(line_end)                                                                                                          \
  X(text_start)                                                                                                        \
  X(text_end)                                                                                                          \
  X(last_line_end)                                                                                                     \
  X(search_start)                                                                                                      \
  X(boundary)        /* set, 1 if it is wanted and 0 if not */                                                         \
  X(keep)                                                                                                              \
  X(open)            /* group, local, 1 to be undone */                                                                \
  X(close)           /* group, local, 1 to be undone */                                                                \
  X(atomic)                                                                                                            \
  X(end_atomic)                                                                                                        \
  X(look)            /* where to go if its body fails */                                                               \
  X(end_look)                                                                                                          \
  X(step_back)       /* count of characters */                                                                         \
  X(zero)            /* local */                                                                                       \
  X(count)           /* local, min, max, is lazy, exit: decides whether a counted loop takes another turn */           \
  X(increment)       /* local, ceiling */                                                                              \
  X(turn)            /* local: notes where a turn that may be empty starts */                                          \
  X(end_turn)        /* local, heeds captures, exit */                                                                 \
  X(reference)       /* table of groups, table of case folds or -1 */                                                  \
  X(level_reference) /* the same, level */                                                                             \
  X(if_captured)     /* group, where to go if not */                                                                   \
  X(call)            /* target */                                                                                      \
  X(return)                                                                                                            \
  X(absence)         /* local: the first of two */                                                                     \
  X(probe)           /* local, next, exit: looks for the absent pattern here */                                        \
  X(probe_found)     /* local */                                                                                       \
  X(probe_next)      /* local, head */

#define AS_OPCODE(name) REGEXP_##name,
enum { REGEXP_INSTRUCTIONS(AS_OPCODE) };

/* The locals of `(?~...)`. Its match must end within its reach, which stops short of the end of any absent text. */
enum { ABSENCE_REACH, ABSENCE_START };

/* The fields of the table that tells a memo point what else, besides the position, its future depends on. */
enum {
  SCOPE_ATOMIC_DEPTH, /* the atomic groups around it, within the nearest lookaround */
  SCOPE_LOOK_END,     /* where that lookaround ends, or -1 if its body cannot be skipped */
  SCOPE_LOOPS,        /* then pairs of a local and how many values it takes; or 0, if it is where a turn started */
};
