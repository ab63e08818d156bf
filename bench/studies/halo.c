/* One strided face, and a whole periodic halo, of a cube of doubles with one layer of ghost cells.
 */
#include "cubes.h"
#include "launches.h"

OFFLESS_ARRAY(halo_cube, double, OFFLESS_FROM(0), OFFLESS_FROM(0), OFFLESS_FROM(0));
OFFLESS_ARRAY(halo_square, double, OFFLESS_FROM(0), OFFLESS_FROM(0));

/* `face` gives the range of the threads, and nothing else. */
typedef struct halo_args {
    halo_cube a;
    halo_square face;
    int32_t last;
} halo_args;

/* The usual way: a launch for each dimension, which copies both of its faces. */
#define KERNEL(name, INDICES)                                         \
    BENCH_KERNEL(name, halo_args, h)                                  \
    {                                                                 \
        OFFLESS_GRID_FOR (h.face, i, j) {                             \
            const double low = OFFLESS_AT(h.a, INDICES(1));           \
            const double high = OFFLESS_AT(h.a, INDICES(h.last - 1)); \
            OFFLESS_AT(h.a, INDICES(0)) = high;                       \
            OFFLESS_AT(h.a, INDICES(h.last)) = low;                   \
        }                                                             \
    }
#define ALONG_0(at) at, i, j
#define ALONG_1(at) i, at, j
#define ALONG_2(at) i, j, at
KERNEL(halo_plain_0, ALONG_0)
KERNEL(halo_plain_1, ALONG_1)
KERNEL(halo_plain_2, ALONG_2)

#ifndef __CUDACC__

typedef struct subject {
    cubes_copy face; /* First, so that this serves as one. */
    offless_region a;
    int64_t side, count;
} subject;

static offless_region plane(offless_region a, int d, int64_t index)
{
    (void)offless_region_slice(&a, a, d, index, index);
    return a;
}

static void randomise(bench_run *run, void *state)
{
    const subject *s = state;
    bench_random(run, s->a.data, s->count, OFFLESS_DOUBLE, -1, 1, 1);
}

static subject subject_of(bench_run *run, int64_t side)
{
    const int64_t count = side * side * side;
    const offless_region a =
        cubes_whole(bench_alloc(run, (size_t)count * sizeof(double)), OFFLESS_DOUBLE, side);
    return (subject){{plane(a, 2, 0), plane(a, 2, side - 2)}, a, side, count};
}

static void halo_by_offless(bench_run *run, void *state)
{
    const subject *s = state;
    BENCH_OK(run, offless_halo(s->a, (const int[]){1, 1, 1}, OFFLESS_PERIODIC, bench_stream(run)));
}

static void halo_by_plain_kernels(bench_run *run, void *state)
{
    const subject *s = state;
    halo_args h = {.last = (int32_t)s->side - 1};
    BENCH_OK(run, OFFLESS_VIEW(&h.a, s->a));
    BENCH_OK(run, OFFLESS_WRAP(&h.face, h.a.data, 0, h.last, 0, h.last));
    BENCH_LAUNCH(run, halo_plain_2, OFFLESS_LAUNCH(h.face), h);
    BENCH_LAUNCH(run, halo_plain_1, OFFLESS_LAUNCH(h.face), h);
    BENCH_LAUNCH(run, halo_plain_0, OFFLESS_LAUNCH(h.face), h);
}

static void halo_by_memcpy3d(bench_run *run, void *state)
{
    const subject *s = state;
    for (int d = 0; d < 3; d++) {
        cubes_by_memcpy3d(run, &(cubes_copy){plane(s->a, d, 0), plane(s->a, d, s->side - 2)});
        cubes_by_memcpy3d(run, &(cubes_copy){plane(s->a, d, s->side - 1), plane(s->a, d, 1)});
    }
}

static bench_case *begin(bench_run *run, bench_cache cache, const char *name, bool tenth,
                         const subject *s, const subject *expected)
{
    bench_case *c = bench_begin(run, cache, "%s%s%s", name, cache == BENCH_COLD ? "_cold" : "",
                                cubes_suffix(tenth));
    c->each.output = bench_output_of(s->a.data, expected->a.data, s->count, OFFLESS_DOUBLE, 0);
    c->each.reset = randomise;
    return c;
}

static void measure_size(bench_run *run, bench_cache cache, bool tenth)
{
    const int64_t inside = cubes_side(run, tenth);
    subject s = subject_of(run, inside + 2);
    subject expected = subject_of(run, s.side);

    randomise(run, &expected);
    cubes_by_plain_kernel(run, &expected.face);
    bench_case *c = begin(run, cache, "face", tenth, &s, &expected);
    c->each.bytes = 2.0 * (double)(s.side * s.side) * sizeof(double);
    bench_add_call(c, "plain", cubes_by_plain_kernel, &s);
    bench_add_call(c, "offless", cubes_by_offless, &s);
    if (bench_on_gpu(run))
        bench_add_call(c, "memcpy3d", cubes_by_memcpy3d, &s);
    bench_measure(c);

    halo_by_plain_kernels(run, &expected);
    const double launches = bench_launches_of(run, halo_by_offless, &s);
    c = begin(run, cache, "whole", tenth, &s, &expected);
    c->each.bytes = 2.0 * (double)(s.count - inside * inside * inside) * sizeof(double);
    bench_add_call(c, "plain", halo_by_plain_kernels, &s);
    bench_add_call(c, "offless", halo_by_offless, &s)->figure = launches;
    if (bench_on_gpu(run))
        bench_add_call(c, "memcpy3d", halo_by_memcpy3d, &s);
    bench_measure(c);
    bench_release(run);
}

static void measure(bench_run *run)
{
    measure_size(run, BENCH_WARM, false);
    measure_size(run, BENCH_WARM, true);
    measure_size(run, BENCH_COLD, false);
}

static const bench_target targets[] = {{"A strided face copies about as fast as by a plain kernel",
                                        "offless", "face", BENCH_BANDWIDTH, BENCH_AT_LEAST, 0.95,
                                        "plain", BENCH_GPU},
                                       {"A whole periodic halo is one launch", "offless", "whole",
                                        BENCH_FIGURE, BENCH_AT_MOST, 1, NULL, BENCH_GPU}};

BENCH_STUDY(
    halo, "How fast are a strided face and a whole periodic halo?",
    "Runs follow each other, so the faces may stay in the cache; the cold cases flush it first.",
    BENCH_ANYWHERE, measure, targets);

#endif
