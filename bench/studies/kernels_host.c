/* The stencils' cases on the host: one thread on data in the cache, then more and more of OpenMP's
 * threads on data beyond it. */
#include "kernels_cube.h"

#ifndef __CUDACC__

#include <stdio.h>

enum { MOST_THREADS = 16 };

#ifdef _OPENMP
/* As in omp.h, which the linter's compiler may lack. */
int omp_get_num_procs(void);
int omp_get_max_threads(void);
void omp_set_num_threads(int count);
#else
#define omp_get_num_procs() 1
#define omp_get_max_threads() 1
#define omp_set_num_threads(count) ((void)(count))
#endif

static int threads_before;

static void restore_threads(void *count)
{
    omp_set_num_threads(*(const int *)count);
}

static void measure_ways(bench_case *c, kernels_cube *cube, int threads)
{
    omp_set_num_threads(threads);
    c->seconds = 0.25;
    bench_add_call(c, "by_hand", kernels_by_hand_on_host, cube);
    bench_add_call(c, "kernel", kernels_checked_on_host, cube);
    bench_add_call(c, "kernel_unchecked", kernels_unchecked_on_host, cube);
    bench_measure(c);
}

static void measure_stencil(bench_run *run, const char *group, bench_cache cache,
                            kernels_stencil stencil, int32_t side, int threads)
{
    bench_defer(run, restore_threads, &threads_before);
    kernels_cube *cube = NULL;
    bench_case *const c =
        kernels_begin_cube(run, &cube, group, cache, stencil, UPDATE_NONE, side, true);
    measure_ways(c, cube, threads);
    bench_release(run);
}

void kernels_measure_stencils_on_host(bench_run *run)
{
#ifdef KERNELS_USE_AVX2
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        bench_skip(run, "its loops are built for AVX2 and FMA, which this CPU lacks");
#endif
    threads_before = omp_get_max_threads();
    const int32_t small = (int32_t)bench_pick(run, 0, 64, 16),
                  large = (int32_t)bench_pick(run, 0, 256, 40);
    for (kernels_stencil s = 0; s < STENCIL_COUNT; s++)
        measure_stencil(run, "cached", BENCH_WARM, s, small, 1);
    for (int threads = 1; threads <= MOST_THREADS && threads <= omp_get_num_procs(); threads *= 2) {
        char group[32];
        (void)snprintf(group, sizeof group, "threads_%d", threads);
        for (kernels_stencil s = 0; s < STENCIL_COUNT; s++)
            measure_stencil(run, group, BENCH_STREAMING, s, large, threads);
    }
}

#endif
