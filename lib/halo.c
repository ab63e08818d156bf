/* offless_halo. */
#include "admit.h"
#include "route.h"

#include <offless/ops.h>

#include <inttypes.h>

/* Adds a dimension, keeping them in the order of their strides. */
static void add_dim(offless_priv_halo *halo, int64_t length, int64_t stride, int64_t width)
{
    offless_priv_plan *const all = &halo->all;
    int d = all->rank++;
    for (; d > 0 && offless_priv_magnitude(all->stride[0][d - 1]) > offless_priv_magnitude(stride);
         d--) {
        all->length[d] = all->length[d - 1];
        all->stride[0][d] = all->stride[1][d] = all->stride[0][d - 1];
        halo->width[d] = halo->width[d - 1];
    }
    all->length[d] = length;
    all->stride[0][d] = all->stride[1][d] = stride;
    halo->width[d] = width;
}

static offless_priv_halo halo_of(const offless_region *a, const int *widths, bool mirrored)
{
    const int64_t size = (int64_t)a->element_size;
    const uint64_t bits = (uintptr_t)a->data | a->element_size | WIDEST_UNIT;
    const int64_t unit = (int64_t)(bits & (0 - bits));
    offless_priv_halo halo = {.all = {.data = {a->data, a->data}, .unit = unit},
                              .mirrored = mirrored};
    if (size > unit)
        add_dim(&halo, size / unit, unit, 0);
    for (int d = 0; d < a->rank; d++)
        if (a->dim[d].length > 1)
            add_dim(&halo, a->dim[d].length, a->dim[d].stride * size, widths[d]);
    return halo;
}

offless_status(offless_halo)(offless_region a, const int *widths, offless_boundary kind,
                             offless_stream stream)
{
    TRY(offless_priv_writable(__func__, "a", &a));
    TRY(offless_priv_distinct(__func__, &a));
    if (widths == NULL)
        return REFUSE(OFFLESS_ERROR_NULL, "%s: `widths` is null", __func__);
    if (kind != OFFLESS_PERIODIC && kind != OFFLESS_MIRRORED)
        return REFUSE(OFFLESS_ERROR_ARGUMENT, "%s: %d is not a kind of boundary", __func__,
                      (int)kind);
    const bool empty = offless_priv_is_empty(&a, a.rank);
    bool has_ghosts = false;
    for (int d = 0; d < a.rank; d++) {
        if (widths[d] < 0)
            return REFUSE(OFFLESS_ERROR_ARGUMENT, "%s: width %d is negative (dimension %d)",
                          __func__, widths[d], d);
        if (!empty && a.dim[d].length <= 2 * (int64_t)widths[d])
            return REFUSE(OFFLESS_ERROR_SHAPE,
                          "%s: width %d leaves no interior in %" PRId64 " .. %" PRId64
                          " (dimension %d)",
                          __func__, widths[d], a.dim[d].first, offless_priv_last(a.dim[d]), d);
        has_ghosts |= widths[d] != 0;
    }
    if (empty || !has_ghosts)
        return OFFLESS_OK;

    const offless_priv_backend *backend = NULL;
    TRY(offless_priv_route(__func__, &backend, &a, &a, stream));
    const offless_priv_halo halo = halo_of(&a, widths, kind == OFFLESS_MIRRORED);
    return backend->halo(&halo, stream);
}
