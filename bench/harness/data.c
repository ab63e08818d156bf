/* Making, comparing and evicting data where it lies. Compiled as C and as CUDA. */
#include "data.h"

#include <math.h>

#ifdef __CUDACC__
#define TEXT(number) #number
#define NVCC_NAME(major, minor, build) "nvcc " TEXT(major) "." TEXT(minor) "." TEXT(build)
const char bench_nvcc_version[] =
    NVCC_NAME(__CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__, __CUDACC_VER_BUILD__);
#define BENCH_WIDE_FOR(i, count) \
    for (int64_t i = BENCH_THREAD; i < (count); i += (int64_t)gridDim.x * blockDim.x)
#else
#define BENCH_WIDE_FOR(i, count) for (int64_t i = 0; i < (count); i++)
#endif

typedef struct random_args {
    void *data;
    int64_t count;
    offless_type type;
    double low, high;
    uint64_t seed;
} random_args;

BENCH_KERNEL(harness_random, random_args, args)
{
    const double span = args.high - args.low;
    BENCH_WIDE_FOR (i, args.count) {
        const double fraction =
            (double)(int64_t)(bench_hash(args.seed, (uint64_t)i) >> 11) * 0x1p-53;
        if (args.type == OFFLESS_INT32)
            ((int32_t *)args.data)[i] =
                (int32_t)((int64_t)args.low + (int64_t)(fraction * (span + 1)));
        else if (args.type == OFFLESS_FLOAT)
            ((float *)args.data)[i] = (float)(args.low + fraction * span);
        else
            ((double *)args.data)[i] = args.low + fraction * span;
    }
}

BENCH_SHARED bench_verdict judge(double got, double expected, double tolerance)
{
    if (!isfinite(expected))
        return isfinite(got) ? BENCH_WRONG : BENCH_NOT_FINITE;
    const double scale = fabs(expected) > 1 ? fabs(expected) : 1;
    return fabs(got - expected) <= tolerance * scale ? BENCH_RIGHT : BENCH_WRONG;
}

BENCH_SHARED double element(const void *data, offless_type type, int64_t i)
{
    switch (type) {
    case OFFLESS_FLOAT: return ((const float *)data)[i];
    case OFFLESS_DOUBLE: return ((const double *)data)[i];
    case OFFLESS_INT32: return ((const int32_t *)data)[i];
    default: return ((const uint8_t *)data)[i];
    }
}

typedef struct compare_args {
    bench_output output;
    int32_t *seen; /* A flag for each verdict. */
} compare_args;

BENCH_KERNEL(harness_compare, compare_args, args)
{
    const bench_output output = args.output;
    bench_verdict worst = BENCH_RIGHT;
    BENCH_WIDE_FOR (i, output.count) {
        const bench_verdict verdict =
            judge(element(output.data, output.type, i), element(output.expected, output.type, i),
                  output.tolerance);
        worst = verdict > worst ? verdict : worst;
    }
    if (worst != BENCH_RIGHT)
        args.seen[worst] = 1;
}

typedef struct flush_args {
    int32_t *data;
    int32_t sectors; /* Of 32 bytes. */
} flush_args;

/* The buffer has every bit set, so the store never happens; the compiler cannot know that. */
BENCH_KERNEL(harness_flush, flush_args, args)
{
    int32_t bits = -1;
    BENCH_STRIDE_FOR (i, args.sectors)
        bits &= args.data[(int64_t)i * 8];
    if (bits == 0)
        args.data[0] = 0;
}

BENCH_KERNEL(harness_spin, int64_t, cycles)
{
#ifdef __CUDACC__
    const int64_t start = clock64();
    while (clock64() - start < cycles) {
    }
#else
    (void)cycles;
#endif
}

#ifndef __CUDACC__

#include "state.h"

#include <string.h>

static size_t size_of(bench_run *run, offless_type type)
{
    switch (type) {
    case OFFLESS_UINT8: return 1;
    case OFFLESS_INT32:
    case OFFLESS_FLOAT: return 4;
    case OFFLESS_DOUBLE: return 8;
    default: bench_fail(run, "an output has the unsupported type %d", (int)type);
    }
}

void bench_random(bench_run *run, void *data, int64_t count, offless_type type, double low,
                  double high, uint64_t seed)
{
    if (type != OFFLESS_INT32 && type != OFFLESS_FLOAT && type != OFFLESS_DOUBLE)
        bench_fail(run, "there are no random values of type %d", (int)type);
    const random_args args = {data, count, type, low, high, seed};
    BENCH_LAUNCH(run, harness_random, bench_resident(run), args);
    run->machine->wait(run);
}

bench_output bench_output_of(void *data, const void *expected, int64_t count, offless_type type,
                             double tolerance)
{
    return (bench_output){data, expected, count, type, tolerance};
}

bench_verdict bench_compare(bench_run *run, bench_output output)
{
    const size_t bytes = (size_t)output.count * size_of(run, output.type);
    if (output.type != OFFLESS_FLOAT && output.type != OFFLESS_DOUBLE) {
        if (!bench_on_gpu(run))
            return memcmp(output.data, output.expected, bytes) == 0 ? BENCH_RIGHT : BENCH_WRONG;
        output.tolerance = 0;
    }
    int32_t seen[BENCH_WRONG + 1] = {0};
    if (run->verdicts == NULL)
        run->verdicts = bench_alloc(run, sizeof seen);
    run->machine->fill(run, run->verdicts, 0, sizeof seen);
    const compare_args args = {output, run->verdicts};
    BENCH_LAUNCH(run, harness_compare, bench_resident(run), args);
    bench_copy(run, seen, run->verdicts, sizeof seen);
    return seen[BENCH_WRONG]        ? BENCH_WRONG
           : seen[BENCH_NOT_FINITE] ? BENCH_NOT_FINITE
                                    : BENCH_RIGHT;
}

void bench_poison(bench_run *run, bench_output output)
{
    run->machine->fill(run, output.data, 0xff, (size_t)output.count * size_of(run, output.type));
}

void bench_flush(bench_run *run)
{
    const size_t bytes = run->quick ? (size_t)1 << 20 : run->machine->flush_bytes;
    if (run->flush_buffer == NULL) {
        run->flush_buffer = bench_alloc(run, bytes);
        run->machine->fill(run, run->flush_buffer, 0xff, bytes);
    }
    const flush_args args = {run->flush_buffer, (int32_t)(bytes / 32)};
    BENCH_LAUNCH(run, harness_flush, bench_resident(run), args);
}

void bench_spin(bench_run *run, int64_t cycles)
{
    BENCH_LAUNCH(run, harness_spin, ((offless_launch){{1, 1, 1}, {1, 1, 1}}), cycles);
}

#endif
