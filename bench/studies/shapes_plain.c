/* The plain kernels of the study `shapes`, one for each operation and type. On a GPU a thread takes
 * one element, in the destination's order, or for a sum or maximum strides over them and ends with
 * one atomic for each block. On the host they are nested loops, which the compiler vectorises. */
#include "shapes.h"

#include <string.h>

typedef struct {
    uint8_t part[3];
} bytes_3;
typedef struct {
    uint16_t part[3];
} bytes_6;
typedef struct {
    uint32_t part[3];
} bytes_12;
typedef struct {
    uint64_t part[3];
} bytes_24;
typedef struct __attribute__((aligned(16))) {
    uint64_t part[2];
} bytes_16;

/* EACH(FOR, body) runs the body with `i` and `j` as the offsets of an element in the two operands.
 * FINISH(name, type, mine) joins a thread's total to the result. */
#ifdef __CUDACC__

static __device__ __forceinline__ void locate(const shapes_loops &s, uint32_t n, int *i, int *j)
{
#pragma unroll
    for (int d = 0; d < SHAPES_RANK; d++) {
        const bool last = d == s.rank - 1;
        const uint32_t rest = last ? 0 : (__umulhi(n, s.multiplier[d]) + n) >> s.shift[d];
        *i += (int)(n - rest * s.length[d]) * s.stride[0][d];
        *j += (int)(n - rest * s.length[d]) * s.stride[1][d];
        n = rest;
        if (last)
            break;
    }
}

#define EACH(FOR, body)       \
    FOR(n, s.count)           \
    {                         \
        int i = 0, j = 0;     \
        locate(s, n, &i, &j); \
        body;                 \
    }

/* The result starts as 0, and the greatest element is positive, so its bits order as integers. */
#define ATOMIC_SUM(result, x) add_atomically(result, x)
#define ATOMIC_MAX(result, x) atomicMax((long long *)(result), __double_as_longlong((double)(x)))

static __device__ void add_atomically(void *result, double x)
{
    atomicAdd((double *)result, x);
}

static __device__ void add_atomically(void *result, int64_t x)
{
    atomicAdd((unsigned long long *)result, (unsigned long long)x);
}

#define FINISH(name, type, mine)                                     \
    __shared__ type of_warp[32];                                     \
    for (int apart = 16; apart > 0; apart /= 2) {                    \
        const type other = (type)__shfl_down_sync(~0U, mine, apart); \
        mine = name(mine, other);                                    \
    }                                                                \
    if (threadIdx.x % 32 == 0)                                       \
        of_warp[threadIdx.x / 32] = mine;                            \
    __syncthreads();                                                 \
    if (threadIdx.x == 0) {                                          \
        for (unsigned warp = 1; warp < blockDim.x / 32; warp++)      \
            mine = name(mine, of_warp[warp]);                        \
        ATOMIC_##name(s.result, mine);                               \
    }

#else

#define LOOP(d) for (int64_t n##d = 0; n##d < s.length[d]; n##d++)
#define ROW(k) \
    (n1 * s.stride[k][1] + n2 * s.stride[k][2] + n3 * s.stride[k][3] + n4 * s.stride[k][4])
#define NEST(step_i, step_j, body)                                            \
    LOOP(4) LOOP(3) LOOP(2) LOOP(1) LOOP(0)                                   \
    {                                                                         \
        const int64_t i = ROW(0) + n0 * (step_i), j = ROW(1) + n0 * (step_j); \
        (void)j;                                                              \
        body;                                                                 \
    }
#define EACH(FOR, body)                               \
    if (s.stride[0][0] == 1 && s.stride[1][0] == 1) { \
        NEST(1, 1, body)                              \
    } else {                                          \
        NEST(s.stride[0][0], s.stride[1][0], body)    \
    }

#define RESULT_SUM(type, x) *(type *)s.result = x
#define RESULT_MAX(type, x) *(double *)s.result = x
#define FINISH(name, type, mine) RESULT_##name(type, mine);

#endif

#define SUM(a, b) ((a) + (b))
#define MAX(a, b) ((b) > (a) ? (b) : (a))

/* The data is finite, so these need no case for NaN. */
#define SAME(x) (x)
#define WITHIN(x, least, most) ((x) < (least) ? (least) : (x) > (most) ? (most) : (x))
#define TO_FLOAT(x) (float)(x)
#define TO_INT16(x) (int16_t) WITHIN(x, -32768.0F, 32767.0F)
#define TO_INT32(x) (int32_t) WITHIN(x, INT32_MIN, INT32_MAX)
#define TO_BFLOAT16(x) (uint16_t)(((x) + 0x7fff + ((x) >> 16 & 1)) >> 16)

#define TO_UINT8(x) (uint8_t) WITHIN(x, 0, UINT8_MAX)

/* For a value that does not overflow. Adding a half rounds a tiny one at the right place. */
BENCH_SHARED uint16_t to_half(float x)
{
#ifdef __CUDA_ARCH__
    uint16_t half;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half) : "f"(x));
    return half;
#else
    const float shifted = __builtin_fabsf(x) + 0.5F;
    uint32_t bits, tiny;
    memcpy(&bits, &x, sizeof bits);
    memcpy(&tiny, &shifted, sizeof tiny);
    const uint32_t size = bits & 0x7fffffff;
    const uint32_t normal = (size - (112U << 23) + 0xfff + (size >> 13 & 1)) >> 13;
    return (uint16_t)((size < 113U << 23 ? tiny : normal) | bits >> 31 << 15);
#endif
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define COPY(name, to_type, from_type, convert)                                \
    BENCH_KERNEL(shapes_##name, shapes_loops, s)                               \
    {                                                                          \
        to_type *__restrict const to = (to_type *)s.data[0];                   \
        const from_type *__restrict const from = (const from_type *)s.data[1]; \
        EACH(BENCH_THREAD_FOR, to[i] = convert(from[j]))                       \
    }

#define FILL(name, type)                         \
    BENCH_KERNEL(shapes_##name, shapes_loops, s) \
    {                                            \
        type *const to = (type *)s.data[0];      \
        type value;                              \
        memcpy(&value, s.value, sizeof value);   \
        EACH(BENCH_THREAD_FOR, to[i] = value)    \
    }

#define TOTAL(name, join, type, total_type)                         \
    BENCH_KERNEL(shapes_##name, shapes_loops, s)                    \
    {                                                               \
        const type *__restrict const a = (const type *)s.data[0];   \
        total_type mine = 0;                                        \
        EACH(BENCH_STRIDE_FOR, mine = (total_type)join(mine, a[i])) \
        FINISH(join, total_type, mine)                              \
    }

/* The result says whether any differ. */
#define EQUAL(name, type)                                         \
    BENCH_KERNEL(shapes_##name, shapes_loops, s)                  \
    {                                                             \
        const type *__restrict const a = (const type *)s.data[0]; \
        const type *__restrict const b = (const type *)s.data[1]; \
        int differ = 0;                                           \
        EACH(BENCH_THREAD_FOR, differ |= a[i] != b[j])            \
        if (differ)                                               \
            *(bool *)s.result = true;                             \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
#define SIZES(f)                                                               \
    f(1B, uint8_t) f(2B, uint16_t) f(3B, bytes_3) f(4B, uint32_t) f(6B, bytes_6) \
    f(8B, uint64_t) f(12B, bytes_12) f(16B, bytes_16) f(24B, bytes_24)

#define PAIRS(f)                                                          \
    f(f64_f32,  FLOAT,    float,    DOUBLE, double,   TO_FLOAT)           \
    f(f32_f64,  DOUBLE,   double,   FLOAT,  float,    SAME)               \
    f(i32_f64,  DOUBLE,   double,   INT32,  int32_t,  SAME)               \
    f(u8_f32,   FLOAT,    float,    UINT8,  uint8_t,  SAME)               \
    f(i16_i32,  INT32,    int32_t,  INT16,  int16_t,  SAME)               \
    f(f32_i16,  INT16,    int16_t,  FLOAT,  float,    TO_INT16)           \
    f(i64_i32,  INT32,    int32_t,  INT64,  int64_t,  TO_INT32)           \
    f(i16_u8,   UINT8,    uint8_t,  INT16,  int16_t,  TO_UINT8)           \
    f(f32_f16,  HALF,     uint16_t, FLOAT,  float,    to_half)            \
    f(f32_bf16, BFLOAT16, uint16_t, FLOAT,  uint32_t, TO_BFLOAT16)

#define NUMBERS(f)                                                  \
    f(u8, UINT8, uint8_t, int64_t) f(i16, INT16, int16_t, int64_t)  \
    f(i32, INT32, int32_t, int64_t) f(f32, FLOAT, float, double)    \
    f(f64, DOUBLE, double, double)
/* clang-format on */

#define SIZE_KERNELS(name, type) COPY(copy_##name, type, type, SAME) FILL(fill_##name, type)
#define PAIR_KERNELS(name, to, to_type, from, from_type, convert) \
    COPY(assign_##name, to_type, from_type, convert)
#define NUMBER_KERNELS(name, number, type, sum_type) \
    TOTAL(sum_##name, SUM, type, sum_type)           \
    TOTAL(max_##name, MAX, type, type) EQUAL(equal_##name, type)
SIZES(SIZE_KERNELS)
PAIRS(PAIR_KERNELS)
NUMBERS(NUMBER_KERNELS)

#ifndef __CUDACC__

#define KIND(name, operation, to, to_type, from, from_type) \
    {#name,                                                 \
     SHAPES_##operation,                                    \
     {OFFLESS_##to, OFFLESS_##from},                        \
     {sizeof(to_type), sizeof(from_type)},                  \
     {"shapes_" #name, shapes_##name##_on_host, BENCH_DEVICE_FORM(shapes_##name)}},
#define SIZE_KINDS(name, type)                          \
    KIND(copy_##name, COPY, OPAQUE, type, OPAQUE, type) \
    KIND(fill_##name, FILL, OPAQUE, type, OPAQUE, type)
#define PAIR_KINDS(name, to, to_type, from, from_type, convert) \
    KIND(assign_##name, ASSIGN, to, to_type, from, from_type)
#define NUMBER_KINDS(name, number, type, sum_type)    \
    KIND(sum_##name, SUM, number, type, number, type) \
    KIND(max_##name, MAX, number, type, number, type) \
    KIND(equal_##name, EQUAL, number, type, number, type)

const shapes_kind shapes_kinds[] = {SIZES(SIZE_KINDS) PAIRS(PAIR_KINDS) NUMBERS(NUMBER_KINDS)};
const int shapes_kind_count = sizeof shapes_kinds / sizeof *shapes_kinds;

const shapes_kind *shapes_kind_named(bench_run *run, const char *name)
{
    for (int k = 0; k < shapes_kind_count; k++)
        if (strcmp(shapes_kinds[k].name, name) == 0)
            return &shapes_kinds[k];
    bench_fail(run, "there is no plain kernel named %s", name);
}

#endif
