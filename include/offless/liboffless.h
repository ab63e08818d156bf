/* offless with its library: allocation, and operations on whole arrays. Link with -loffless.
 *
 *     field a;
 *     const double zero = 0;
 *     if (OFFLESS_NEW(&a, OFFLESS_DEVICE, -1, nx, -1, ny) != OFFLESS_OK ||
 *         offless_fill(OFFLESS_REGION(a), &zero, NULL) != OFFLESS_OK)
 *         fprintf(stderr, "%s\n", offless_last_error());
 *
 * It is called from the host, in C or C++, from any thread, and needs no CUDA include.
 */
#ifndef OFFLESS_LIBOFFLESS_H
#define OFFLESS_LIBOFFLESS_H

#include "offless.h"

#include "assign.h"
#include "debug.h"
#include "exact.h"
#include "ghosts.h"
#include "layout.h"
#include "memory.h"
#include "ops.h"
#include "reduce.h"
#include "runtime.h"

#endif
