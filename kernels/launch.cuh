/* What every kernel file needs: a checked launch, division by a run-time constant, and units. */
#ifndef KERNELS_LAUNCH_CUH
#define KERNELS_LAUNCH_CUH

#include "calls.h"
#include "work.h"

#define THREADS 256

/* The most units of one launch, so that the kernels count in 32 bits. */
#define LAUNCH_UNITS ((int64_t)1 << 30)

/* Launches a kernel of one argument. Unlike <<< >>>, this gives the launch's own error, and leaves
 * alone any that the program has yet to collect. */
template <class Argument>
static offless_status launch(void (*kernel)(Argument), const char *name, uint64_t blocks,
                             unsigned threads, Argument argument, offless_stream stream,
                             size_t shared_bytes = 0)
{
    void *arguments[] = {&argument};
    return offless_priv_cuda(cudaLaunchKernel((const void *)kernel, dim3((unsigned)blocks),
                                              dim3(threads), arguments, shared_bytes, stream),
                             name);
}

/* The instance of a kernel template for units of 1, 2, 4, 8 or 16 bytes. */
#define FOR_UNIT(kernel, unit)        \
    ((unit) == 1   ? kernel<uint8_t>  \
     : (unit) == 2 ? kernel<uint16_t> \
     : (unit) == 4 ? kernel<uint32_t> \
     : (unit) == 8 ? kernel<uint64_t> \
                   : kernel<uint4>)

static inline int64_t divide_up(int64_t a, int64_t b)
{
    return (a + b - 1) / b;
}

typedef offless_priv_divisor divisor;

static inline divisor divisor_of(int64_t value)
{
    return offless_priv_divisor_of(value);
}

static __device__ __forceinline__ uint32_t take_digit(uint32_t *n, const divisor &by)
{
    return offless_priv_take_digit(n, by);
}

#endif
