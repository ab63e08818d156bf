/* Compiled with nvcc -G, and for the host with -O0. */
#define OFFLESS_CHECKS 1
#include "switches.h"
#include "switches_stencil.h"

SWITCHES_KERNEL(none, SWITCHES_CALLED)
SWITCHES_KERNEL(inlined, BENCH_SHARED)
SWITCHES_DEFINE_STENCILS(O0)
#ifdef __CUDACC__
SWITCHES_BY_VIEWS(switches_O0_call, SWITCHES_CALL)
#endif

#undef OFFLESS_CHECKS
#define OFFLESS_CHECKS 0
SWITCHES_KERNEL(unchecked, SWITCHES_CALLED)
SWITCHES_KERNEL(unchecked_inlined, BENCH_SHARED)
SWITCHES_RAW_KERNEL(raw_unoptimised)
