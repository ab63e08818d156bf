/* The parts of the study `kernels`. Each measures its cases, and kernels.c sets the targets. */
#ifndef BENCH_STUDIES_KERNELS_H
#define BENCH_STUDIES_KERNELS_H

#include "bench/study.h"

BENCH_EXTERN void kernels_measure_stencils_on_gpu(bench_run *run);
BENCH_EXTERN void kernels_measure_stencils_on_host(bench_run *run);
BENCH_EXTERN void kernels_measure_many_arrays(bench_run *run);
BENCH_EXTERN void kernels_measure_shapes(bench_run *run);
BENCH_EXTERN void kernels_measure_tiny(bench_run *run);

/* Adds a hand-written CUDA kernel as by_hand_XxYxZ, with the fastest of several block shapes of
 * `dimensions`, 1 or 3. `call` launches it with the shape that it finds in `block`. */
BENCH_EXTERN void kernels_add_by_hand(bench_run *run, bench_case *c, int dimensions,
                                      unsigned block[3], void (*call)(bench_run *run, void *state),
                                      void *state);

/* Ends the study, with the library's message, if a kernel was refused. */
BENCH_EXTERN void kernels_require(bench_run *run, offless_status status);

#endif
