/* The study `switches`: a checked 3-D stencil in each way that it can be written, beside raw
 * indexing. Each file that defines it has the flags of one debug build. */
#ifndef BENCH_SWITCHES_STENCIL_H
#define BENCH_SWITCHES_STENCIL_H

#include "../study.h"

#include <offless/kernel.h>

OFFLESS_ARRAY(switches_field, double, OFFLESS_FROM(-1), OFFLESS_FROM(-1), OFFLESS_FROM(-1));

/* The arrays have n + 2 elements each way. */
typedef struct switches_cube {
    switches_field out, u;
    int32_t n;
} switches_cube;

typedef struct switches_raw_cube {
    double *out;
    const double *u;
    int32_t n;
} switches_raw_cube;

#define SWITCHES_STENCIL(AT, out, u)                                                         \
    AT(out, i, j, k) = 0.4 * AT(u, i, j, k) +                                                \
                       0.1 * (AT(u, i - 1, j, k) + AT(u, i + 1, j, k) + AT(u, i, j - 1, k) + \
                              AT(u, i, j + 1, k) + AT(u, i, j, k - 1) + AT(u, i, j, k + 1))
#define SWITCHES_INDEX(a, i, j, k) a[(((i) + 1) * side + (j) + 1) * side + (k) + 1]
#define SWITCHES_CALL(a, i, j, k) a(i, j, k)

/* On a GPU, a block takes a row and a thread a point. */
#ifdef __CUDACC__
#define SWITCHES_FOR_POINTS(n)                                                                    \
    if (const int32_t i = (int32_t)blockIdx.y, j = (int32_t)blockIdx.x, k = (int32_t)threadIdx.x; \
        k < (n))
#define SWITCHES_RUN(build) BENCH_EXTERN offless_status switches_##build##_kernel_on_device
#else
#define SWITCHES_FOR_POINTS(n)            \
    for (int32_t i = 0; i < (n); i++)     \
        for (int32_t j = 0; j < (n); j++) \
            for (int32_t k = 0; k < (n); k++)
#define SWITCHES_RUN(build) offless_status switches_##build##_kernel_on_host
#endif

#define SWITCHES_BY_POINTERS(name)                \
    BENCH_KERNEL(name, switches_raw_cube, cube)   \
    {                                             \
        double *const out = cube.out;             \
        const double *const u = cube.u;           \
        const int32_t side = cube.n + 2;          \
        SWITCHES_FOR_POINTS(cube.n)               \
        SWITCHES_STENCIL(SWITCHES_INDEX, out, u); \
    }
#define SWITCHES_BY_VIEWS(name, AT)             \
    BENCH_KERNEL(name, switches_cube, cube)     \
    {                                           \
        SWITCHES_FOR_POINTS(cube.n)             \
        SWITCHES_STENCIL(AT, cube.out, cube.u); \
    }

#define SWITCHES_DEFINE_STENCILS(build)                                                     \
    SWITCHES_BY_POINTERS(switches_##build##_raw)                                            \
    SWITCHES_BY_VIEWS(switches_##build##_at, OFFLESS_AT)                                    \
    OFFLESS_KERNEL(smooth, (i, j, k), OFFLESS_OUT(switches_field, out),                     \
                   OFFLESS_IN(switches_field, u, OFFLESS_REACH(1)))                         \
    {                                                                                       \
        SWITCHES_STENCIL(OFFLESS_AT, out, u);                                               \
    }                                                                                       \
    SWITCHES_RUN(build)(const switches_cube *cube, offless_stream stream)                   \
    {                                                                                       \
        const int32_t last = cube->n - 1;                                                   \
        return smooth(OFFLESS_OVER(0, last, 0, last, 0, last), cube->out, cube->u, stream); \
    }

#define SWITCHES_DECLARE_STENCILS(build)                                                 \
    BENCH_DECLARE_KERNEL(switches_##build##_raw, switches_raw_cube);                     \
    BENCH_DECLARE_KERNEL(switches_##build##_at, switches_cube);                          \
    BENCH_EXTERN offless_status switches_##build##_kernel_on_host(const switches_cube *, \
                                                                  offless_stream)

/* With -O0 or nvcc -G; and with -Og, for the host alone. */
SWITCHES_DECLARE_STENCILS(O0);
SWITCHES_DECLARE_STENCILS(Og);
BENCH_DECLARE_KERNEL(switches_O0_call, switches_cube);
BENCH_EXTERN offless_status switches_O0_kernel_on_device(const switches_cube *, offless_stream);

#endif
