/* Private: which of a variable's elements a region stands for, for interop/netcdf.h. */
#ifndef OFFLESS_PRIV_NETCDF_PLACE_H
#define OFFLESS_PRIV_NETCDF_PLACE_H

#include "netcdf_inquire.h"

/* A box of the variable, by axis, and the region that pairs with it. */
typedef struct offless_priv_nc_slab {
    size_t start[OFFLESS_PRIV_NC_AXES], count[OFFLESS_PRIV_NC_AXES];
    int record_axis; /* The one axis that is no dimension of the region, or -1. */
    int axis_of[OFFLESS_PRIV_NC_AXES];
    offless_region region;
} offless_priv_nc_slab;

/* The dimensions that have more than one index: how many, the first and the last. */
static inline int offless_priv_nc_long_dimensions(const offless_region *a, int *low, int *high)
{
    int count = 0;
    for (int d = 0; d < a->rank; d++)
        if (a->dim[d].length > 1) {
            *low = count++ == 0 ? d : *low;
            *high = d;
        }
    return count;
}

/* Column-major if an earlier index is faster in memory than a later one. */
static inline unsigned offless_priv_nc_order_of(const offless_region *a)
{
    int low = 0;
    int high = 0;
    if (offless_priv_nc_long_dimensions(a, &low, &high) < 2) {
        low = 0;
        high = a->rank - 1;
    }
    const uint64_t early = offless_priv_magnitude(a->dim[low].stride);
    const uint64_t late = offless_priv_magnitude(a->dim[high].stride);
    return early < late || (early == late && a->dim[low].length < a->dim[high].length)
               ? OFFLESS_COLUMN_MAJOR
               : OFFLESS_ROW_MAJOR;
}

/* Sets the slab's axes, and gives the variable's bounds in the region's dimensions. Without a
 * record number, the records are the slowest dimension. `order` matters for another program's
 * variable. */
static inline offless_region offless_priv_nc_arrange(const offless_priv_nc_stored *s,
                                                     unsigned order, offless_priv_nc_slab *slab)
{
    const offless_netcdf_variable *const v = &s->variable;
    offless_region whole = slab->region;
    const bool all_records = s->record_axis >= 0 && slab->record_axis < 0;
    const int skip = all_records && v->order == OFFLESS_ROW_MAJOR;
    for (int d = 0; d < whole.rank; d++) {
        const bool is_records = all_records && (d < skip || d - skip == v->bounds.rank);
        slab->axis_of[d] =
            !s->ours     ? (slab->record_axis >= 0) + offless_priv_nc_position(order, whole.rank, d)
            : is_records ? s->record_axis
                         : s->axis_of[d - skip];
        whole.dim[d].first = !v->has_bounds ? slab->region.dim[d].first
                             : is_records   ? 0
                                            : v->bounds.dim[d - skip].first;
        whole.dim[d].length = (int64_t)s->length[slab->axis_of[d]];
    }
    return whole;
}

static inline bool offless_priv_nc_same_lengths(const offless_region *a, const offless_region *b)
{
    for (int d = 0; d < a->rank; d++)
        if (a->dim[d].length != b->dim[d].length)
            return false;
    return true;
}

/* A variable without bounds pairs with a region of its lengths. */
static inline offless_status offless_priv_nc_place_whole(const offless_priv_nc_call *call,
                                                         const offless_priv_nc_stored *s,
                                                         offless_priv_nc_slab *slab)
{
    const offless_region *const a = &slab->region;
    const unsigned order = offless_priv_nc_order_of(a);
    const offless_region whole = offless_priv_nc_arrange(s, order, slab);
    if (offless_priv_nc_same_lengths(a, &whole))
        return OFFLESS_OK;
    /* A single line of elements has no order. */
    int low = 0;
    int high = 0;
    const offless_region reversed = offless_priv_nc_arrange(s, order ^ OFFLESS_COLUMN_MAJOR, slab);
    if (offless_priv_nc_long_dimensions(a, &low, &high) < 2 &&
        offless_priv_nc_same_lengths(a, &reversed))
        return OFFLESS_OK;
    const offless_priv_nc_text has = offless_priv_nc_shape_text(&whole, false);
    const offless_priv_nc_text given = offless_priv_nc_shape_text(a, false);
    return OFFLESS_PRIV_NC_FAIL(
        call, OFFLESS_ERROR_SHAPE,
        "it has no bounds, so a %s region must have its lengths, %s, and not %s",
        offless_priv_nc_order_name(order), has.text, given.text);
}

static inline offless_status offless_priv_nc_place_part(const offless_priv_nc_call *call,
                                                        const offless_priv_nc_stored *s,
                                                        offless_priv_nc_slab *slab)
{
    const offless_region *const a = &slab->region;
    const offless_region whole = offless_priv_nc_arrange(s, OFFLESS_ROW_MAJOR, slab);
    for (int d = 0; d < a->rank && !offless_priv_is_empty(a, a->rank); d++) {
        if (a->dim[d].first < whole.dim[d].first ||
            offless_priv_last(a->dim[d]) > offless_priv_last(whole.dim[d])) {
            const offless_priv_nc_text has = offless_priv_nc_shape_text(&whole, true);
            const offless_priv_nc_text given = offless_priv_nc_shape_text(a, true);
            return OFFLESS_PRIV_NC_FAIL(call, OFFLESS_ERROR_RANGE,
                                        "the region %s is not within its bounds, %s", given.text,
                                        has.text);
        }
        slab->start[slab->axis_of[d]] = (size_t)(a->dim[d].first - whole.dim[d].first);
    }
    return OFFLESS_OK;
}

/* `record` may be null. Other programs often give time a fixed length, so the first axis of their
 * variables always serves for records. */
static inline offless_status offless_priv_nc_place(const offless_priv_nc_call *call,
                                                   const offless_priv_nc_stored *s,
                                                   const offless_region *a, const size_t *record,
                                                   bool writing, offless_priv_nc_slab *slab)
{
    memset(slab, 0, sizeof *slab);
    slab->region = *a;
    slab->record_axis = record == NULL ? -1 : s->ours ? s->record_axis : 0;
    if (record != NULL && (slab->record_axis < 0 || (s->record_axis < 0 && a->rank == s->axes)))
        return OFFLESS_PRIV_NC_FAIL(call, OFFLESS_ERROR_RANK, "it has no record dimension");
    if (record == NULL && s->record_axis >= 0 && a->rank == s->axes - 1)
        return OFFLESS_PRIV_NC_FAIL(call, OFFLESS_ERROR_RANK, "it has records; use %s_record",
                                    call->who);
    if (a->rank != s->axes - (record != NULL))
        return OFFLESS_PRIV_NC_FAIL(call, OFFLESS_ERROR_RANK, "it has rank %d, and the region %d",
                                    record != NULL ? s->axes - 1 : s->variable.bounds.rank,
                                    a->rank);
    if (record != NULL) {
        const int axis = slab->record_axis;
        if (*record >= s->length[axis] &&
            !(writing && offless_priv_nc_is_unlimited(call->ncid, s->dimid[axis])))
            return OFFLESS_PRIV_NC_FAIL(call, OFFLESS_ERROR_RANGE,
                                        "there is no record %zu: it has %zu, counted from 0",
                                        *record, s->length[axis]);
        slab->start[axis] = *record;
        slab->count[axis] = 1;
    }
    OFFLESS_PRIV_NC_TRY(s->variable.has_bounds ? offless_priv_nc_place_part(call, s, slab)
                                               : offless_priv_nc_place_whole(call, s, slab));
    for (int d = 0; d < a->rank; d++)
        slab->count[slab->axis_of[d]] = (size_t)a->dim[d].length;
    return OFFLESS_OK;
}

/* Refuses a classic file that ends before a slab's last element. */
static inline offless_status offless_priv_nc_check_slab(const offless_priv_nc_call *call,
                                                        const offless_priv_nc_stored *s,
                                                        const offless_priv_nc_slab *slab)
{
    const bool by_record = offless_priv_nc_is_unlimited(call->ncid, s->dimid[0]);
    uint64_t before = 0;
    for (int axis = by_record; axis < s->axes; axis++)
        before = before * s->length[axis] + slab->start[axis] + slab->count[axis] - 1;
    uint64_t bytes = (before + 1) * offless_type_size(s->coding.stored);
    if (by_record) {
        /* Of the records that a put will add, the file need only reach the last that it has. */
        const size_t end = slab->start[0] + slab->count[0];
        const size_t records = end < s->length[0] ? end : s->length[0];
        if (records == 0)
            return OFFLESS_OK;
        bytes = offless_priv_add(
            bytes, offless_priv_nc_times(records - 1, offless_priv_nc_measure(call->ncid).record));
    }
    return offless_priv_nc_check_whole(call, s->varid, bytes);
}

#endif
