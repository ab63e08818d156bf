/* One pass over arrays of awkward shapes, by a grid loop under OFFLESS_LAUNCH and by a flat kernel
 * that knows only how many elements there are. */
#include "bench/study.h"

typedef struct flat_args {
    float *out;
    const float *in;
    int32_t count;
} flat_args;

BENCH_KERNEL(launch_flat, flat_args, args)
{
    BENCH_THREAD_FOR (i, args.count)
        args.out[i] = 2 * args.in[i];
}

#define ONE OFFLESS_FROM(1)
#define GRID_KERNEL(rank, ...)                                                        \
    typedef struct args##rank {                                                       \
        array##rank out, in;                                                          \
    } args##rank;                                                                     \
    BENCH_KERNEL(launch_grid##rank, args##rank, args)                                 \
    {                                                                                 \
        OFFLESS_GRID_FOR (args.out, __VA_ARGS__)                                      \
            OFFLESS_AT(args.out, __VA_ARGS__) = 2 * OFFLESS_AT(args.in, __VA_ARGS__); \
    }

OFFLESS_ARRAY_WITH(array2, float, OFFLESS_COLUMN_MAJOR, ONE, ONE);
OFFLESS_ARRAY_WITH(array3, float, OFFLESS_COLUMN_MAJOR, ONE, ONE, ONE);
OFFLESS_ARRAY_WITH(array4, float, OFFLESS_COLUMN_MAJOR, ONE, ONE, ONE, ONE);
OFFLESS_ARRAY_WITH(array7, float, OFFLESS_COLUMN_MAJOR, ONE, ONE, ONE, ONE, ONE, ONE, ONE);
GRID_KERNEL(2, i, j)
GRID_KERNEL(3, i, j, k)
GRID_KERNEL(4, i, j, k, l)
GRID_KERNEL(7, i, j, k, l, m, n, o)

#ifndef __CUDACC__

/* The lengths, fastest first. A quick run cuts the last. */
static const struct shape {
    const char *name;
    int rank;
    int64_t length[OFFLESS_MAX_RANK];
} shapes[] = {{"3xN", 2, {3, 20000000}},          {"65xN", 2, {65, 1000000}},
              {"5x5xN", 3, {5, 5, 2500000}},      {"1x1xN", 3, {1, 1, 60000000}},
              {"129x129xN", 3, {129, 129, 4000}}, {"4x4x4x100000", 4, {4, 4, 4, 100000}},
              {"5x5x5xN", 4, {5, 5, 5, 500000}},  {"3x3x3x3x3x3xN", 7, {3, 3, 3, 3, 3, 3, 80000}}};

static void measure_shape(bench_run *run, const struct shape *shape)
{
    offless_region all = {
        .element_size = sizeof(float), .type = OFFLESS_FLOAT, .rank = shape->rank};
    int64_t count = 1;
    for (int d = 0; d < all.rank; d++) {
        const int64_t full = shape->length[d];
        all.dim[d] = (offless_dim){
            1, d < all.rank - 1 ? full : bench_pick(run, full, full / 16, full / 256), count};
        count *= all.dim[d].length;
    }
    const size_t bytes = (size_t)count * sizeof(float);
    float *const in = bench_alloc(run, bytes), *const out = bench_alloc(run, bytes);
    const flat_args flat = {out, in, (int32_t)count},
                    expected = {bench_alloc(run, bytes), in, (int32_t)count};
    bench_random(run, in, count, OFFLESS_FLOAT, -1, 1, 1);
    BENCH_LAUNCH(run, launch_flat, bench_threads(count), expected);

    bench_case *c = bench_begin(run, BENCH_COLD, "%s", shape->name);
    c->each.bytes = 2.0 * (double)bytes;
    c->each.output = bench_output_of(out, expected.out, count, OFFLESS_FLOAT, 0);
    BENCH_ADD(c, "flat", launch_flat, bench_threads(count), flat);
#define ADD(n)                                                                     \
    if (all.rank == (n)) {                                                         \
        args##n args = {OFFLESS_EMPTY, OFFLESS_EMPTY};                             \
        all.data = in;                                                             \
        BENCH_OK(run, OFFLESS_VIEW(&args.in, all));                                \
        all.data = out;                                                            \
        BENCH_OK(run, OFFLESS_VIEW(&args.out, all));                               \
        BENCH_ADD(c, "grid_loop", launch_grid##n, OFFLESS_LAUNCH(args.out), args); \
    }
    ADD(2)
    ADD(3)
    ADD(4)
    ADD(7)
    bench_measure(c);
    bench_release(run);
}

static void measure(bench_run *run)
{
    for (size_t k = 0; k < sizeof shapes / sizeof *shapes; k++)
        measure_shape(run, &shapes[k]);
}

static const bench_target targets[] = {{"A grid loop of any shape is near a flat kernel",
                                        "grid_loop", "*", BENCH_TIME, BENCH_AT_MOST, 1.3, "flat",
                                        BENCH_GPU}};

BENCH_STUDY(launch, "Does OFFLESS_LAUNCH keep the GPU busy on any shape?",
            "The cache is flushed before each sample.", BENCH_GPU, measure, targets);

#endif
