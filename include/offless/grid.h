/* Loops that the threads of a kernel share, and launches to fit them.
 *
 *     __global__ void clear(field f)
 *     {
 *         OFFLESS_GRID_FOR (f, i, j)
 *             OFFLESS_AT(f, i, j) = 0;
 *     }
 *
 *     const offless_launch launch = OFFLESS_LAUNCH(f);
 *     clear<<<launch.grid, launch.block>>>(f);
 *
 * The fastest dimension in memory runs along the launch's x axis, so accesses coalesce in either
 * order; the next two run along y and z, and each thread walks any others. Threads stride where the
 * launch is smaller than the range, so any launch visits each element once, given that an axis with
 * no dimension has size 1 and, for a 32-bit type, that none has more than 2^31 threads.
 * On the host the same loop visits every element, in memory order.
 */
#ifndef OFFLESS_GRID_H
#define OFFLESS_GRID_H

#include "array.h"

/* The sizes of a launch along its three axes. In CUDA it converts to dim3. */
typedef struct offless_axes {
    unsigned x, y, z;
#ifdef __CUDACC__
    __host__ __device__ operator dim3() const
    {
        return dim3(x, y, z);
    }
#endif
} offless_axes;

/* Valid even for an empty range, where the loops then do nothing. */
typedef struct offless_launch {
    offless_axes grid;  /* In blocks. */
    offless_axes block; /* In threads, at most 256. */
} offless_launch;

/* Loops over all of `a`, declaring one constant index for each dimension. `continue` goes on to
 * the thread's next element, and `break` leaves the whole loop. */
#define OFFLESS_GRID_FOR(a, ...) \
    OFFLESS_PRIV_GRID(OFFLESS_PRIV_FRESH, a, OFFLESS_PRIV_BOX(a), __VA_ARGS__)

/* Loops over a part of `a`, given (index, first, last) for each dimension. */
#define OFFLESS_GRID_FOR_RANGE(a, ...)                                                     \
    OFFLESS_PRIV_GRID(                                                                     \
        OFFLESS_PRIV_FRESH, a,                                                             \
        OFFLESS_PRIV_PART(a, OFFLESS_PRIV_SITE(#a),                                        \
                          OFFLESS_PRIV_EACH(OFFLESS_PRIV_RANGE_BOUNDS, ~, __VA_ARGS__) 0), \
        OFFLESS_PRIV_EACH(OFFLESS_PRIV_RANGE_NAME, ~, __VA_ARGS__))

/* An offless_launch with a thread for each element of `a`, as far as CUDA's limits allow. */
#define OFFLESS_LAUNCH(a) offless_priv_launch(OFFLESS_PRIV_BOX(a))

/* The same for a part, given a first and a last bound for each dimension. */
#define OFFLESS_LAUNCH_RANGE(a, ...)             \
    (OFFLESS_PRIV_REQUIRE_PAIRS(a, __VA_ARGS__), \
     offless_priv_launch(OFFLESS_PRIV_PART(a, OFFLESS_PRIV_SITE(#a), __VA_ARGS__)))

#include "private/view/walk.h"

#endif
