/* What a call costs: a kernel of 256 points beside a bare launch with the same arguments. Both are
 * timed on the host's clock, from the first of many calls until the GPU has finished the last. */
#define OFFLESS_CHECKS 1
#include "kernels.h"

#include <offless/kernel.h>

#include <time.h>

enum { SIDE = 16, POINTS = SIDE * SIDE, CALLS = 200 };

OFFLESS_ARRAY(square, double, OFFLESS_FROM(0), OFFLESS_FROM(0));

typedef struct tiny {
    square out, in;
} tiny;

OFFLESS_KERNEL(scale, (i, j), OFFLESS_OUT(square, out), OFFLESS_IN(square, in),
               OFFLESS_VALUE(double, factor))
{
    OFFLESS_AT(out, i, j) = factor * OFFLESS_AT(in, i, j);
}

static __global__ void scale_by_hand(square out, square in, double factor)
{
    out.data[threadIdx.x] = factor * in.data[threadIdx.x];
}

static double nanoseconds(void)
{
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

static double time_of_each(bench_run *run, double began)
{
    BENCH_CUDA(run, cudaGetLastError());
    BENCH_CUDA(run, cudaStreamSynchronize(bench_stream(run)));
    return (nanoseconds() - began) / CALLS;
}

static double time_bare_launch(bench_run *run, void *state)
{
    const tiny *const t = (const tiny *)state;
    const cudaStream_t stream = bench_stream(run);
    const double began = nanoseconds();
    for (int n = 0; n < CALLS; n++)
        scale_by_hand<<<1, POINTS, 0, stream>>>(t->out, t->in, 2);
    return time_of_each(run, began);
}

static double time_kernel(bench_run *run, void *state)
{
    const tiny *const t = (const tiny *)state;
    const cudaStream_t stream = bench_stream(run);
    const double began = nanoseconds();
    for (int n = 0; n < CALLS; n++)
        kernels_require(run,
                        scale(OFFLESS_OVER(0, SIDE - 1, 0, SIDE - 1), t->out, t->in, 2, stream));
    return time_of_each(run, began);
}

void kernels_measure_tiny(bench_run *run)
{
    double *const in = (double *)bench_alloc(run, POINTS * sizeof(double));
    double *const out = (double *)bench_alloc(run, POINTS * sizeof(double));
    void *const expected = bench_alloc(run, POINTS * sizeof(double));
    /* The same seed over twice the span gives exactly twice the values. */
    bench_random(run, in, POINTS, OFFLESS_DOUBLE, -1, 1, 1);
    bench_random(run, expected, POINTS, OFFLESS_DOUBLE, -2, 2, 1);
    tiny t = {};
    BENCH_OK(run, OFFLESS_WRAP(&t.in, in, 0, SIDE - 1, 0, SIDE - 1));
    BENCH_OK(run, OFFLESS_WRAP(&t.out, out, 0, SIDE - 1, 0, SIDE - 1));

    bench_case *const c = bench_begin(run, BENCH_WARM, "tiny");
    c->each.output = bench_output_of(out, expected, POINTS, OFFLESS_DOUBLE, 0);
    bench_add_timed(c, "bare_launch", time_bare_launch, &t);
    bench_add_timed(c, "kernel", time_kernel, &t);
    bench_measure(c);
    bench_release(run);
}
