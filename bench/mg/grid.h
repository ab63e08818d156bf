/* The grid, and the two formulas that every kernel of MG is made of. */
#ifndef BENCH_MG_GRID_H
#define BENCH_MG_GRID_H

#include "bench/kernel.h"
#include "call.h"

/* Real points are 1 .. n, with two ghosts on either side; i is the fastest index. */
#ifndef MG_BOUND
#define MG_BOUND OFFLESS_FROM(-1)
#endif
OFFLESS_ARRAY_WITH(grid, double, OFFLESS_COLUMN_MAJOR, MG_BOUND, MG_BOUND, MG_BOUND);

#define AT OFFLESS_AT
#define POINTS(g, d) (OFFLESS_LAST(g, d) - MG_GHOSTS)

#ifdef __CUDA_ARCH__
#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#else
#define ROLLED
#define UNROLLED
#endif

/* Asks for the point above (i, j, k) to be brought into the cache, unless k is the `last` plane: a
 * column's own loads are too few to keep the memory busy. One thread in 8 asks for its line. */
BENCH_SHARED void prefetch(grid g, int i, int j, int k, int last)
{
#ifdef __CUDA_ARCH__
    if (i % 8 == 1 && k < last)
        asm volatile(
            "prefetch.global.L2 [%0];" ::"l"(__cvta_generic_to_global(&AT(g, i, j, k + 1))));
#else
    (void)g, (void)i, (void)j, (void)k, (void)last;
#endif
}

/* The 27-point stencil box(w, g) weighs a neighbour by how many of its indices differ. A thread
 * walks up a column and reads each plane once: a plane adds to three boxes, so two are pending. */
typedef struct box {
    double this_plane, next_plane;
} box;

/* A point of a plane, and the sums of its 4 edge neighbours and its 4 corner neighbours there. */
typedef struct rings {
    double centre, edges, corners;
} rings;

#define RINGS(POINT, i, j)                                                                      \
    {                                                                                           \
        POINT(i, j), (POINT(i - 1, j) + POINT(i + 1, j)) + (POINT(i, j - 1) + POINT(i, j + 1)), \
            (POINT(i - 1, j - 1) + POINT(i + 1, j - 1)) +                                       \
                (POINT(i - 1, j + 1) + POINT(i + 1, j + 1))                                     \
    }

/* Takes in a plane, and returns the box that it completes: that of the plane below. */
BENCH_SHARED double box_add(box *pending, mg_weights w, rings plane)
{
    const double within = w.w[0] * plane.centre + w.w[1] * plane.edges + w.w[2] * plane.corners;
    const double beside = w.w[1] * plane.centre + w.w[2] * plane.edges + w.w[3] * plane.corners;
    const double below = pending->this_plane + beside;
    pending->this_plane = pending->next_plane + within;
    pending->next_plane = beside;
    return below;
}

BENCH_SHARED rings rings_of(grid g, int i, int j, int k)
{
#define POINT(i, j) AT(g, i, j, k)
    const rings plane = RINGS(POINT, i, j);
#undef POINT
    return plane;
}

/* Interpolation gives a fine point the mean of the coarse ones at floor(i / 2) and ceil(i / 2), on
 * each axis. This is the mean within coarse plane K. */
BENCH_SHARED double plane_mean(grid coarse, int i, int j, int K)
{
    const int I0 = i >> 1, I1 = (i + 1) >> 1, J0 = j >> 1, J1 = (j + 1) >> 1;
    return 0.25 * ((AT(coarse, I0, J0, K) + AT(coarse, I1, J0, K)) +
                   (AT(coarse, I0, J1, K) + AT(coarse, I1, J1, K)));
}

/* The interpolated value at (i, j, k), walking up: *mean is plane_mean at floor(k / 2) on entry,
 * and at floor((k + 1) / 2) on return. */
BENCH_SHARED double interpolate(double *mean, grid coarse, int i, int j, int k)
{
    const double below = *mean;
    if ((k & 1) != 0)
        *mean = plane_mean(coarse, i, j, (k + 1) >> 1);
    return 0.5 * (below + *mean);
}

/* What a kernel is given. Each says which grids it uses. */
typedef struct operands {
    grid out, f, u, coarse;
    mg_weights smoother;
    int depth; /* The planes in a thread's column; even. */
} operands;

/* A kernel's symbol carries the variant's name: see operators.c. */
#define MG_SYMBOL(name) MG_SYMBOL_IN(name, MG_VARIANT)
#define MG_SYMBOL_IN(name, variant) MG_SYMBOL_JOINED(name, variant)
#define MG_SYMBOL_JOINED(name, variant) mg_##name##_##variant
#define MG_KERNEL(name) MG_KERNEL_AS(MG_SYMBOL(name))
#define MG_KERNEL_AS(symbol) BENCH_KERNEL(symbol, operands, a)

#define OPERATOR                           \
    {                                      \
        {                                  \
            -8.0 / 3, 0, 1.0 / 6, 1.0 / 12 \
        }                                  \
    }
#define RESTRICTION                             \
    {                                           \
        {                                       \
            1.0 / 2, 1.0 / 4, 1.0 / 8, 1.0 / 16 \
        }                                       \
    }

#endif
