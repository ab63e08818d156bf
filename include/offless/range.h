/* Ranges of indices, over which kernels run, and single places in them.
 *
 *     const offless_range inside = OFFLESS_OVER(1, nx, 1, ny);
 *     const offless_range all = OFFLESS_OVER_ARRAY(u);
 */
#ifndef OFFLESS_RANGE_H
#define OFFLESS_RANGE_H

#include "region.h"

/* It is empty if any dimension has last < first. */
typedef struct offless_range {
    int rank;                                  /* 1 .. OFFLESS_MAX_RANK; 0 is refused. */
    offless_wide_bounds dim[OFFLESS_MAX_RANK]; /* In the order of the indices. */
} offless_range;

/* Where an element or a point is. */
typedef struct offless_location {
    int rank; /* How many indices there are; 0 if there was nothing to find. */
    int64_t index[OFFLESS_MAX_RANK];
} offless_location;

/* The range with a first and a last bound for each dimension. */
#define OFFLESS_OVER(...)                                                                       \
    (OFFLESS_PRIV_REQUIRE(OFFLESS_PRIV_COUNT(__VA_ARGS__) % 2 == 0 &&                           \
                              OFFLESS_PRIV_COUNT(__VA_ARGS__) <= 2 * OFFLESS_MAX_RANK,          \
                          "offless: give a first and a last bound for each of 1 to 7 indices"), \
     offless_priv_over(OFFLESS_PRIV_COUNT(__VA_ARGS__) / 2, OFFLESS_PRIV_INDICES(__VA_ARGS__)))

/* The bounds of any array, descriptor or record array; and those of a region. */
#define OFFLESS_OVER_ARRAY(a) offless_priv_over_region(OFFLESS_PRIV_REGION(a))
#define OFFLESS_OVER_REGION(...) offless_priv_over_region(__VA_ARGS__)

/* Narrows a region to a range of its rank, as offless_region_slice would in each dimension. */
OFFLESS_PRIV_PUBLIC offless_status offless_region_part(offless_region *out, offless_region whole,
                                                       offless_range range)
{
    offless_status status =
        range.rank != whole.rank ? OFFLESS_ERROR_RANK : offless_region_check(whole);
    for (int d = 0; status == OFFLESS_OK && d < range.rank; d++)
        status = offless_region_slice(&whole, whole, d, range.dim[d].first, range.dim[d].last);
    if (status == OFFLESS_OK)
        *out = whole;
    return status;
}

/* ---- Private from here on. ---- */

/* An unsigned last bound that has wrapped is taken as negative: 0 .. n - 1 is empty for n = 0. */
OFFLESS_PRIV_INLINE offless_range offless_priv_over(int rank, const offless_priv_index *bounds)
{
    offless_range range = {rank, {{0, 0}}};
    OFFLESS_PRIV_FOR_DIMS (d, rank) {
        const offless_priv_index last = bounds[d + d + 1];
        if (!offless_priv_read_range(bounds[d + d], last, false).valid)
            range.rank = 0;
        range.dim[d].first = offless_priv_signed(bounds[d + d]);
        range.dim[d].last = offless_priv_signed(last);
    }
    return range;
}

OFFLESS_PRIV_INLINE offless_range offless_priv_over_region(offless_region a)
{
    offless_range range = {a.rank >= 1 && a.rank <= OFFLESS_MAX_RANK ? a.rank : 0, {{0, 0}}};
    OFFLESS_PRIV_FOR_DIMS (d, OFFLESS_MAX_RANK)
        if (d < range.rank) {
            range.dim[d].first = a.dim[d].first;
            range.dim[d].last = offless_priv_last(a.dim[d]);
        }
    return range;
}

#endif
