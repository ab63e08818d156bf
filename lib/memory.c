/* Allocating regions. */
#include "memory.h"

#include "admit.h"
#include "ledger.h"
#include "route.h"
#include "switch.h"

#include <offless/debug.h>
#include <offless/memory.h>

#include <stdlib.h>
#include <string.h>

/* What a device's allocator aligns to. */
#define DEVICE_ALIGNMENT 256

static offless_status destroy(offless_priv_allocation *a)
{
    const offless_priv_backend *const owner =
        a->space == OFFLESS_HOST ? offless_priv_host : offless_priv_device;
    const offless_status pairs =
        a->pairs != NULL ? owner->release(a->pairs, OFFLESS_MANAGED) : OFFLESS_OK;
    const offless_status elements =
        a->base != NULL ? owner->release(a->base, a->space) : OFFLESS_OK;
    free(a);
    return elements != OFFLESS_OK ? elements : pairs;
}

/* What the environment asks for, to find a bug. */
static offless_status read_switches(bool *poisoned, offless_space space)
{
    static offless_priv_switch poison = {.name = "OFFLESS_POISON"};
    static offless_priv_switch faults = {.name = "OFFLESS_EXPLAIN_FAULTS"};
    bool explained = false;
    TRY(offless_priv_is_on(poisoned, &poison));
    if (space == OFFLESS_DEVICE)
        TRY(offless_priv_is_on(&explained, &faults));
    return explained ? offless_explain_faults() : OFFLESS_OK;
}

offless_status offless_priv_allocate(const char *who, offless_region *region, offless_space space,
                                     offless_priv_placement place, const void **pairs,
                                     size_t pair_bytes)
{
    offless_region checked = *region;
    checked.data = &checked;
    TRY(offless_priv_readable(who, "out", &checked));
    const offless_priv_backend *owner = NULL;
    TRY(offless_priv_owner_of(who, &owner, space));
    bool poisoned = false;
    TRY(read_switches(&poisoned, space));

    offless_priv_allocation *const a = malloc(sizeof *a);
    if (a == NULL)
        return REFUSE(OFFLESS_ERROR_MEMORY, "out of memory to record an allocation");
    *a = (offless_priv_allocation){
        .space = space,
        .bytes = offless_priv_count(region, region->rank) * region->element_size,
        .span = offless_priv_span(region, region->rank) * region->element_size,
        .rank = region->rank};
    memcpy(a->dim, region->dim, sizeof a->dim);
    const size_t block = place.block * region->element_size;
    const size_t room = place.block == 1 ? a->span : (a->span + block - 1) / block * block;
    /* Without slack, CUDA's sanitizer sees a step past the last element. */
    const bool aligned = space != OFFLESS_HOST && place.alignment <= DEVICE_ALIGNMENT && room != 0;
    const size_t mask = place.alignment - 1;
    const size_t slack = aligned ? (0 - place.lead) & mask : place.alignment;
    void *base = NULL;
    offless_status status = owner->allocate(&base, space, room + slack);
    if (status == OFFLESS_OK) {
        a->base = base;
        a->data = (char *)base + ((0 - (uintptr_t)base - place.lead) & mask);
        a->room = room;
        if (pairs != NULL)
            status = owner->share(&a->pairs, *pairs, pair_bytes);
    }
    /* Whatever the type, so that floating-point members of any struct are covered too. */
    if (status == OFFLESS_OK && poisoned && room != 0)
        status = owner->poison(a->data, room);
    if (status != OFFLESS_OK) {
        (void)destroy(a);
        return status;
    }
    region->data = a->data;
    if (pairs != NULL)
        *pairs = a->pairs;
    offless_priv_enter(a);
    return OFFLESS_OK;
}

offless_status offless_priv_release(const char *who, const offless_region *whole, bool *gone)
{
    offless_priv_allocation *owned = NULL;
    TRY(offless_priv_withdraw(who, &owned, whole));
    *gone = true;
    return destroy(owned);
}

offless_status offless_priv_bounds_like(const char *who, offless_priv_index *bounds,
                                        offless_region like)
{
    like.data = &like;
    for (int d = 0; d < OFFLESS_MAX_RANK; d++)
        like.dim[d].stride = 0;
    TRY(offless_priv_readable(who, "like", &like));
    for (int d = 0; d < like.rank; d++) {
        bounds[d + d].value = like.dim[d].first;
        bounds[d + d + 1].value = offless_priv_last(like.dim[d]);
    }
    return OFFLESS_OK;
}

offless_status offless_new(offless_region *out, offless_space space, offless_region like,
                           unsigned order)
{
    if (out == NULL)
        return REFUSE(OFFLESS_ERROR_NULL, "%s: `out` is null", __func__);
    if (order != OFFLESS_ROW_MAJOR && order != OFFLESS_COLUMN_MAJOR)
        return REFUSE(OFFLESS_ERROR_ARGUMENT, "%s: %u is not an order", __func__, order);
    offless_priv_index bounds[2 * OFFLESS_MAX_RANK] = {{0}};
    TRY(offless_priv_bounds_like(__func__, bounds, like));
    /* The lengths are those of a valid region, so this cannot fail. */
    (void)offless_priv_lay_out(&like, order | (uint32_t)like.rank << 4, bounds, 0);
    TRY(offless_priv_allocate(__func__, &like, space,
                              (offless_priv_placement){OFFLESS_ALIGNMENT, 0, 1}, NULL, 0));
    like.read_only = false;
    *out = like;
    return OFFLESS_OK;
}

offless_status offless_free(offless_region *a)
{
    if (a == NULL)
        return REFUSE(OFFLESS_ERROR_NULL, "%s: `a` is null", __func__);
    if (a->data == NULL)
        return OFFLESS_OK;
    TRY(offless_priv_readable(__func__, "a", a));
    bool gone = false;
    const offless_status status = offless_priv_release(__func__, a, &gone);
    if (gone)
        *a = offless_priv_blank(a->element_size, a->type, a->read_only, a->rank);
    return status;
}
