/* Private: how grid.h walks a range and sizes a launch. */
#ifndef OFFLESS_PRIV_WALK_H
#define OFFLESS_PRIV_WALK_H

/* A range being walked. The arrays are indexed by level: 0 is the fastest in memory. */
typedef struct offless_priv_box {
    int64_t first[OFFLESS_MAX_RANK], length[OFFLESS_MAX_RANK], position[OFFLESS_MAX_RANK];
    bool in_body; /* Still set after the body only if it was left by `break`. */
    bool done;
} offless_priv_box;

#define OFFLESS_PRIV_BOX(a)                                                                \
    offless_priv_make_box(OFFLESS_PRIV_REGION(a), OFFLESS_PRIV_CODE(a), OFFLESS_PRIV_NULL, \
                          OFFLESS_PRIV_UNCHECKED)
#define OFFLESS_PRIV_PART(a, site, ...)                                 \
    offless_priv_make_box(OFFLESS_PRIV_REGION(a), OFFLESS_PRIV_CODE(a), \
                          OFFLESS_PRIV_INDICES(__VA_ARGS__), site)

/* All of the region, or the {first, last} pairs in `bounds`. A pair that is not empty is checked
 * as two indices are. */
OFFLESS_PRIV_INLINE offless_priv_box offless_priv_make_box(offless_region region, uint32_t code,
                                                           const offless_priv_index *bounds,
                                                           offless_priv_site site)
{
    offless_priv_box box = {{0}, {1, 1, 1}, {0}, false, false};
    OFFLESS_PRIV_FOR_DIMS (d, OFFLESS_PRIV_RANK(code)) {
        offless_dim dim = region.dim[d];
        if (bounds != OFFLESS_PRIV_NULL) {
            const int64_t first =
                offless_priv_checked(code, dim, d, bounds[d + d], OFFLESS_PRIV_UNCHECKED);
            const int64_t last =
                offless_priv_checked(code, dim, d, bounds[d + d + 1], OFFLESS_PRIV_UNCHECKED);
            if (first <= last) {
                (void)offless_priv_checked(code, dim, d, bounds[d + d], site);
                (void)offless_priv_checked(code, dim, d, bounds[d + d + 1], site);
            }
            dim.first = first;
            dim.length = last < first ? 0 : last - first + 1;
        }
        box.first[offless_priv_level(code, d)] = dim.first;
        box.length[offless_priv_level(code, d)] = dim.length;
    }
    return box;
}

#ifdef OFFLESS_PRIV_DEVICE
/* A thread's first position on a level, and its step. Positions are compared without sign, since
 * the last step may pass the greatest index. Most threads make one trip, so unrolling only costs.
 */
#define OFFLESS_PRIV_ROLLED _Pragma("unroll 1")
#define OFFLESS_PRIV_AXIS(level, v, beyond) \
    ((level) == 0 ? v.x : (level) == 1 ? v.y : (level) == 2 ? v.z : (beyond))
#define OFFLESS_PRIV_START(type, level)                                                      \
    ((type)OFFLESS_PRIV_AXIS(level, blockIdx, 0U) * OFFLESS_PRIV_AXIS(level, blockDim, 1U) + \
     OFFLESS_PRIV_AXIS(level, threadIdx, 0U))
#define OFFLESS_PRIV_NEXT(type, level, p) \
    ((type)(p) +                          \
     (type)OFFLESS_PRIV_AXIS(level, gridDim, 1U) * OFFLESS_PRIV_AXIS(level, blockDim, 1U))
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
#else
#define OFFLESS_PRIV_OPAQUE(position) position
#define OFFLESS_PRIV_ROLLED
#define OFFLESS_PRIV_START(type, level) 0
#define OFFLESS_PRIV_NEXT(type, level, p) ((p) + 1)
#define OFFLESS_PRIV_BELOW(type, p, length) ((p) < (OFFLESS_PRIV_TYPEOF(p))(length))
#endif

/* A nest of `for`s: one holds the box, one names the tag's type, one walks each level from the
 * slowest, and the last declares the user's indices and runs the body once. */
#define OFFLESS_PRIV_GRID(v, a, box, ...) OFFLESS_PRIV_GRID_AS(v, a, box, __VA_ARGS__)
/* clang-format off */
#define OFFLESS_PRIV_GRID_AS(v, a, box, ...)                                                      \
    for (offless_priv_box v = (OFFLESS_PRIV_REQUIRE(                                              \
             OFFLESS_PRIV_COUNT(__VA_ARGS__) == OFFLESS_RANK(a), OFFLESS_PRIV_WRONG_COUNT), box); \
         !v.done;)                                                                                \
        for (OFFLESS_PRIV_TYPEOF(OFFLESS_PRIV_TAG(a)) v##_tag = OFFLESS_PRIV_NULL; !v.done;       \
             v.done = v##_tag == OFFLESS_PRIV_NULL)                                               \
            OFFLESS_PRIV_EACH(OFFLESS_PRIV_LEVEL, v, __VA_ARGS__)                                 \
                for (const OFFLESS_PRIV_STEP(v)                                                   \
                         OFFLESS_PRIV_EACH(OFFLESS_PRIV_BIND, v, __VA_ARGS__) v##_end = 0;        \
                     OFFLESS_PRIV_EACH(OFFLESS_PRIV_USE, v, __VA_ARGS__) (void)v##_end,           \
                     v.in_body = !v.in_body, v.in_body;)
#define OFFLESS_PRIV_STEP(v) OFFLESS_PRIV_TYPEOF(v##_tag->index)
#define OFFLESS_PRIV_COUNTER(v)                                                                   \
    OFFLESS_PRIV_PICK(OFFLESS_PRIV_CODE_IN(v##_tag), uint32_t, uint64_t)
#define OFFLESS_PRIV_LEVEL(v, level, name)                                                        \
    OFFLESS_PRIV_ROLLED                                                                           \
    for (OFFLESS_PRIV_STEP(v) v##_##level =                                                       \
             (OFFLESS_PRIV_STEP(v))OFFLESS_PRIV_START(OFFLESS_PRIV_COUNTER(v), level);            \
         v.position[level] = v##_##level, !v.in_body &&                                           \
             OFFLESS_PRIV_BELOW(OFFLESS_PRIV_COUNTER(v), v##_##level, v.length[level]);           \
         v##_##level =                                                                            \
             (OFFLESS_PRIV_STEP(v))OFFLESS_PRIV_NEXT(OFFLESS_PRIV_COUNTER(v), level, v##_##level))
#define OFFLESS_PRIV_BIND(v, after, name)                                                         \
    name = (OFFLESS_PRIV_STEP(v))v.first[OFFLESS_PRIV_LEVEL_OF(v, after)] +                       \
           OFFLESS_PRIV_OPAQUE((OFFLESS_PRIV_STEP(v))v.position[OFFLESS_PRIV_LEVEL_OF(v, after)]),
#define OFFLESS_PRIV_LEVEL_OF(v, after)                                                           \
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

/* The level of the dimension that has `after` others after it. */
OFFLESS_PRIV_INLINE int offless_priv_level_from_end(uint32_t code, int after)
{
    return offless_priv_level(code, OFFLESS_PRIV_RANK(code) - 1 - after);
}

/* The least power of two that covers `length`, but at most `most`. */
OFFLESS_PRIV_INLINE unsigned offless_priv_threads(int64_t length, unsigned most)
{
    unsigned threads = 1;
    while (threads < most && threads < length)
        threads *= 2;
    return threads;
}

OFFLESS_PRIV_INLINE unsigned offless_priv_blocks(int64_t length, unsigned threads, int64_t most)
{
    const int64_t blocks = length <= 0 ? 1 : (length - 1) / threads + 1;
    return (unsigned)(blocks < most ? blocks : most);
}

/* Blocks are 64 threads wide and 4 rows high, so that a stencil's rows share the L1 cache. Threads
 * that a short dimension cannot use go to the others. */
OFFLESS_PRIV_INLINE offless_launch offless_priv_launch(offless_priv_box box)
{
    const unsigned all = 256;
    const unsigned narrow = offless_priv_threads(box.length[0], 64);
    const unsigned y = offless_priv_threads(box.length[1], all / narrow);
    const unsigned x = offless_priv_threads(box.length[0], all / y);
    const unsigned z = offless_priv_threads(box.length[2], x * y < 4 ? 64 : all / (x * y));
    const offless_launch launch = {{offless_priv_blocks(box.length[0], x, OFFLESS_PRIV_MAX32),
                                    offless_priv_blocks(box.length[1], y, 65535),
                                    offless_priv_blocks(box.length[2], z, 65535)},
                                   {x, y, z}};
    return launch;
}

#endif
