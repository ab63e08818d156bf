/* The three switches that GNAT's guide to CUDA advises, alone and together:
 *
 *     unchecked   -gnatp   OFFLESS_CHECKS=0
 *     optimised   -O2      nvcc's default, against -G (on the host the build's flags, against -O0)
 *     inlined     -gnatn   an accessor that is __forceinline__, against __noinline__
 *
 * and what a checked stencil costs in a debug build, over raw indexing in the same build.
 */
#include "switches.h"
#include "switches_stencil.h"

#undef OFFLESS_CHECKS
#define OFFLESS_CHECKS 1
SWITCHES_KERNEL(optimised, SWITCHES_CALLED)
SWITCHES_KERNEL(optimised_inlined, BENCH_SHARED)

#undef OFFLESS_CHECKS
#define OFFLESS_CHECKS 0
SWITCHES_KERNEL(unchecked_optimised, SWITCHES_CALLED)
SWITCHES_KERNEL(all, BENCH_SHARED)
SWITCHES_RAW_KERNEL(raw)

BENCH_KERNEL(switches_reference, switches_work, work)
{
    uint32_t sum = 0;
    BENCH_STRIDE_FOR (p, work.count)
        for (int32_t pass = 0; pass < work.passes; pass++)
            sum += (uint32_t)((forms_value(p) + forms_value(p + 2)) ^ pass);
    work.sums[FORMS_THREAD] = sum;
}

SWITCHES_BY_POINTERS(switches_expected)

#ifndef __CUDACC__

typedef struct stencil_state {
    switches_cube cube;
    offless_status (*kernel)(const switches_cube *, offless_stream);
} stencil_state;

static void run_kernel(bench_run *run, void *state)
{
    const stencil_state *const s = state;
    BENCH_OK(run, s->kernel(&s->cube, bench_stream(run)));
}

/* No variant writes the ghost cells, so the output starts as the input. */
static void reset_stencil(bench_run *run, void *state)
{
    const switches_cube *const cube = &((const stencil_state *)state)->cube;
    const size_t side = (size_t)cube->n + 2;
    bench_copy(run, cube->out.data, cube->u.data, side * side * side * sizeof(double));
}

static void measure_stencil(bench_run *run, const char *build, bench_kernel raw, bench_kernel at,
                            offless_status (*kernel)(const switches_cube *, offless_stream))
{
    const int32_t n = (int32_t)bench_pick(run, 256, 64, 16);
    const int64_t count = (int64_t)(n + 2) * (n + 2) * (n + 2);
    const size_t bytes = (size_t)count * sizeof(double);
    stencil_state state = {{OFFLESS_EMPTY, OFFLESS_EMPTY, n}, kernel};
    BENCH_OK(run, OFFLESS_WRAP(&state.cube.u, bench_alloc(run, bytes), -1, n, -1, n, -1, n));
    bench_random(run, state.cube.u.data, count, OFFLESS_DOUBLE, -1, 1, 1);
    stencil_state expected = state;
    BENCH_OK(run, OFFLESS_WRAP(&state.cube.out, bench_alloc(run, bytes), -1, n, -1, n, -1, n));
    BENCH_OK(run, OFFLESS_WRAP(&expected.cube.out, bench_alloc(run, bytes), -1, n, -1, n, -1, n));
    const offless_launch launch = {{(unsigned)n, (unsigned)n, 1}, {(unsigned)n, 1, 1}};
    reset_stencil(run, &expected);
    const switches_raw_cube reference = {expected.cube.out.data, state.cube.u.data, n};
    const switches_raw_cube pointers = {state.cube.out.data, state.cube.u.data, n};
    BENCH_LAUNCH(run, switches_expected, launch, reference);

    bench_case *c = bench_begin(run, BENCH_WARM, "stencil/%s", build);
    c->seconds = 1;
    c->per = "point";
    c->count = (double)n * n * n;
    c->each.state = &state;
    c->each.reset = reset_stencil;
    c->each.output =
        bench_output_of(state.cube.out.data, expected.cube.out.data, count, OFFLESS_DOUBLE, 1e-14);
    bench_add_kernel(c, "raw", raw, launch, &pointers, sizeof pointers);
    bench_add_kernel(c, "checked_at", at, launch, &state.cube, sizeof state.cube);
#if HAVE_CUDA
    bench_add_kernel(c, "checked_call", BENCH_DEVICE_KERNEL_OF(switches_O0_call), launch,
                     &state.cube, sizeof state.cube);
#endif
    bench_add_call(c, "checked_kernel", run_kernel, &state);
    bench_measure(c);
}

static void measure_switches(bench_run *run)
{
    const offless_launch launch = bench_resident(run);
    const int32_t threads = forms_threads(run), passes = (int32_t)bench_pick(run, 12, 4, 2);
    const int32_t count = (int32_t)bench_pick(run, (int64_t)8 * threads, 1 << 12, 1 << 8);
    const forms_array in = forms_new_array(run, count + 2);
    const size_t bytes = (size_t)threads * sizeof(uint32_t);
    const switches_work work = {bench_alloc(run, bytes), 1, count, passes};
    const switches_work expected = {bench_alloc(run, bytes), 1, count, passes};
    BENCH_LAUNCH(run, switches_reference, launch, expected);

    const switches_args args = {FORMS_HANDLE(fixed_0, in, FORMS_APART), work};
    const switches_raw_args raw = {FORMS_HANDLE(raw, in, FORMS_APART), work};
    bench_case *c = bench_begin(run, BENCH_WARM, NULL);
    c->seconds = 1;
    c->per = "element";
    c->count = (double)count * passes;
    c->each.source_bytes = 2 * c->count * sizeof(int32_t);
    c->each.output = bench_output_of(work.sums, expected.sums, threads, OFFLESS_INT32, 0);
    BENCH_ADD(c, "raw", switches_raw, launch, raw);
#define ADD(name) BENCH_ADD(c, #name, switches_##name, launch, args)
    ADD(all);
    ADD(optimised_inlined);
    ADD(unchecked_optimised);
    ADD(unchecked_inlined);
    ADD(optimised);
    ADD(inlined);
    ADD(unchecked);
    ADD(none);
    BENCH_ADD(c, "raw_unoptimised", switches_raw_unoptimised, launch, raw);
    bench_measure(c);
}

static void measure(bench_run *run)
{
    measure_switches(run);
    const bench_kernel raw = BENCH_KERNEL_OF(switches_O0_raw), at = BENCH_KERNEL_OF(switches_O0_at);
#if HAVE_CUDA
    if (bench_on_gpu(run)) {
        measure_stencil(run, "G", raw, at, switches_O0_kernel_on_device);
        return;
    }
#endif
    measure_stencil(run, "O0", raw, at, switches_O0_kernel_on_host);
    measure_stencil(run, "Og", (bench_kernel){NULL, switches_Og_raw_on_host, NULL},
                    (bench_kernel){NULL, switches_Og_at_on_host, NULL}, switches_Og_kernel_on_host);
}

static const bench_target targets[] = {
    {"With all three switches a fixed bound is within 2% of a raw pointer", "all", "*", BENCH_TIME,
     BENCH_AT_MOST, 1.02, "raw", BENCH_GPU},
    {"Under nvcc -G a checked stencil is within 6 times raw indexing", "checked_*", "stencil/G",
     BENCH_TIME, BENCH_AT_MOST, 6, "raw", BENCH_GPU},
    {"At -O0 a checked stencil is within 5 times raw indexing", "checked_*", "stencil/O0",
     BENCH_TIME, BENCH_AT_MOST, 5, "raw", BENCH_HOST},
    {"At -Og a checked stencil is within 3 times raw indexing", "checked_*", "stencil/Og",
     BENCH_TIME, BENCH_AT_MOST, 3, "raw", BENCH_HOST}};

BENCH_STUDY(switches, "What do checks off, optimisation and inlining gain, alone and together?",
            "Warm: the arrays fit in the cache, except for the stencil on a GPU.", BENCH_ANYWHERE,
            measure, targets);

#endif
