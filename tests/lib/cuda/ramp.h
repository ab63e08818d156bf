/* What these tests share. A ramp is the doubles 0, 1, 2 and so on, whose sums are exact. */
#ifndef TESTS_LIB_CUDA_RAMP_H
#define TESTS_LIB_CUDA_RAMP_H

#include "tests/lib/calls.h"

/* A reduction of so many takes scratch, and an overlapping copy more than a stream keeps. */
#define MANY ((int64_t)1 << 20)

#define DOUBLES(data, count) DENSE(data, OFFLESS_DOUBLE, count)

static inline double ramp_sum(int64_t count)
{
    return (double)count * (double)(count - 1) / 2;
}

/* Writes a ramp to memory in any space, and waits for it. */
void write_ramp(double *to, int64_t count);

/* These last as long as the test's process. */
double *device_ramp(int64_t count);
double *pinned_ramp(int64_t count);
cudaStream_t new_stream(void);

/* Whether a copy, a fill, a sum and a comparison on the stack come out right. Asserts nothing. */
bool host_work_succeeds(void);

#endif
