/* Private: the nest of `for` statements that a grid loop is. Each walks one "level": a dimension,
 * numbered by its position in memory order. In row-major a(i, j, k), k is level 0 and i level 2. A
 * "position" counts from 0 along a level, and an index is the first bound plus that. */
#ifndef OFFLESS_PRIV_WALK_H
#define OFFLESS_PRIV_WALK_H

#include "box.h"

#ifdef OFFLESS_PRIV_DEVICE
/* A thread's first position on a level, and its step. Levels 0, 1 and 2 run along x, y and z,
 * unless z is shared among further ones. Positions are compared without sign, since the last step
 * may pass the greatest index. Most threads make one trip, so unrolling only costs. */
#define OFFLESS_PRIV_ROLLED _Pragma("unroll 1")
#define OFFLESS_PRIV_AXIS(level, v) ((level) == 0 ? v.x : (level) == 1 ? v.y : v.z)
#define OFFLESS_PRIV_THREAD_ALONG(type, level)                                       \
    ((type)OFFLESS_PRIV_AXIS(level, blockIdx) * OFFLESS_PRIV_AXIS(level, blockDim) + \
     OFFLESS_PRIV_AXIS(level, threadIdx))
#define OFFLESS_PRIV_THREADS_ALONG(type, level) \
    ((type)OFFLESS_PRIV_AXIS(level, gridDim) * OFFLESS_PRIV_AXIS(level, blockDim))
#define OFFLESS_PRIV_SHARES_Z(v, level) \
    ((level) >= 2 && OFFLESS_PRIV_RANK(OFFLESS_PRIV_CODE_IN(v##_tag)) > 3)
#define OFFLESS_PRIV_START(type, v, level)                  \
    (OFFLESS_PRIV_SHARES_Z(v, level) ? (type)v.start[level] \
                                     : OFFLESS_PRIV_THREAD_ALONG(type, level))
#define OFFLESS_PRIV_NEXT(type, v, level, p)                            \
    ((type)(p) + (OFFLESS_PRIV_SHARES_Z(v, level) ? (type)v.step[level] \
                                                  : OFFLESS_PRIV_THREADS_ALONG(type, level)))
#define OFFLESS_PRIV_BELOW(type, p, length) ((type)(p) < (type)(length))

/* For the same reason nvcc is kept from preparing each address for a next trip, which costs a
 * stencil a sixth of its time. */
#define OFFLESS_PRIV_OPAQUE(position) offless_priv_opaque(position)
extern "C++" OFFLESS_PRIV_METHOD int32_t offless_priv_opaque(int32_t position)
{
    asm volatile("" : "+r"(position));
    return position;
}
extern "C++" OFFLESS_PRIV_METHOD int64_t offless_priv_opaque(int64_t position)
{
    asm volatile("" : "+l"(position));
    return position;
}

/* Shares the threads along z, of which there are fewer than 2^22, among levels 2 and up. A level
 * that has them twice over takes one for each position, and passes the rest on in whole groups. */
OFFLESS_PRIV_INLINE void offless_priv_share_z(offless_priv_box *box, int rank)
{
    unsigned thread = OFFLESS_PRIV_THREAD_ALONG(unsigned, 2);
    unsigned threads = OFFLESS_PRIV_THREADS_ALONG(unsigned, 2);
    OFFLESS_PRIV_FOR_DIMS (level, rank) {
        if (level < 2)
            continue;
        const bool passes_on = level < rank - 1 && (uint64_t)box->length[level] - 1 < threads / 2;
        box->start[level] = thread;
        box->step[level] = threads;
        if (passes_on) {
            const unsigned length = (unsigned)box->length[level];
            box->start[level] = thread % length;
            thread /= length;
            threads /= length;
            box->done |= thread >= threads;
        } else {
            thread = 0;
            threads = 1;
        }
    }
}

/* Fits a box to the launch, in which no two threads may come to the same element. */
OFFLESS_PRIV_INLINE offless_priv_box offless_priv_enter(offless_priv_box box, uint32_t code,
                                                        offless_priv_site site)
{
    const int rank = OFFLESS_PRIV_RANK(code);
    const bool spare =
        (rank < 2 && (gridDim.y | blockDim.y) != 1) || (rank < 3 && (gridDim.z | blockDim.z) != 1);
    const bool wraps = !OFFLESS_PRIV_HAS(code, OFFLESS_WIDE) &&
                       OFFLESS_PRIV_THREADS_ALONG(uint64_t, 0) > 0x80000000U;
    if (__builtin_expect(site.checks && (spare || wraps), 0))
        offless_priv_fail_because(
            site.text, spare ? "the launch has more axes than the grid loop has dimensions"
                             : "the launch has over 2^31 threads along x");
    if (rank > 3)
        offless_priv_share_z(&box, rank);
    return box;
}
#define OFFLESS_PRIV_ENTER(box, a, site) offless_priv_enter(box, OFFLESS_PRIV_VIEW_CODE(a), site)
#else
#define OFFLESS_PRIV_ENTER(box, a, site) box
#define OFFLESS_PRIV_OPAQUE(position) position
#define OFFLESS_PRIV_ROLLED
#define OFFLESS_PRIV_START(type, v, level) 0
#define OFFLESS_PRIV_NEXT(type, v, level, p) ((p) + 1)
#define OFFLESS_PRIV_BELOW(type, p, length) ((p) < (OFFLESS_PRIV_TYPEOF(p))(length))
#endif

/* A nest of `for`s: one holds the range (see box.h), one names the array's tag, for its index type,
 * one walks each level from the slowest, and the last declares the user's indices and runs the body
 * once. */
#define OFFLESS_PRIV_GRID(v, a, site, box, ...) \
    OFFLESS_PRIV_GRID_AS(v, a, OFFLESS_PRIV_ENTER(box, a, site), __VA_ARGS__)
/* clang-format off */
#define OFFLESS_PRIV_GRID_AS(v, a, box, ...)                                                    \
    for (offless_priv_box v = (OFFLESS_PRIV_REQUIRE(                                            \
             OFFLESS_PRIV_COUNT(__VA_ARGS__) == OFFLESS_PRIV_RANK(OFFLESS_PRIV_VIEW_CODE(a)) || \
             OFFLESS_PRIV_IS_MISTAKEN(a), OFFLESS_PRIV_WRONG_COUNT), box);                      \
         !v.done;)                                                                              \
        for (OFFLESS_PRIV_TYPEOF(OFFLESS_PRIV_TAG(OFFLESS_PRIV_VIEW(a))) v##_tag =              \
                 OFFLESS_PRIV_NULL; !v.done; v.done = v##_tag == OFFLESS_PRIV_NULL)             \
            OFFLESS_PRIV_EACH(OFFLESS_PRIV_LEVEL, v, __VA_ARGS__)                               \
                for (const OFFLESS_PRIV_STEP(v)                                                 \
                         OFFLESS_PRIV_EACH(OFFLESS_PRIV_BIND, v, __VA_ARGS__) v##_end = 0;      \
                     OFFLESS_PRIV_EACH(OFFLESS_PRIV_USE, v, __VA_ARGS__) (void)v##_end,         \
                     v.in_body = !v.in_body, v.in_body;)
#define OFFLESS_PRIV_STEP(v) OFFLESS_PRIV_TYPEOF(v##_tag->index)
#define OFFLESS_PRIV_COUNTER(v) OFFLESS_PRIV_TYPEOF(v##_tag->unsigned_index)
#define OFFLESS_PRIV_LEVEL(v, level, name)                                                \
    OFFLESS_PRIV_ROLLED                                                                   \
    for (OFFLESS_PRIV_STEP(v) v##_##level =                                               \
             (OFFLESS_PRIV_STEP(v))OFFLESS_PRIV_START(OFFLESS_PRIV_COUNTER(v), v, level); \
         v.position[level] = v##_##level, !v.in_body &&                                   \
             OFFLESS_PRIV_BELOW(OFFLESS_PRIV_COUNTER(v), v##_##level, v.length[level]);   \
         v##_##level = (OFFLESS_PRIV_STEP(v))                                             \
             OFFLESS_PRIV_NEXT(OFFLESS_PRIV_COUNTER(v), v, level, v##_##level))
#define OFFLESS_PRIV_BIND(v, after, name)                                   \
    name = (OFFLESS_PRIV_STEP(v))v.first[OFFLESS_PRIV_LEVEL_OF(v, after)] + \
           OFFLESS_PRIV_OPAQUE((OFFLESS_PRIV_STEP(v))v.position[OFFLESS_PRIV_LEVEL_OF(v, after)]),
#define OFFLESS_PRIV_LEVEL_OF(v, after) \
    offless_priv_level_from_end(OFFLESS_PRIV_CODE_IN(v##_tag), after)
/* clang-format on */
#define OFFLESS_PRIV_USE(v, after, name) (void)(name),

#define OFFLESS_PRIV_RANGE_BOUNDS(unused, after, triple) \
    OFFLESS_PRIV_2ND triple, OFFLESS_PRIV_3RD triple,
#define OFFLESS_PRIV_RANGE_NAME(unused, after, triple) \
    OFFLESS_PRIV_1ST triple OFFLESS_PRIV_COMMA_##after
#define OFFLESS_PRIV_COMMA_0
#define OFFLESS_PRIV_COMMA_1 ,
#define OFFLESS_PRIV_COMMA_2 ,
#define OFFLESS_PRIV_COMMA_3 ,
#define OFFLESS_PRIV_COMMA_4 ,
#define OFFLESS_PRIV_COMMA_5 ,
#define OFFLESS_PRIV_COMMA_6 ,

/* The level of the dimension that has `after` others after it: 0 for the k of a(i, j, k). */
OFFLESS_PRIV_INLINE int offless_priv_level_from_end(uint32_t code, int after)
{
    return offless_priv_level(code, OFFLESS_PRIV_RANK(code) - 1 - after);
}

#endif
