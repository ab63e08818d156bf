/* Makes a cube, and its expected output from a list of weights that shares no code with the
 * formulas that are timed. */
#include "kernels_cube.h"

enum { MOST_TAPS = 27 };

/* out = kept * out + the sum of weight * u at each offset, from the element (0, 0, 0) on. */
typedef struct reference_args {
    void *out;
    const void *u;
    bool single;
    int32_t side, row, plane, taps;
    int32_t offset[MOST_TAPS];
    double kept, weight[MOST_TAPS];
} reference_args;

BENCH_SHARED double element(const void *data, bool single, int32_t at)
{
    return single ? (double)((const float *)data)[at] : ((const double *)data)[at];
}

BENCH_KERNEL(kernels_reference, reference_args, args)
{
    const int32_t side = args.side;
    BENCH_THREAD_FOR (n, side * side * side) {
        const int32_t at = n % side + n / side % side * args.row + n / side / side * args.plane;
        double sum = args.kept * element(args.out, args.single, at);
        for (int32_t tap = 0; tap < args.taps; tap++)
            sum += args.weight[tap] * element(args.u, args.single, at + args.offset[tap]);
        if (args.single)
            ((float *)args.out)[at] = (float)sum;
        else
            ((double *)args.out)[at] = sum;
    }
}

#ifndef __CUDACC__

#include <stdlib.h>

/* A point's weight goes by its distance in steps along the axes. A star has only points on them. */
static const struct {
    const char *name;
    bool single, star;
    int reach;
    double weight[GHOSTS + 1];
} stencils[STENCIL_COUNT] = {{"7_double", false, true, 1, {0.4, 0.1}},
                             {"7_float", true, true, 1, {0.4, 0.1}},
                             {"27_double", false, false, 1, {0.1, 0.05, 0.03, 0.02}},
                             {"25_float", true, true, 4, {0.3, 0.1, 0.05, 0.03, 0.02}}};

static void list_taps(reference_args *args, kernels_stencil stencil, double scale)
{
    const int reach = stencils[stencil].reach, width = 2 * reach + 1;
    for (int n = 0; n < width * width * width; n++) {
        const int a = n % width - reach, b = n / width % width - reach,
                  c = n / width / width - reach;
        if (stencils[stencil].star && (a != 0) + (b != 0) + (c != 0) > 1)
            continue;
        args->offset[args->taps] = a + b * args->row + c * args->plane;
        args->weight[args->taps++] = scale * stencils[stencil].weight[abs(a) + abs(b) + abs(c)];
    }
}

static size_t bytes_of(const kernels_cube *cube)
{
    return (size_t)cube->output.count * cube->u.element_size;
}

/* Ghosts and padding must keep these values. */
static void reset(bench_run *run, void *state)
{
    const kernels_cube *const cube = state;
    bench_copy(run, cube->output.data, cube->initial, bytes_of(cube));
}

bench_case *kernels_begin_cube(bench_run *run, kernels_cube **made, const char *group,
                               bench_cache cache, kernels_stencil stencil, kernels_update update,
                               int32_t side, bool padded)
{
    const bool single = stencils[stencil].single;
    const offless_type type = single ? OFFLESS_FLOAT : OFFLESS_DOUBLE;
    const size_t size = single ? sizeof(float) : sizeof(double);
    const int32_t unit = padded ? (int32_t)(OFFLESS_ALIGNMENT / size) : 1;
    const int32_t full = side + 2 * GHOSTS, row = (full + unit - 1) / unit * unit,
                  plane = row * full;
    const int64_t lead = padded ? unit - GHOSTS : 0, count = lead + (int64_t)plane * full;
    const size_t bytes = (size_t)count * size, skipped = (size_t)lead * size;
    char *const u = bench_alloc(run, bytes), *const out = bench_alloc(run, bytes);
    char *const expected = bench_alloc(run, bytes);
    bench_random(run, u, count, type, 0, 1, 1);
    bench_copy(run, expected, u, bytes);

    const size_t origin = skipped + (size_t)(GHOSTS * (1 + row + plane)) * size;
    reference_args args = {.out = expected + origin,
                           .u = u + origin,
                           .single = single,
                           .side = side,
                           .row = row,
                           .plane = plane,
                           .kept = update == UPDATE_NONE  ? 0
                                   : update == UPDATE_ADD ? 1
                                                          : 0.5};
    list_taps(&args, stencil, update == UPDATE_STAGE ? 0.5 : 1);
    const int64_t points = (int64_t)side * side * side;
    BENCH_LAUNCH(run, kernels_reference, bench_threads(points), args);

    kernels_cube *const cube = *made = bench_alloc_host(run, sizeof *cube);
    *cube = (kernels_cube){
        .stencil = stencil,
        .side = side,
        .u = {.data = u + skipped,
              .element_size = size,
              .type = type,
              .rank = 3,
              .dim = {{-GHOSTS, full, 1}, {-GHOSTS, full, row}, {-GHOSTS, full, plane}}},
        .output = bench_output_of(out, expected, count, type, single ? 1e-5 : 1e-13),
        .initial = u,
        .maximum = bench_alloc(run, size)};
    cube->out = cube->u;
    cube->out.data = out + skipped;

    bench_case *const c = bench_begin(run, cache, "%s/%s", group, stencils[stencil].name);
    c->each.bytes = (update == UPDATE_NONE ? 2 : 3) * (double)points * (double)size;
    c->each.output = cube->output;
    c->each.reset = reset;
    return c;
}

#endif
