/* Private: what OFFLESS_KERNEL defines. For a kernel `relax`, in order:
 *
 *   relax_offless_priv_arguments   a struct of its arguments, with its index type and constants
 *   relax_offless_priv_described   a table of its arrays
 *   relax_offless_priv_body        declared here, and defined by the user's braces at the end
 *   relax_offless_priv_point       hands one point's indices and parameters to the body
 *   the loops over the points      two versions for the CPU (host.h), and two for a GPU (device.h)
 *   relax                          describes all that to liboffless, which runs it
 */
#ifndef OFFLESS_PRIV_KERNEL_DEFINE_H
#define OFFLESS_PRIV_KERNEL_DEFINE_H

#include "device.h"
#include "host.h"

#define OFFLESS_PRIV_KERNEL(k, indices, ...)                                            \
    OFFLESS_PRIV_ASSERT(OFFLESS_PRIV_COUNT indices <= OFFLESS_MAX_RANK &&               \
                            OFFLESS_PRIV_COUNT_PARAMETERS(__VA_ARGS__) <=               \
                                OFFLESS_PRIV_MOST_PARAMETERS,                           \
                        "offless: a kernel has 1 to 7 indices and 1 to 32 parameters"); \
    OFFLESS_PRIV_CONSTANTS(k, indices, __VA_ARGS__);                                    \
    OFFLESS_PRIV_FOR_ARRAYS(OFFLESS_PRIV_REQUIRE_PARAMETER, k, __VA_ARGS__)             \
    OFFLESS_PRIV_FOR_TOTALS(OFFLESS_PRIV_REQUIRE_NUMBER, k, __VA_ARGS__)                \
    typedef struct k##_offless_priv_arguments {                                         \
        OFFLESS_PRIV_FOR_ALL(OFFLESS_PRIV_MEMBER_, k, __VA_ARGS__)                      \
    } k##_offless_priv_arguments;                                                       \
    OFFLESS_PRIV_DESCRIBE_ARRAYS(k, __VA_ARGS__)                                        \
    OFFLESS_PRIV_BODY(k, indices, __VA_ARGS__);                                         \
    OFFLESS_PRIV_POINT(k, indices, __VA_ARGS__)                                         \
    OFFLESS_PRIV_STRIP(k, indices, __VA_ARGS__)                                         \
    OFFLESS_PRIV_HOST_LOOPS(k, indices, __VA_ARGS__)                                    \
    OFFLESS_PRIV_DEVICE_LOOPS(k, __VA_ARGS__)                                           \
    OFFLESS_PRIV_VISIT_POINT(k, indices, __VA_ARGS__)                                   \
    OFFLESS_PRIV_ENTRY(k, __VA_ARGS__)                                                  \
    OFFLESS_PRIV_BODY(k, indices, __VA_ARGS__)

/* ---- Constants ---- */

#define OFFLESS_PRIV_CODE_OF(type) OFFLESS_PRIV_CODE(*(type *)OFFLESS_PRIV_NULL)

/* The order is that of the first array that is written and has the kernel's rank, or else of the
 * first such that is read: 1 + its OFFLESS_COLUMN_MAJOR, or 0 if there is none. */
#define OFFLESS_PRIV_ORDER_OF(k, type, given, wanted)                                             \
    (given) == (wanted) && OFFLESS_PRIV_RANK(OFFLESS_PRIV_CODE_OF(type)) == k##_offless_priv_rank \
        ? 1 + (int)(OFFLESS_PRIV_CODE_OF(type) & OFFLESS_COLUMN_MAJOR)                            \
        :
#define OFFLESS_PRIV_ORDER_WRITTEN(k, type, name, role, reach) \
    OFFLESS_PRIV_ORDER_OF(k, type, (int)role, (int)OFFLESS_PRIV_ROLE_OUT)
#define OFFLESS_PRIV_ORDER_READ(k, type, name, role, reach) \
    OFFLESS_PRIV_ORDER_OF(k, type, (int)role, (int)OFFLESS_PRIV_ROLE_IN)
#define OFFLESS_PRIV_OR_CODE(k, type, name, role, reach) OFFLESS_PRIV_CODE_OF(type) |
#define OFFLESS_PRIV_OR_PLACED(k, type, name, role, reach) OFFLESS_PRIV_IS_PLACED(role) |
#define OFFLESS_PRIV_SLOT_OF(k, type, name, role, reach) k##_offless_priv_slot_##name,

/* Arrays and reductions are each numbered from 0, by their slots. */
#define OFFLESS_PRIV_CONSTANTS(k, indices, ...)                                               \
    enum { k##_offless_priv_rank = OFFLESS_PRIV_COUNT indices };                              \
    enum {                                                                                    \
        k##_offless_priv_column_major =                                                       \
            (OFFLESS_PRIV_FOR_ARRAYS(OFFLESS_PRIV_ORDER_WRITTEN, k, __VA_ARGS__)              \
                 OFFLESS_PRIV_FOR_ARRAYS(OFFLESS_PRIV_ORDER_READ, k, __VA_ARGS__) 0) == 2,    \
        k##_offless_priv_wide = OFFLESS_PRIV_HAS(                                             \
            OFFLESS_PRIV_FOR_ARRAYS(OFFLESS_PRIV_OR_CODE, k, __VA_ARGS__) 0U, OFFLESS_WIDE),  \
        k##_offless_priv_placed =                                                             \
            OFFLESS_PRIV_FOR_TOTALS(OFFLESS_PRIV_OR_PLACED, k, __VA_ARGS__) 0                 \
    };                                                                                        \
    enum {                                                                                    \
        OFFLESS_PRIV_FOR_ARRAYS(OFFLESS_PRIV_SLOT_OF, k, __VA_ARGS__) k##_offless_priv_arrays \
    };                                                                                        \
    enum {                                                                                    \
        OFFLESS_PRIV_FOR_TOTALS(OFFLESS_PRIV_SLOT_OF, k, __VA_ARGS__) k##_offless_priv_totals \
    };                                                                                        \
    typedef OFFLESS_PRIV_EITHER(k##_offless_priv_wide != 0, int64_t, int32_t) k##_offless_priv_index

#define OFFLESS_PRIV_REQUIRE_PARAMETER(k, type, name, role, reach)                                 \
    OFFLESS_PRIV_ASSERT(OFFLESS_PRIV_CODE_OF(type) != OFFLESS_PRIV_MISTAKEN_CODE,                  \
                        "offless: " #name                                                          \
                        " must be an array or a descriptor; OFFLESS_VALUE takes a pointer");       \
    OFFLESS_PRIV_ASSERT(                                                                           \
        OFFLESS_PRIV_REACH_COUNT reach <= 1 ||                                                     \
            OFFLESS_PRIV_REACH_COUNT reach == 2 * k##_offless_priv_rank ||                         \
            (OFFLESS_PRIV_REACH_COUNT reach < 2 * k##_offless_priv_rank &&                         \
             OFFLESS_PRIV_REACH_COUNT reach == 2 * OFFLESS_PRIV_RANK(OFFLESS_PRIV_CODE_OF(type))), \
        "offless: the reach of " #name                                                             \
        " must be one distance, or a low and a high one for each index");                          \
    OFFLESS_PRIV_ASSERT((int)role == (int)OFFLESS_PRIV_ROLE_IN ||                                  \
                            !OFFLESS_PRIV_IS_CONST(((type *)OFFLESS_PRIV_NULL)->data),             \
                        "offless: " #name " is OFFLESS_OUT, but its elements are const");
#define OFFLESS_PRIV_REQUIRE_NUMBER(k, type, name, role, reach)                             \
    OFFLESS_PRIV_ASSERT(OFFLESS_PRIV_TYPE((type *)OFFLESS_PRIV_NULL) >= OFFLESS_BOOL &&     \
                            OFFLESS_PRIV_TYPE((type *)OFFLESS_PRIV_NULL) <= OFFLESS_DOUBLE, \
                        "offless: the reduction " #name " must be an integer, float or double");

/* ---- The arguments ---- */

#define OFFLESS_PRIV_MEMBER_offless_array(k, type, name, role, reach)               \
    type name;                                                                      \
    struct {                                                                        \
        OFFLESS_PRIV_INDEX_TYPE(*(type *)OFFLESS_PRIV_NULL)                         \
        words[OFFLESS_PRIV_HAS(OFFLESS_PRIV_CODE_OF(type), OFFLESS_PRIV_DESCRIPTOR) \
                  ? 2 * OFFLESS_PRIV_RANK(OFFLESS_PRIV_CODE_OF(type))               \
                  : 1];                                                             \
    } offless_priv_pairs_##name;
#define OFFLESS_PRIV_MEMBER_offless_value(k, type, name, role, reach) type name;
#define OFFLESS_PRIV_MEMBER_offless_total(k, type, name, role, reach) type *name;
#define OFFLESS_PRIV_MEMBER_offless_placed(k, type, name, role, reach) \
    type *name;                                                        \
    offless_location *offless_priv_at_##name;

#define OFFLESS_PRIV_FORMAL_offless_array(k, type, name, role, reach) type name,
#define OFFLESS_PRIV_FORMAL_offless_value(k, type, name, role, reach) type name,
/* NOLINTBEGIN(readability-non-const-parameter): the library writes through them. */
#define OFFLESS_PRIV_FORMAL_offless_total(k, type, name, role, reach) type *name,
#define OFFLESS_PRIV_FORMAL_offless_placed(k, type, name, role, reach) \
    type *name, offless_location *offless_priv_at_##name,
/* NOLINTEND(readability-non-const-parameter) */

#define OFFLESS_PRIV_GIVEN_offless_array(k, type, name, role, reach) name, {{0}},
#define OFFLESS_PRIV_GIVEN_offless_value(k, type, name, role, reach) name,
#define OFFLESS_PRIV_GIVEN_offless_total(k, type, name, role, reach) name,
#define OFFLESS_PRIV_GIVEN_offless_placed(k, type, name, role, reach) name, offless_priv_at_##name,

/* ---- The body, and one point ---- */

#define OFFLESS_PRIV_SPARE __attribute__((unused))
#define OFFLESS_PRIV_TAKE_INDEX(k, after, name) \
    , OFFLESS_PRIV_SPARE const k##_offless_priv_index name
#define OFFLESS_PRIV_TAKE_offless_array(k, type, name, role, reach) \
    , OFFLESS_PRIV_SPARE OFFLESS_PRIV_ARRAY_IN_BODY(k, type, role) name
#define OFFLESS_PRIV_TAKE_offless_value(k, type, name, role, reach) \
    , OFFLESS_PRIV_SPARE OFFLESS_PRIV_VALUE_IN_BODY(type) name
#define OFFLESS_PRIV_TAKE_offless_total(k, type, name, role, reach)            \
    , OFFLESS_PRIV_SPARE const offless_priv_feeder offless_priv_feeder_##name, \
        OFFLESS_PRIV_SPARE type(*const offless_priv_sort_##name)[role]
#define OFFLESS_PRIV_TAKE_offless_placed OFFLESS_PRIV_TAKE_offless_total

#define OFFLESS_PRIV_BODY(k, indices, ...)                                             \
    OFFLESS_PRIV_INLINE void k##_offless_priv_body(                                    \
        OFFLESS_PRIV_POINT_IN_BODY(k, indices)                                         \
            OFFLESS_PRIV_EACH(OFFLESS_PRIV_TAKE_INDEX, k, OFFLESS_PRIV_SPREAD indices) \
                OFFLESS_PRIV_FOR_ALL(OFFLESS_PRIV_TAKE_, k, __VA_ARGS__))

#define OFFLESS_PRIV_PASS_INDEX(k, after, name) , offless_priv_i[k##_offless_priv_rank - 1 - after]
#ifdef OFFLESS_PRIV_UNOPTIMISED /* A GPU's thread then holds its arrays as the body takes them. */
#define OFFLESS_PRIV_PASS_offless_array OFFLESS_PRIV_PASS_offless_value
#else
#define OFFLESS_PRIV_PASS_offless_array(k, type, name, role, reach) \
    , OFFLESS_PRIV_ARRAY_FOR_BODY(k, type, name, role, reach)
#endif
#define OFFLESS_PRIV_PASS_offless_value(k, type, name, role, reach) , offless_priv_a->name
#define OFFLESS_PRIV_PASS_offless_total(k, type, name, role, reach)                              \
    ,                                                                                            \
        offless_priv_feeder_of(offless_priv_t, k##_offless_priv_slot_##name, offless_priv_apart, \
                               offless_priv_ordinal),                                            \
        OFFLESS_PRIV_NULL
#define OFFLESS_PRIV_PASS_offless_placed OFFLESS_PRIV_PASS_offless_total
#define OFFLESS_PRIV_ADD_WEIGHT(k, after, name)                    \
    +(uint64_t)offless_priv_i[k##_offless_priv_rank - 1 - after] * \
        offless_priv_p->weight[k##_offless_priv_rank - 1 - after]

#define OFFLESS_PRIV_ORDINAL(k, indices)                                                         \
    (k##_offless_priv_placed != 0 ? offless_priv_p->origin OFFLESS_PRIV_EACH(                    \
                                        OFFLESS_PRIV_ADD_WEIGHT, k, OFFLESS_PRIV_SPREAD indices) \
                                  : 0)

/* It is given the arguments, the part of the range, the indices, and the totals that it feeds. */
#define OFFLESS_PRIV_POINT(k, indices, ...)                                                        \
    OFFLESS_PRIV_VERSIONED OFFLESS_PRIV_INLINE void k##_offless_priv_point(                        \
        OFFLESS_PRIV_SPARE const OFFLESS_PRIV_ARGUMENTS_FOR_POINT(k) * offless_priv_a,             \
        const offless_priv_part *offless_priv_p, const k##_offless_priv_index *offless_priv_i,     \
        OFFLESS_PRIV_SPARE uint64_t *offless_priv_t,                                               \
        OFFLESS_PRIV_SPARE int64_t offless_priv_apart,                                             \
        OFFLESS_PRIV_SPARE OFFLESS_PRIV_SETTING(k) offless_priv_s)                                 \
    {                                                                                              \
        OFFLESS_PRIV_SPARE const uint64_t offless_priv_ordinal = OFFLESS_PRIV_ORDINAL(k, indices); \
        k##_offless_priv_body(OFFLESS_PRIV_POINT_FOR_BODY(k, indices) OFFLESS_PRIV_EACH(           \
            OFFLESS_PRIV_PASS_INDEX, k, OFFLESS_PRIV_SPREAD indices)                               \
                                  OFFLESS_PRIV_FOR_ALL(OFFLESS_PRIV_PASS_, k, __VA_ARGS__));       \
    }

/* The same for a strip of a row, on a CPU where nothing is optimised: what does not change from
 * point to point is done once. It starts at the indices given. */
#ifdef OFFLESS_PRIV_UNOPTIMISED
#define OFFLESS_PRIV_AGAIN_offless_array(k, type, name, role, reach) , OFFLESS_PRIV_KEPT(name)
#define OFFLESS_PRIV_AGAIN_offless_value OFFLESS_PRIV_PASS_offless_value
#define OFFLESS_PRIV_AGAIN_offless_total OFFLESS_PRIV_PASS_offless_total
#define OFFLESS_PRIV_AGAIN_offless_placed OFFLESS_PRIV_PASS_offless_total
#define OFFLESS_PRIV_STRIP(k, indices, ...)                                                       \
    static void k##_offless_priv_strip(                                                           \
        OFFLESS_PRIV_SPARE const k##_offless_priv_arguments *offless_priv_a,                      \
        const offless_priv_part *offless_priv_p, k##_offless_priv_index *offless_priv_i,          \
        uint64_t *offless_priv_t, int64_t offless_priv_count,                                     \
        OFFLESS_PRIV_SPARE OFFLESS_PRIV_SETTING(k) offless_priv_s)                                \
    {                                                                                             \
        OFFLESS_PRIV_SPARE const int64_t offless_priv_apart = OFFLESS_PRIV_LANE_COUNT;            \
        OFFLESS_PRIV_SPARE const bool offless_priv_assumes = false;                               \
        OFFLESS_PRIV_FOR_ARRAYS(OFFLESS_PRIV_KEEP_ARRAY, k, __VA_ARGS__)                          \
        for (;; offless_priv_i[OFFLESS_PRIV_ON_LEVEL(k, 0)]++) {                                  \
            OFFLESS_PRIV_SPARE const uint64_t offless_priv_ordinal =                              \
                OFFLESS_PRIV_ORDINAL(k, indices);                                                 \
            k##_offless_priv_body(OFFLESS_PRIV_POINT_FOR_BODY(k, indices) OFFLESS_PRIV_EACH(      \
                OFFLESS_PRIV_PASS_INDEX, k, OFFLESS_PRIV_SPREAD indices)                          \
                                      OFFLESS_PRIV_FOR_ALL(OFFLESS_PRIV_AGAIN_, k, __VA_ARGS__)); \
            if (--offless_priv_count == 0)                                                        \
                return;                                                                           \
            if (k##_offless_priv_totals != 0)                                                     \
                offless_priv_t++;                                                                 \
        }                                                                                         \
    }
#else
#define OFFLESS_PRIV_STRIP(k, indices, ...)
#endif

/* The same for one point under nvcc -G, where each argument costs a store. */
#if defined(OFFLESS_PRIV_UNOPTIMISED) && defined(OFFLESS_PRIV_DEVICE)
#define OFFLESS_PRIV_VISIT_POINT(k, indices, ...)                                                  \
    namespace                                                                                      \
    {                                                                                              \
    __device__ __forceinline__ void                                                                \
    offless_priv_visit(OFFLESS_PRIV_SPARE const k##_offless_priv_device::held *offless_priv_a,     \
                       const offless_priv_part *offless_priv_p,                                    \
                       const k##_offless_priv_index *offless_priv_i,                               \
                       OFFLESS_PRIV_SPARE uint64_t *offless_priv_t)                                \
    {                                                                                              \
        OFFLESS_PRIV_SPARE const int64_t offless_priv_apart = 1;                                   \
        OFFLESS_PRIV_SPARE const uint64_t offless_priv_ordinal = OFFLESS_PRIV_ORDINAL(k, indices); \
        k##_offless_priv_body(                                                                     \
            0 OFFLESS_PRIV_EACH(OFFLESS_PRIV_PASS_INDEX, k, OFFLESS_PRIV_SPREAD indices)           \
                OFFLESS_PRIV_FOR_ALL(OFFLESS_PRIV_PASS_, k, __VA_ARGS__));                         \
    }                                                                                              \
    }
#else
#define OFFLESS_PRIV_VISIT_POINT(k, indices, ...)
#endif

/* ---- The function that users call ---- */

/* C++ allows offsetof only in structs that C could declare, which a user's value need not be. */
#ifdef __cplusplus
#define OFFLESS_PRIV_ANY_OFFSET _Pragma("GCC diagnostic ignored \"-Winvalid-offsetof\"")
#else
#define OFFLESS_PRIV_ANY_OFFSET
#endif

/* clang-format off */
#define OFFLESS_PRIV_DESCRIBE_ARRAY(k, type, name, role, reach)              \
    {#name, offsetof(k##_offless_priv_arguments, name),                      \
     offsetof(k##_offless_priv_arguments, offless_priv_pairs_##name),        \
     sizeof *OFFLESS_PRIV_ARGUMENT(k, name).data,                            \
     OFFLESS_PRIV_FORM_IN(OFFLESS_PRIV_TAG(OFFLESS_PRIV_ARGUMENT(k, name))), \
     OFFLESS_PRIV_STENCIL reach, role},
#define OFFLESS_PRIV_ARGUMENT(k, name) ((k##_offless_priv_arguments *)OFFLESS_PRIV_NULL)->name
#define OFFLESS_PRIV_DESCRIBE_TOTAL(k, type, name, role, reach) \
    {#name, role, OFFLESS_PRIV_TYPE(name), offsetof(k##_offless_priv_arguments, name)},

#define OFFLESS_PRIV_DESCRIBE_ARRAYS(k, ...)                                                     \
    _Pragma("GCC diagnostic push") OFFLESS_PRIV_ANY_OFFSET                                       \
    static const offless_priv_array_parameter k##_offless_priv_described[] = {                   \
        OFFLESS_PRIV_FOR_ARRAYS(OFFLESS_PRIV_DESCRIBE_ARRAY, k, __VA_ARGS__) OFFLESS_PRIV_ZERO}; \
    _Pragma("GCC diagnostic pop")

#define OFFLESS_PRIV_ENTRY(k, ...)                                                             \
    _Pragma("GCC diagnostic push") OFFLESS_PRIV_ANY_OFFSET                                     \
    OFFLESS_PRIV_SPARE static offless_status k(                                                \
        offless_range offless_priv_over_range,                                                 \
        OFFLESS_PRIV_FOR_ALL(OFFLESS_PRIV_FORMAL_, k, __VA_ARGS__)                             \
        offless_stream offless_priv_stream)                                                    \
    {                                                                                          \
        static const offless_priv_total_parameter offless_priv_totals[] = {                    \
            OFFLESS_PRIV_FOR_TOTALS(OFFLESS_PRIV_DESCRIBE_TOTAL, k, __VA_ARGS__)               \
            OFFLESS_PRIV_ZERO};                                                                \
        static const offless_priv_kernel offless_priv_self = {                                 \
            #k, k##_offless_priv_rank, k##_offless_priv_wide != 0,                             \
            k##_offless_priv_column_major != 0, OFFLESS_PRIV_TILE(k),                          \
            k##_offless_priv_described, offless_priv_totals,                                   \
            {k##_offless_priv_on_host_0, k##_offless_priv_on_host_apart},                      \
            OFFLESS_PRIV_SHARE, OFFLESS_PRIV_LAUNCHER(k)};                                     \
        k##_offless_priv_arguments offless_priv_a = {                                          \
            OFFLESS_PRIV_FOR_ALL(OFFLESS_PRIV_GIVEN_, k, __VA_ARGS__)};                        \
        return offless_priv_run(&offless_priv_self, &offless_priv_over_range, &offless_priv_a, \
                                offless_priv_stream);                                          \
    }                                                                                          \
    _Pragma("GCC diagnostic pop")
/* clang-format on */

#endif
