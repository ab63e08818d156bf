/* Private: the range of a grid loop or a launch. */
#ifndef OFFLESS_PRIV_BOX_H
#define OFFLESS_PRIV_BOX_H

#include "capture.h"

/* A range, and one thread's way through it. The arrays are indexed by level, a dimension's position
 * in memory order: in row-major a(i, j, k), k has 0 and i has 2. Unused levels have length 1. */
typedef struct offless_priv_box {
    int64_t first[OFFLESS_MAX_RANK], length[OFFLESS_MAX_RANK];
    int64_t position[OFFLESS_MAX_RANK];                       /* Counted from 0. */
    uint64_t start[OFFLESS_MAX_RANK], step[OFFLESS_MAX_RANK]; /* On a GPU, above rank 3. */
    bool in_body; /* Still set after the body only if it was left by `break`. */
    bool done;
} offless_priv_box;

/* All of `a`; and a part of it, given a first and a last bound for each dimension. */
#define OFFLESS_PRIV_BOX(a)                                                                     \
    offless_priv_make_box(OFFLESS_PRIV_REGION(a), OFFLESS_PRIV_VIEW_CODE(a), OFFLESS_PRIV_NULL, \
                          OFFLESS_PRIV_UNCHECKED)
#define OFFLESS_PRIV_PART(a, site, ...)                                      \
    offless_priv_make_box(OFFLESS_PRIV_REGION(a), OFFLESS_PRIV_VIEW_CODE(a), \
                          OFFLESS_PRIV_INDICES(__VA_ARGS__), site)

/* A bound of a part of `dim`. In `0 .. n - 1` with an unsigned n of 0, the last is -1. */
OFFLESS_PRIV_INLINE int64_t offless_priv_box_bound(uint32_t code, offless_dim dim,
                                                   offless_priv_index bound, offless_priv_site site)
{
    if (!OFFLESS_PRIV_HAS(code, OFFLESS_WIDE) &&
        (bound.kind == OFFLESS_PRIV_SIGNED32 ||
         (bound.kind == OFFLESS_PRIV_UNSIGNED32 && !site.checks)))
        return bound.low;
    const int64_t value = offless_priv_meant(bound, dim.first);
    const bool may_have_wrapped = bound.kind == OFFLESS_PRIV_UNSIGNED32 ||
                                  (bound.kind == OFFLESS_PRIV_UNSIGNED64 && site.checks);
    return may_have_wrapped && value == bound.value && !offless_priv_contains(dim, value)
               ? offless_priv_signed(bound)
               : value;
}

/* `kind` is that of the argument that `bound` was read from: an int needs only a 32-bit test. */
OFFLESS_PRIV_INLINE void offless_priv_check_bound(uint32_t code, offless_dim dim, int d,
                                                  int64_t bound, int kind, offless_priv_site site)
{
    const int as = kind == OFFLESS_PRIV_SIGNED32 ? kind : OFFLESS_PRIV_ANY64;
    (void)offless_priv_checked(code, dim, d, offless_priv_make_index(bound, as), site);
}

/* All of the region, or the {first, last} pairs in `bounds`. Unless one of those is empty, each
 * bound is checked as an index is. */
OFFLESS_PRIV_INLINE offless_priv_box offless_priv_make_box(offless_region region, uint32_t code,
                                                           const offless_priv_index *bounds,
                                                           offless_priv_site site)
{
    offless_priv_box box = {{0}, {1, 1, 1, 1, 1, 1, 1}, {0}, {0}, {0}, false, false};
    int64_t lasts[OFFLESS_MAX_RANK] = {0};
    bool empty = false;
    OFFLESS_PRIV_FOR_DIMS (d, OFFLESS_PRIV_RANK(code)) {
        offless_dim dim = region.dim[d];
        if (bounds != OFFLESS_PRIV_NULL) {
            lasts[d] = offless_priv_box_bound(code, dim, bounds[d + d + 1], site);
            dim.first = offless_priv_box_bound(code, dim, bounds[d + d], site);
            dim.length =
                lasts[d] < dim.first ? 0 : (int64_t)((uint64_t)lasts[d] - (uint64_t)dim.first + 1);
            empty |= lasts[d] < dim.first;
        }
        box.first[offless_priv_level(code, d)] = dim.first;
        box.length[offless_priv_level(code, d)] = dim.length;
    }
    if (bounds == OFFLESS_PRIV_NULL)
        return box;
    OFFLESS_PRIV_FOR_DIMS (d, OFFLESS_PRIV_RANK(code)) {
        if (!site.checks || empty)
            continue;
        offless_priv_check_bound(code, region.dim[d], d, box.first[offless_priv_level(code, d)],
                                 bounds[d + d].kind, site);
        offless_priv_check_bound(code, region.dim[d], d, lasts[d], bounds[d + d + 1].kind, site);
    }
#ifndef OFFLESS_PRIV_DEVICE
    /* Spares the CPU the outer loops round an empty one. A GPU's threads would each pay for it. */
    box.done = empty;
#endif
    return box;
}

#endif
