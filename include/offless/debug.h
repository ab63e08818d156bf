/* Finding a bug. doc/debugging.md also describes the gdb printer and OFFLESS_POISON.
 *
 *     offless_location at;
 *     status = offless_find_not_finite(&at, OFFLESS_REGION(u), NULL);
 */
#ifndef OFFLESS_DEBUG_H
#define OFFLESS_DEBUG_H

#include "range.h"
#include "runtime.h"

/* From now on, when the host touches device memory, a message on stderr says so, and which array it
 * was. The SIGSEGV then goes where it would have gone: to the handler that was there before, or to
 * the default action. So does any other, silently. A second call does nothing.
 *
 * OFFLESS_EXPLAIN_FAULTS=1 in the environment has the first device allocation call this. It starts
 * one thread, which sleeps; a forked child lacks it, and explains nothing. */
OFFLESS_API offless_status offless_explain_faults(void);

#endif
