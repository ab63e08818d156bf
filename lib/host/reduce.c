/* Reductions on the CPU. Each folds one row into a total. */
#include "work.h"

#include <string.h>

/* Independent partial sums, which the compiler can keep in vector registers. */
#define LANES 8

typedef struct run {
    const char *a, *b;
    int64_t length, a_stride, b_stride;
} run;

typedef uint64_t fold(uint64_t total, const offless_priv_reduction *reduction, run r);

/* The elements may be parts of others, so they are read as bytes. */
#define DEFINE_READ(name, T)                                                \
    static inline T read_##name(const char *row, int64_t i, int64_t stride) \
    {                                                                       \
        T value;                                                            \
        memcpy(&value, row + i * stride, sizeof value);                     \
        return value;                                                       \
    }

/* The sum of `term`, an expression of i and the strides, in the type Total. */
#define DEFINE_SUM(function, T, Total, term)                                              \
    static inline Total function##_of(run r, int64_t a_stride, int64_t b_stride)          \
    {                                                                                     \
        (void)b_stride;                                                                   \
        Total lanes[LANES] = {0};                                                         \
        Total sum = 0;                                                                    \
        int64_t done = 0;                                                                 \
        for (; r.length - done >= LANES; done += LANES)                                   \
            _Pragma("GCC unroll 8") for (int lane = 0; lane < LANES; lane++)              \
            {                                                                             \
                const int64_t i = done + lane;                                            \
                lanes[lane] += term;                                                      \
            }                                                                             \
        for (int64_t i = done; i < r.length; i++)                                         \
            sum += term;                                                                  \
        for (int lane = 0; done != 0 && lane < LANES; lane++)                             \
            sum += lanes[lane];                                                           \
        return sum;                                                                       \
    }                                                                                     \
    static uint64_t function(uint64_t total, const offless_priv_reduction *unused, run r) \
    {                                                                                     \
        (void)unused;                                                                     \
        const int64_t size = sizeof(T);                                                   \
        Total sum;                                                                        \
        memcpy(&sum, &total, sizeof sum);                                                 \
        sum += r.a_stride == size && r.b_stride == size                                   \
                   ? function##_of(r, size, size)                                         \
                   : function##_of(r, r.a_stride, r.b_stride);                            \
        memcpy(&total, &sum, sizeof sum);                                                 \
        return total;                                                                     \
    }

#define DEFINE_SUMS(type, T, Total)                                        \
    DEFINE_SUM(sum_##type, T, Total, (Total)read_##type(r.a, i, a_stride)) \
    DEFINE_SUM(dot_##type, T, Total,                                       \
               (Total)read_##type(r.a, i, a_stride) * (Total)read_##type(r.b, i, b_stride))

#define DEFINE_LEAST(type, T)                                                                    \
    static uint64_t least_##type(uint64_t total, const offless_priv_reduction *reduction, run r) \
    {                                                                                            \
        for (int64_t i = 0; i < r.length; i++) {                                                 \
            uint64_t bits = 0;                                                                   \
            memcpy(&bits, r.a + i * r.a_stride, sizeof(T));                                      \
            const uint64_t key = REDUCE_KEY(uint64_t, reduction, bits, 8 * sizeof(T) - 1);       \
            total = key < total ? key : total;                                                   \
        }                                                                                        \
        return total;                                                                            \
    }

#define DEFINE_EQUAL(type)                                                                    \
    static uint64_t equal_##type(uint64_t total, const offless_priv_reduction *unused, run r) \
    {                                                                                         \
        (void)unused;                                                                         \
        for (int64_t i = 0; i < r.length && total != 0; i++)                                  \
            if (read_##type(r.a, i, r.a_stride) != read_##type(r.b, i, r.b_stride))           \
                return false;                                                                 \
        return total;                                                                         \
    }

/* Each family's folds, and its row of the table. A unit is never of a type with parts. */
/* clang-format off */
#define DEFINE_NUMBER(type, T, Total) \
    DEFINE_READ(type, T) DEFINE_SUMS(type, T, Total) DEFINE_LEAST(type, T) DEFINE_EQUAL(type)
#define DEFINE_BOOLEAN(type, T)  DEFINE_NUMBER(type, T, uint64_t)
#define DEFINE_SIGNED(type, T)   DEFINE_NUMBER(type, T, uint64_t)
#define DEFINE_UNSIGNED(type, T) DEFINE_NUMBER(type, T, uint64_t)
#define DEFINE_REAL(type, T)     DEFINE_NUMBER(type, T, double)
#define DEFINE_EXTENDED(type, T) DEFINE_READ(type, T) DEFINE_EQUAL(type)
#define DEFINE_COMPLEX(type, T)
#define DEFINE_FLOAT16(type, T)
#define DEFINE_VECTOR(type, T)
#define DEFINE_FOLDS(type, number, family, size, part, parts, name) DEFINE_##family(type, part)
OFFLESS_PRIV_TYPES(DEFINE_FOLDS)

#define ROW_REAL(type) [type] = {sum_##type, dot_##type, least_##type, equal_##type},
#define ROW_BOOLEAN  ROW_REAL
#define ROW_SIGNED   ROW_REAL
#define ROW_UNSIGNED ROW_REAL
#define ROW_EXTENDED(type) [type] = {[REDUCE_EQUAL] = equal_##type},
#define ROW_COMPLEX(type)
#define ROW_FLOAT16(type)
#define ROW_VECTOR(type)
#define ROW(type, number, family, size, part, parts, name) ROW_##family(type)
/* clang-format on */

/* By type, and then in the order of offless_priv_operation. */
static fold *const folds[][4] = {OFFLESS_PRIV_TYPES(ROW)};

offless_status offless_priv_host_reduce(void *result, const offless_priv_reduction *reduction,
                                        const offless_priv_plan *plan, offless_stream stream)
{
    (void)stream;
    fold *const fold_row = folds[reduction->type][reduction->operation];
    uint64_t total = reduction->identity;
    offless_priv_row row = offless_priv_first_row(plan);
    do {
        const run r = {row.data[0], row.data[1], plan->length[0], plan->stride[0][0],
                       plan->stride[1][0]};
        total = fold_row(total, reduction, r);
    } while (offless_priv_next_row(&row, plan));
    offless_priv_conclude(result, reduction, total);
    return OFFLESS_OK;
}
