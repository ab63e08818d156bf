/* Private: deriving one region from another, for region.h and slice.h. Ranks are passed apart from
 * the regions so that they are constants from the start, and the loops unroll. */
#ifndef OFFLESS_PRIV_DERIVE_H
#define OFFLESS_PRIV_DERIVE_H

#include "capture.h"

#define OFFLESS_PRIV_ALIGNMENT(out) OFFLESS_PRIV_ALIGNOF(OFFLESS_PRIV_TYPEOF(*(out)->data))

OFFLESS_PRIV_INLINE offless_status offless_priv_validate(const offless_region *region, int rank)
{
    if (region->element_size == 0 ||
        (region->type != OFFLESS_OPAQUE &&
         region->element_size != offless_priv_type_size(region->type)))
        return OFFLESS_ERROR_TYPE;
    bool negative = false;
    bool fits = true;
    OFFLESS_PRIV_FOR_DIMS (d, rank) {
        negative |= region->dim[d].length < 0;
        fits &= offless_priv_bounds_fit(region->dim[d], OFFLESS_PRIV_MAX64);
    }
    if (negative)
        return OFFLESS_ERROR_SHAPE;
    const uint64_t count = offless_priv_count(region, rank);
    const uint64_t span = offless_priv_span(region, rank);
    if (!fits || offless_priv_multiply(span > count ? span : count, region->element_size) >
                     (uint64_t)OFFLESS_PRIV_MAX64)
        return OFFLESS_ERROR_OVERFLOW;
    return region->data == OFFLESS_PRIV_NULL && count != 0 ? OFFLESS_ERROR_NULL : OFFLESS_OK;
}

/* The same for memory that comes from outside, and so may be misaligned. */
OFFLESS_PRIV_INLINE offless_status offless_priv_admit(const offless_region *region, int rank,
                                                      size_t alignment)
{
    const offless_status status = offless_priv_validate(region, rank);
    if (status == OFFLESS_OK && (size_t)region->data % alignment != 0)
        return OFFLESS_ERROR_ALIGNMENT;
    return status;
}

/* Moves `data` by a number of elements, modulo 2^64. An empty region keeps its parent's address,
 * since no pointer outside the parent may be formed. */
OFFLESS_PRIV_INLINE void offless_priv_advance(offless_region *region, int rank, uint64_t offset)
{
    if (!offless_priv_is_empty(region, rank))
        region->data = (char *)region->data + (int64_t)(offset * region->element_size);
}

/* Narrows *dim to Fortran's first:last:step, numbered from the lowest index that it selects.
 * *position is how far along the old dimension the new one starts. */
OFFLESS_PRIV_INLINE offless_status offless_priv_cut(offless_dim *dim, int64_t *position,
                                                    int64_t first, int64_t last, int64_t step)
{
    if (step == 0)
        return OFFLESS_ERROR_ARGUMENT;
    if (step > 0 ? last < first : last > first) {
        dim->first = first;
        dim->length = 0;
        return OFFLESS_OK;
    }
    const uint64_t distance =
        step > 0 ? (uint64_t)last - (uint64_t)first : (uint64_t)first - (uint64_t)last;
    const uint64_t steps = distance / offless_priv_magnitude(step);
    const int64_t end = (int64_t)((uint64_t)first + steps * (uint64_t)step);
    if (!offless_priv_contains(*dim, first) || !offless_priv_contains(*dim, end))
        return OFFLESS_ERROR_RANGE;
    *position = first - dim->first;
    dim->first = step > 0 ? first : end;
    dim->length = (int64_t)steps + 1;
    if (steps != 0)
        dim->stride = (int64_t)((uint64_t)dim->stride * (uint64_t)step);
    return OFFLESS_OK;
}

/* Removes dimension `which`, fixed at `index`. */
OFFLESS_PRIV_INLINE offless_status offless_priv_drop(offless_region *region, int rank,
                                                     int64_t which, offless_priv_index index)
{
    if (rank < 2 || which < 0 || which >= rank)
        return OFFLESS_ERROR_RANK;
    offless_dim dropped = {0, 0, 0};
    OFFLESS_PRIV_FOR_DIMS (d, rank) {
        if (d == which)
            dropped = region->dim[d];
        else if (d > which)
            region->dim[d - 1] = region->dim[d];
    }
    const int64_t value = offless_priv_meant(index, dropped.first);
    if (!offless_priv_contains(dropped, value))
        return OFFLESS_ERROR_RANGE;
    region->rank = rank - 1;
    offless_priv_advance(region, rank - 1,
                         (uint64_t)(value - dropped.first) * (uint64_t)dropped.stride);
    return OFFLESS_OK;
}

/* Gives the region these {first, last} bounds, and strides in the order that `code` gives. Rows
 * are `pitch` elements apart, or dense if that is 0. */
OFFLESS_PRIV_INLINE offless_status offless_priv_lay_out(offless_region *region, uint32_t code,
                                                        const offless_priv_index *bounds,
                                                        uint64_t pitch)
{
    offless_status status = OFFLESS_OK;
    uint64_t stride = 1;
    region->rank = OFFLESS_PRIV_RANK(code);
    OFFLESS_PRIV_FOR_DIMS (level, OFFLESS_PRIV_RANK(code)) {
        const int d = offless_priv_level(code, level);
        const int64_t first = bounds[d + d].value;
        const int64_t last = bounds[d + d + 1].value;
        const uint64_t length =
            last < first ? 0 : offless_priv_add((uint64_t)last - (uint64_t)first, 1);
        if (length > (uint64_t)OFFLESS_PRIV_MAX64)
            status = OFFLESS_ERROR_OVERFLOW;
        else if (level == 0 && pitch != 0 && pitch < length)
            status = OFFLESS_ERROR_STRIDE;
        const offless_dim dim = {first, (int64_t)length,
                                 stride > (uint64_t)OFFLESS_PRIV_MAX64 ? OFFLESS_PRIV_MAX64
                                                                       : (int64_t)stride};
        region->dim[d] = dim;
        stride = level == 0 && pitch != 0 ? pitch : offless_priv_multiply(stride, length);
    }
    return status;
}

/* The operations. Each returns what OFFLESS_PRIV_STORE takes. */

/* Converting changes no bound, so most tests for overflow can go. That matters in a kernel that
 * loads a descriptor in every thread. */
OFFLESS_PRIV_INLINE offless_priv_result offless_priv_convert(offless_priv_result result,
                                                             uint32_t code)
{
    result.narrow = !OFFLESS_PRIV_HAS(code, OFFLESS_WIDE);
    result.small |= OFFLESS_PRIV_HAS(code, OFFLESS_PRIV_DESCRIPTOR) && OFFLESS_PRIV_RANK(code) == 1;
    return result;
}

OFFLESS_PRIV_INLINE offless_priv_result offless_priv_view(offless_region blank, size_t alignment,
                                                          offless_region region)
{
    offless_priv_result result = offless_priv_make_result(region, true);
    if (region.rank != blank.rank)
        result.status = OFFLESS_ERROR_RANK;
    else if (region.type != blank.type || region.element_size != blank.element_size)
        result.status = OFFLESS_ERROR_TYPE;
    else if (region.read_only && !blank.read_only)
        result.status = OFFLESS_ERROR_READ_ONLY;
    else
        result.status = offless_priv_admit(&region, blank.rank, alignment);
    return result;
}

/* `pitch` points at the bytes from row to row, or is null for dense rows. */
OFFLESS_PRIV_INLINE offless_priv_result offless_priv_wrap(offless_region blank, uint32_t code,
                                                          size_t alignment,
                                                          const volatile void *data,
                                                          const offless_priv_index *pitch,
                                                          const offless_priv_index *bounds)
{
    offless_priv_result result = offless_priv_make_result(blank, false);
    const uint64_t bytes = pitch != OFFLESS_PRIV_NULL ? (uint64_t)pitch->value : 0;
    result.region.data = offless_priv_unconst(data);
    result.status = offless_priv_lay_out(&result.region, code, bounds, bytes / blank.element_size);
    if (result.status == OFFLESS_OK && pitch != OFFLESS_PRIV_NULL &&
        !offless_priv_is_empty(&result.region, OFFLESS_PRIV_RANK(code)) &&
        (pitch->value <= 0 || bytes % blank.element_size != 0))
        result.status = OFFLESS_ERROR_STRIDE;
    if (result.status == OFFLESS_OK)
        result.status = offless_priv_admit(&result.region, OFFLESS_PRIV_RANK(code), alignment);
    return result;
}

/* `arguments` has `each` values a dimension: first, last and, if 3, step. */
OFFLESS_PRIV_INLINE offless_priv_result offless_priv_section(offless_priv_result result, int rank,
                                                             int each,
                                                             const offless_priv_index *arguments)
{
    uint64_t offset = 0;
    OFFLESS_PRIV_FOR_DIMS (d, rank) {
        const int at = each * d;
        const offless_dim whole = result.region.dim[d];
        int64_t position = 0;
        if (result.status == OFFLESS_OK)
            result.status = offless_priv_cut(&result.region.dim[d], &position,
                                             offless_priv_meant(arguments[at], whole.first),
                                             offless_priv_meant(arguments[at + 1], whole.first),
                                             each == 3 ? arguments[at + 2].value : 1);
        offset += (uint64_t)position * (uint64_t)whole.stride;
    }
    if (result.status == OFFLESS_OK)
        offless_priv_advance(&result.region, rank, offset);
    return result;
}

OFFLESS_PRIV_INLINE offless_priv_result offless_priv_fix(offless_priv_result result, int rank,
                                                         offless_priv_index which,
                                                         offless_priv_index index)
{
    result.status = offless_priv_drop(&result.region, rank, which.value, index);
    return result;
}

OFFLESS_PRIV_INLINE offless_priv_result offless_priv_rebase(offless_priv_result result, int rank,
                                                            const offless_priv_index *firsts)
{
    result.slides = false;
    OFFLESS_PRIV_FOR_DIMS (d, rank)
        result.region.dim[d].first = firsts[d].value;
    return result;
}

OFFLESS_PRIV_INLINE offless_priv_result offless_priv_reshape(offless_priv_result result,
                                                             uint32_t from, uint32_t to,
                                                             const offless_priv_index *bounds)
{
    const bool dense = offless_priv_is_dense(&result.region, from);
    const uint64_t count = offless_priv_count(&result.region, OFFLESS_PRIV_RANK(from));
    result.slides = false;
    result.status =
        dense ? offless_priv_lay_out(&result.region, to, bounds, 0) : OFFLESS_ERROR_STRIDE;
    if (result.status == OFFLESS_OK &&
        offless_priv_count(&result.region, OFFLESS_PRIV_RANK(to)) != count)
        result.status = OFFLESS_ERROR_SHAPE;
    return result;
}

#endif
