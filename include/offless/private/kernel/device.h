/* Private: a kernel's __global__ functions, the shape of its tile, and its launch.
 *
 * nvcc trusts restrict only on a __global__ function's own parameters. An array that is written is
 * passed there once for each point of a tile, which tells it that the points are independent too.
 */
#ifndef OFFLESS_PRIV_KERNEL_DEVICE_H
#define OFFLESS_PRIV_KERNEL_DEVICE_H

#include "tile.h"

#ifndef __CUDACC__
#define OFFLESS_PRIV_DEVICE_LOOPS(k, ...)
#define OFFLESS_PRIV_TILE(k) 1, 1
#define OFFLESS_PRIV_LAUNCHER(k) OFFLESS_PRIV_NULL
#else

extern "C++" {

constexpr bool offless_priv_is_elsewhere(offless_priv_stencil reach)
{
    return reach.count == 0 && reach.values[0] != 0;
}

/* Whether a reach spans three points along some index. Otherwise a tile has few loads to share. */
constexpr bool offless_priv_is_wide(offless_priv_stencil reach)
{
    bool wide = reach.count == 1 && reach.values[0] != 0;
    for (int n = 1; n < reach.count; n += 2)
        wide |= reach.values[n] - reach.values[n - 1] > 1;
    return wide;
}

/* Whether the tiled version is short of registers, which costs a heavy body more than tiles gain.
 */
[[maybe_unused]] static bool offless_priv_spills(const void *tiled, const void *general)
{
    cudaFuncAttributes with, without;
    if (cudaFuncGetAttributes(&with, tiled) == cudaSuccess &&
        cudaFuncGetAttributes(&without, general) == cudaSuccess)
        return with.localSizeBytes > without.localSizeBytes + 96;
    /* The launch will report it. */
    (void)cudaGetLastError();
    return false;
}

/* The caller's own CUDA runtime launches, since the library's knows none of the caller's kernels.
 */
[[maybe_unused]] static int offless_priv_launch_blocks(const void *kernel, void **arguments,
                                                       const offless_priv_tiling *t,
                                                       offless_stream stream)
{
    const cudaError_t error = cudaLaunchKernel(kernel, dim3(t->blocks), dim3(t->block_threads),
                                               arguments, 0, stream ? stream : cudaStreamLegacy);
    if (error != cudaSuccess)
        (void)cudaGetLastError();
    return error;
}
}

#define OFFLESS_PRIV_TILE(k) k##_offless_priv_device::rows, k##_offless_priv_device::planes
#define OFFLESS_PRIV_LAUNCHER(k) k##_offless_priv_launch

/* f(name, n) for each pointer to an array, and for the one that each point of a tile uses. */
/* clang-format off */
#define OFFLESS_PRIV_ROLE_IN_POINTERS(f, name) f(name, 0)
#define OFFLESS_PRIV_ROLE_OUT_POINTERS(f, name) \
    f(name, 0) f(name, 1) f(name, 2) f(name, 3) f(name, 4) f(name, 5) f(name, 6) f(name, 7)
#define OFFLESS_PRIV_ROLE_IN_USED(n) 0
#define OFFLESS_PRIV_ROLE_OUT_USED(n) n

#define OFFLESS_PRIV_TAKE_POINTER(name, n) , void *__restrict__ offless_priv_data_##n##_##name
#define OFFLESS_PRIV_PASS_POINTER(name, n) , (void *)&offless_priv_a->name.data
#define OFFLESS_PRIV_TAKE_POINTERS(k, type, name, role, reach) \
    role##_POINTERS(OFFLESS_PRIV_TAKE_POINTER, name)
#define OFFLESS_PRIV_LIST_POINTER(n, type, name, role, reach) \
    OFFLESS_PRIV_JOIN(OFFLESS_PRIV_JOIN(offless_priv_data_, role##_USED(n)), _##name),
#define OFFLESS_PRIV_POINTERS_FOR(n, ...) \
    {OFFLESS_PRIV_FOR_ARRAYS(OFFLESS_PRIV_LIST_POINTER, n, __VA_ARGS__) nullptr}
#define OFFLESS_PRIV_PASS_POINTERS(k, type, name, role, reach) \
    role##_POINTERS(OFFLESS_PRIV_PASS_POINTER, name)
#ifdef OFFLESS_PRIV_UNOPTIMISED
#define OFFLESS_PRIV_LOAD_EARLY OFFLESS_PRIV_NOTHING
#else
#define OFFLESS_PRIV_LOAD_EARLY(k, type, name, role, reach)                                   \
    if constexpr (role == offless_priv_of_role)                                               \
        offless_priv_load_early<OFFLESS_PRIV_REACH_TYPE(reach), column_major ? rank - 1 : 0,  \
                                light != 0>(                                                  \
            OFFLESS_PRIV_ARRAY_FOR_BODY(k, type, name, role, reach),                          \
            offless_priv_a->name.data, offless_priv_i);
#endif
#define OFFLESS_PRIV_PLUS_WEIGHT(k, type, name, role, reach) \
    (OFFLESS_PRIV_RANK(offless_priv_sums<type>::code) > rank || \
     offless_priv_is_elsewhere(OFFLESS_PRIV_REACH_TYPE(reach)::value) ? 4 : 1) +
#define OFFLESS_PRIV_OR_WIDE(k, type, name, role, reach) \
    offless_priv_is_wide(OFFLESS_PRIV_REACH_TYPE(reach)::value) ||
#define OFFLESS_PRIV_PLUS_BYTES(k, type, name, role, reach) sizeof *((type *)nullptr)->data +
#define OFFLESS_PRIV_AND_ORDERLESS(k, type, name, role, reach) OFFLESS_PRIV_IS_ORDERLESS(role) &&
#define OFFLESS_PRIV_VISIT_TOTAL(k, type, name, role, reach) \
    offless_priv_f(k##_offless_priv_slot_##name, role, offless_priv_type<type>);

/* A thread holds copies of the arguments. As far as nvcc knows a store may change the originals, and
 * then no two points would have the same strides. */
#ifdef OFFLESS_PRIV_UNOPTIMISED
#define OFFLESS_PRIV_HELD_offless_array(k, type, name, role, reach) \
    OFFLESS_PRIV_NEAR(k, type, role) name;
#define OFFLESS_PRIV_HOLD_offless_array(k, type, name, role, reach)            \
    offless_priv_bring<OFFLESS_PRIV_NEAR(k, type, role), void, false, 0, type, \
                       k##_offless_priv_index>(                                \
        offless_priv_a.name, offless_priv_a.offless_priv_pairs_##name.words, #name, nullptr, {}),
#else
#define OFFLESS_PRIV_HELD_offless_array(k, type, name, role, reach) \
    type name;                                                      \
    decltype(k##_offless_priv_arguments::offless_priv_pairs_##name) offless_priv_pairs_##name;
#define OFFLESS_PRIV_HOLD_offless_array(k, type, name, role, reach) \
    offless_priv_a.name, offless_priv_a.offless_priv_pairs_##name,
#endif
#define OFFLESS_PRIV_HELD_offless_value(k, type, name, role, reach) \
    OFFLESS_PRIV_VALUE_IN_BODY(type) name;
#define OFFLESS_PRIV_HELD_offless_total OFFLESS_PRIV_NOTHING
#define OFFLESS_PRIV_HELD_offless_placed OFFLESS_PRIV_NOTHING
#define OFFLESS_PRIV_HOLD_offless_value(k, type, name, role, reach) offless_priv_a.name,
#define OFFLESS_PRIV_HOLD_offless_total OFFLESS_PRIV_NOTHING
#define OFFLESS_PRIV_HOLD_offless_placed OFFLESS_PRIV_NOTHING

/* Under -G nothing is unrolled, and more points repay the work of finding the first. */
#ifdef __CUDACC_DEBUG__
#define OFFLESS_PRIV_MORE_ROWS 4
#else
#define OFFLESS_PRIV_MORE_ROWS 1
#endif

/* A tile has 8 points if the kernel is `light`: it has at most three arrays, none with components or
 * used elsewhere. ptxas then needs telling how many blocks to make room for, or it takes too many
 * registers for one stencil and too few for another. Other kernels need the registers: a tile has 4
 * points. One point of a `crowded` kernel has loads enough. A tile prefetches where its loads may not
 * all fit the registers at once. With small elements, all that are in flight are too few bytes to
 * keep the memory busy, so it looks ahead. */
#define OFFLESS_PRIV_DEVICE_LOOPS(k, ...)                                                        \
    namespace {                                                                                  \
    struct k##_offless_priv_device {                                                             \
        typedef k##_offless_priv_arguments arguments;                                            \
        typedef k##_offless_priv_index index;                                                    \
        enum {                                                                                   \
            rank = k##_offless_priv_rank,                                                        \
            column_major = k##_offless_priv_column_major,                                        \
            arrays = k##_offless_priv_arrays,                                                    \
            totals = k##_offless_priv_totals,                                                    \
            orderless = OFFLESS_PRIV_FOR_TOTALS(OFFLESS_PRIV_AND_ORDERLESS, k, __VA_ARGS__) true, \
            light = OFFLESS_PRIV_FOR_ARRAYS(OFFLESS_PRIV_PLUS_WEIGHT, k, __VA_ARGS__) 0 <= 3,    \
            wide = OFFLESS_PRIV_FOR_ARRAYS(OFFLESS_PRIV_OR_WIDE, k, __VA_ARGS__) false,          \
            bytes = OFFLESS_PRIV_FOR_ARRAYS(OFFLESS_PRIV_PLUS_BYTES, k, __VA_ARGS__) 0,          \
            crowded = arrays > 8 || (arrays > 3 && bytes >= 48 && !wide),                        \
            prefetches = light ? wide : !crowded,                                                \
            looks_ahead = light && rank == 3 && bytes <= 4 * arrays,                             \
            rows = OFFLESS_PRIV_MORE_ROWS *                                                      \
                   (crowded ? 1 : rank < 3 ? (light && !orderless ? 8 : 4) : (light ? 2 : 1)),   \
            planes = crowded || rank < 3 ? 1 : 4,                                                \
            resident = rows * planes == 8 ? 3 : 0                                                \
        };                                                                                       \
        struct held {                                                                            \
            OFFLESS_PRIV_FOR_ALL(OFFLESS_PRIV_HELD_, k, __VA_ARGS__)                             \
        };                                                                                       \
        static __device__ __forceinline__ held hold(                                             \
            [[maybe_unused]] const arguments &offless_priv_a)                                    \
        {                                                                                        \
            return {OFFLESS_PRIV_FOR_ALL(OFFLESS_PRIV_HOLD_, k, __VA_ARGS__)};                   \
        }                                                                                        \
        template <bool offless_priv_assumes> static __device__ __forceinline__ void point(         \
            const held *offless_priv_a, const offless_priv_part *offless_priv_p,            \
            const index *offless_priv_i, uint64_t *offless_priv_t,                               \
            OFFLESS_PRIV_SETTING(k) offless_priv_s)                                              \
        {                                                                                        \
            k##_offless_priv_point<offless_priv_assumes>(offless_priv_a, offless_priv_p, offless_priv_i,               \
                                   offless_priv_t, 1, offless_priv_s);                           \
        }                                                                                        \
        template <int offless_priv_of_role, bool offless_priv_assumes = true>                    \
        static __device__ __forceinline__ void load_early(                                       \
            [[maybe_unused]] const held *offless_priv_a,                                    \
            [[maybe_unused]] const index *offless_priv_i,                                        \
            [[maybe_unused]] OFFLESS_PRIV_SETTING(k) offless_priv_s)                             \
        {                                                                                        \
            OFFLESS_PRIV_FOR_ARRAYS(OFFLESS_PRIV_LOAD_EARLY, k, __VA_ARGS__)                     \
        }                                                                                        \
        template <class offless_priv_function> static __device__ __forceinline__ void            \
        each_total([[maybe_unused]] offless_priv_function offless_priv_f)                        \
        {                                                                                        \
            OFFLESS_PRIV_FOR_TOTALS(OFFLESS_PRIV_VISIT_TOTAL, k, __VA_ARGS__)                    \
        }                                                                                        \
    };                                                                                           \
    }                                                                                            \
    static __global__ void __launch_bounds__(OFFLESS_PRIV_BLOCK_THREADS) k##_offless_general(    \
        const __grid_constant__ k##_offless_priv_arguments offless_priv_a,                       \
        const __grid_constant__ offless_priv_tiling offless_priv_t)                              \
    {                                                                                            \
        offless_priv_run_block<k##_offless_priv_device, false>(offless_priv_a, offless_priv_t,   \
                                                               nullptr);                         \
    }                                                                                            \
    static __global__ void __launch_bounds__(                                                    \
        OFFLESS_PRIV_BLOCK_THREADS, k##_offless_priv_device::resident) k##_offless_tiled(      \
        const __grid_constant__ k##_offless_priv_arguments offless_priv_a,                       \
        const __grid_constant__ offless_priv_tiling offless_priv_t                               \
        OFFLESS_PRIV_FOR_ARRAYS(OFFLESS_PRIV_TAKE_POINTERS, k, __VA_ARGS__))                     \
    {                                                                                            \
        void *const offless_priv_data[][k##_offless_priv_arrays + 1] = {                         \
            OFFLESS_PRIV_POINTERS_FOR(0, __VA_ARGS__), OFFLESS_PRIV_POINTERS_FOR(1, __VA_ARGS__), \
            OFFLESS_PRIV_POINTERS_FOR(2, __VA_ARGS__), OFFLESS_PRIV_POINTERS_FOR(3, __VA_ARGS__), \
            OFFLESS_PRIV_POINTERS_FOR(4, __VA_ARGS__), OFFLESS_PRIV_POINTERS_FOR(5, __VA_ARGS__), \
            OFFLESS_PRIV_POINTERS_FOR(6, __VA_ARGS__), OFFLESS_PRIV_POINTERS_FOR(7, __VA_ARGS__)}; \
        offless_priv_run_block<k##_offless_priv_device, true>(offless_priv_a, offless_priv_t,    \
                                                              offless_priv_data);                \
    }                                                                                            \
    static int k##_offless_priv_launch(void *offless_priv_given,                                 \
                                       offless_priv_tiling *offless_priv_t,                      \
                                       bool offless_priv_assumes, offless_stream offless_priv_s) \
    {                                                                                            \
        k##_offless_priv_arguments *const offless_priv_a =                                       \
            (k##_offless_priv_arguments *)offless_priv_given;                                    \
        void *offless_priv_all[] = {offless_priv_a, offless_priv_t                               \
            OFFLESS_PRIV_FOR_ARRAYS(OFFLESS_PRIV_PASS_POINTERS, k, __VA_ARGS__)};                \
        const void *const offless_priv_tiled = (const void *)k##_offless_tiled;                  \
        const void *const offless_priv_general = (const void *)k##_offless_general;              \
        static const bool offless_priv_heavy =                                                   \
            offless_priv_spills(offless_priv_tiled, offless_priv_general);                       \
        return offless_priv_launch_blocks(                                                       \
            offless_priv_assumes && !offless_priv_heavy ? offless_priv_tiled : offless_priv_general, \
            offless_priv_all, offless_priv_t, offless_priv_s);                                   \
    }
/* clang-format on */

#endif
#endif
