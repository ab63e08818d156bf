/* Reductions that say where, and reductions along dimensions: Fortran's `maxloc(a)`, `sum(a, dim)`.
 *
 *     double worst;
 *     offless_location at;
 *     status = offless_max_difference(&worst, &at, OFFLESS_REGION(a), OFFLESS_REGION(b), stream);
 *     status = offless_sum_along(OFFLESS_REGION(profile), OFFLESS_REGION(a), OFFLESS_ALONG(0, 2),
 *                                stream);
 *
 * The rules of ops.h hold: for the elements, the type of a `result`, NaN and streams.
 */
#ifndef OFFLESS_REDUCE_H
#define OFFLESS_REDUCE_H

#include "ops.h"
#include "range.h"

/* offless_min and offless_max, with the element's own indices. Among equals, or among NaNs, it is
 * the one with the least first index, then the least second, and so on, in any layout. `at` may be
 * null, or lie in any space; its rank is 0 if the region is empty. */
OFFLESS_API offless_status offless_min_at(void *result, offless_location *at, offless_region a,
                                          offless_stream stream);
OFFLESS_API offless_status offless_max_at(void *result, offless_location *at, offless_region a,
                                          offless_stream stream);

/* The same for the greatest |a|, and the greatest |a - b| with a's indices. *result is a uint64_t
 * for integers, and exact; otherwise it is a double, and computed as one. No elements give 0. */
OFFLESS_API offless_status offless_max_magnitude(void *result, offless_location *at,
                                                 offless_region a, offless_stream stream);
OFFLESS_API offless_status offless_max_difference(void *result, offless_location *at,
                                                  offless_region a, offless_region b,
                                                  offless_stream stream);

/* Some dimensions of a region, counted from 0 as the indices are written, in any order. */
typedef struct offless_along {
    int count;
    int dim[OFFLESS_MAX_RANK];
} offless_along;

#define OFFLESS_ALONG(...) \
    (OFFLESS_PRIV_LITERAL(offless_along){OFFLESS_PRIV_COUNT(__VA_ARGS__), {__VA_ARGS__}})

/* `to` has the lengths of the dimensions that remain, or one element if none does. Its type is that
 * of `from` or that of from's sum, in which the arithmetic is done either way. */
OFFLESS_API offless_status offless_sum_along(offless_region to, offless_region from,
                                             offless_along along, offless_stream stream);
OFFLESS_API offless_status offless_min_along(offless_region to, offless_region from,
                                             offless_along along, offless_stream stream);
OFFLESS_API offless_status offless_max_along(offless_region to, offless_region from,
                                             offless_along along, offless_stream stream);

/* ---- Private from here on. ---- */

/* The numbers are in the binary interface. */
typedef enum offless_priv_quest {
    OFFLESS_PRIV_QUEST_MIN = 0,
    OFFLESS_PRIV_QUEST_MAX = 1,
    OFFLESS_PRIV_QUEST_MAGNITUDE = 2,
    OFFLESS_PRIV_QUEST_DIFFERENCE = 3
} offless_priv_quest;

OFFLESS_API offless_status offless_priv_search_as(offless_priv_quest which, offless_priv_pointee as,
                                                  void *result, offless_location *at,
                                                  const offless_region *a, const offless_region *b,
                                                  offless_stream stream);

#define offless_min_at(result, ...) \
    offless_priv_search_in(OFFLESS_PRIV_QUEST_MIN, OFFLESS_PRIV_RESULT(result), __VA_ARGS__)
#define offless_max_at(result, ...) \
    offless_priv_search_in(OFFLESS_PRIV_QUEST_MAX, OFFLESS_PRIV_RESULT(result), __VA_ARGS__)
#define offless_max_magnitude(result, ...) \
    offless_priv_search_in(OFFLESS_PRIV_QUEST_MAGNITUDE, OFFLESS_PRIV_RESULT(result), __VA_ARGS__)
#define offless_max_difference(result, ...) \
    offless_priv_search_in_two(OFFLESS_PRIV_RESULT(result), __VA_ARGS__)

static inline offless_status offless_priv_search_in(offless_priv_quest which,
                                                    offless_priv_answer result,
                                                    offless_location *at, offless_region a,
                                                    offless_stream stream)
{
    return offless_priv_search_as(which, result.pointee, result.address, at, &a, &a, stream);
}

static inline offless_status offless_priv_search_in_two(offless_priv_answer result,
                                                        offless_location *at, offless_region a,
                                                        offless_region b, offless_stream stream)
{
    return offless_priv_search_as(OFFLESS_PRIV_QUEST_DIFFERENCE, result.pointee, result.address, at,
                                  &a, &b, stream);
}

#endif
