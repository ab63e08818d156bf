/* Private: moving elements between a region and a file, for interop/netcdf.h. What libnetcdf cannot
 * take as it lies passes through buffers on the host, a *tile* of the slab at a time. */
#ifndef OFFLESS_PRIV_NETCDF_TRANSFER_H
#define OFFLESS_PRIV_NETCDF_TRANSFER_H

#include "netcdf_place.h"

#include <stdlib.h>

/* The most bytes in a tile, unless one chunk of the variable has more. */
#define OFFLESS_PRIV_NC_TILE_BYTES ((size_t)4 << 20)

typedef struct offless_priv_nc_transfer {
    const offless_priv_nc_call *call;
    const offless_priv_nc_stored *stored;
    const offless_priv_nc_slab *slab;
    bool writing;
    size_t step[OFFLESS_PRIV_NC_AXES];   /* A tile's lengths, */
    size_t origin[OFFLESS_PRIV_NC_AXES]; /* and where the tiles are counted from. */
    char *elements, *bytes; /* A tile as the region and as the file has it; may be one buffer. */
} offless_priv_nc_transfer;

/* A slab's region as it would lie at `data` in the file's order. */
static inline offless_region offless_priv_nc_dense(const offless_priv_nc_slab *slab, int axes,
                                                   void *data)
{
    offless_region dense = slab->region;
    dense.data = data;
    dense.read_only = false;
    for (int d = 0; d < dense.rank; d++) {
        dense.dim[d].stride = 1;
        for (int axis = slab->axis_of[d] + 1; axis < axes; axis++)
            dense.dim[d].stride *= (int64_t)slab->count[axis];
    }
    return dense;
}

static inline bool offless_priv_nc_is_dense(const offless_priv_nc_slab *slab, int axes)
{
    const offless_region dense = offless_priv_nc_dense(slab, axes, NULL);
    for (int d = 0; d < dense.rank; d++)
        if (dense.dim[d].length > 1 && dense.dim[d].stride != slab->region.dim[d].stride)
            return false;
    return true;
}

/* Whether the variable is compressed or has checksums, so that reading can find damage half way. */
static inline bool offless_priv_nc_is_filtered(int ncid, int varid)
{
    unsigned filter = 0;
    int deflated = 0;
    int summed = 0;
    (void)nc_inq_var_filter(ncid, varid, &filter, NULL, NULL);
    (void)nc_inq_var_deflate(ncid, varid, NULL, &deflated, NULL);
    (void)nc_inq_var_fletcher32(ncid, varid, &summed);
    return filter != 0 || deflated != 0 || summed != 0;
}

/* Chooses the tiles, and gives the most elements in one. Those of a compressed variable are made of
 * whole chunks, so that no chunk is inflated for two tiles. */
static inline size_t offless_priv_nc_choose_tiles(offless_priv_nc_transfer *t, size_t most,
                                                  bool filtered)
{
    const offless_priv_nc_slab *const slab = t->slab;
    const int axes = t->stored->axes;
    size_t chunk[OFFLESS_PRIV_NC_AXES] = {0};
    if (filtered)
        (void)nc_inq_var_chunking(t->call->ncid, t->stored->varid, NULL, chunk);
    size_t elements = 1;
    for (int axis = 0; axis < axes; axis++) {
        chunk[axis] = chunk[axis] != 0 ? chunk[axis] : 1;
        elements *= chunk[axis] < slab->count[axis] ? chunk[axis] : slab->count[axis];
    }
    /* NOLINTBEGIN(clang-analyzer-core.DivideZero): the slab has elements. */
    for (int axis = axes - 1; axis >= 0; axis--) {
        const size_t count = slab->count[axis];
        const size_t others = elements / (chunk[axis] < count ? chunk[axis] : count);
        const size_t chunks = most / others / chunk[axis];
        const bool all = count <= most / others;
        t->origin[axis] = slab->start[axis] - (all ? 0 : slab->start[axis] % chunk[axis]);
        t->step[axis] = all ? count : (chunks != 0 ? chunks : 1) * chunk[axis];
        elements = others * (t->step[axis] < count ? t->step[axis] : count);
    }
    /* NOLINTEND(clang-analyzer-core.DivideZero) */
    return elements;
}

/* Sets *tile to the n-th, with the last axis fastest. False if there are no more. */
static inline bool offless_priv_nc_tile(const offless_priv_nc_transfer *t, size_t n,
                                        offless_priv_nc_slab *tile)
{
    const offless_priv_nc_slab *const slab = t->slab;
    *tile = *slab;
    for (int axis = t->stored->axes - 1; axis >= 0; axis--) {
        const size_t end = slab->start[axis] + slab->count[axis];
        const size_t tiles = (end - t->origin[axis] - 1) / t->step[axis] + 1;
        const size_t low = t->origin[axis] + n % tiles * t->step[axis];
        const size_t high = low + t->step[axis];
        tile->start[axis] = low > slab->start[axis] ? low : slab->start[axis];
        tile->count[axis] = (high < end ? high : end) - tile->start[axis];
        n /= tiles;
    }
    offless_region *const part = &tile->region;
    for (int d = 0; d < part->rank; d++) {
        const int axis = slab->axis_of[d];
        const int64_t skipped = (int64_t)(tile->start[axis] - slab->start[axis]);
        part->data =
            (char *)part->data + skipped * part->dim[d].stride * (int64_t)part->element_size;
        part->dim[d].first += skipped;
        part->dim[d].length = (int64_t)tile->count[axis];
    }
    return n == 0;
}

/* Refuses the value at position `k` of a tile's buffer. */
static inline offless_status offless_priv_nc_misfit(const offless_priv_nc_transfer *t,
                                                    const offless_region *dense, size_t k,
                                                    offless_priv_nc_number value)
{
    char where[OFFLESS_MAX_RANK * 24] = "";
    for (int d = 0; d < dense->rank; d++) {
        const offless_dim dim = dense->dim[d];
        const size_t used = strlen(where);
        (void)snprintf(where + used, sizeof where - used, "%s%" PRId64, d == 0 ? "" : ", ",
                       dim.first + (int64_t)k / dim.stride % dim.length);
    }
    char what[40] = "NaN or missing";
    if (value.is_integer)
        (void)snprintf(what, sizeof what, "%s%" PRIu64, value.real < 0 ? "-" : "",
                       value.real < 0 ? 0 - value.bits : value.bits);
    else if (!OFFLESS_PRIV_NC_IS_NAN(value.real))
        (void)snprintf(what, sizeof what, "%.17g", value.real);
    const offless_priv_nc_coding *const coding = &t->stored->coding;
    const offless_type type = !t->writing                     ? dense->type
                              : coding->shown == OFFLESS_BOOL ? OFFLESS_BOOL
                                                              : coding->stored;
    return OFFLESS_PRIV_NC_FAIL(t->call, OFFLESS_ERROR_OVERFLOW,
                                "the value at (%s) is %s, which does not fit in %s%s", where, what,
                                t->writing && coding->packed ? "packed " : "",
                                offless_priv_nc_type_name(type));
}

/* Converts a tile from one buffer to the other. */
static inline offless_status offless_priv_nc_convert(const offless_priv_nc_transfer *t,
                                                     const offless_region *dense)
{
    const offless_priv_nc_coding coding = t->stored->coding;
    const offless_type type = dense->type;
    const size_t count = t->elements == t->bytes ? 0 : (size_t)offless_region_count(*dense);
    const size_t size = offless_type_size(coding.stored);
    size_t k = 0;
    if (!coding.packed && coding.marks == 0)
        k = t->writing
                ? offless_priv_nc_convert_reals(coding.stored, t->bytes, type, t->elements, count)
                : offless_priv_nc_convert_reals(type, t->elements, coding.stored, t->bytes, count);
    for (; k < count; k++) {
        char *const element = t->elements + k * dense->element_size;
        char *const bytes = t->bytes + k * size;
        const offless_priv_nc_number value =
            t->writing
                ? offless_priv_nc_load(type, element)
                : offless_priv_nc_decode(&coding, offless_priv_nc_load(coding.stored, bytes));
        if (!(t->writing ? offless_priv_nc_encode(&coding, bytes, value)
                         : offless_priv_nc_store(type, element, value)))
            return offless_priv_nc_misfit(t, dense, k, value);
    }
    return OFFLESS_OK;
}

/* Moves a slab's bytes as they are. HDF5 does not say that a file is read-only, so that is asked.
 */
static inline offless_status offless_priv_nc_access(const offless_priv_nc_transfer *t,
                                                    const offless_priv_nc_slab *slab, void *bytes)
{
    const offless_priv_nc_call *const call = t->call;
    const int varid = t->stored->varid;
    if (!t->writing)
        return OFFLESS_PRIV_NC(call, nc_get_vara, varid, slab->start, slab->count, bytes);
    const offless_status status =
        OFFLESS_PRIV_NC(call, nc_put_vara, varid, slab->start, slab->count, bytes);
    if (status == OFFLESS_OK || errno != 0)
        return status;
    const int code = nc_redef(call->ncid);
    if (code == NC_NOERR)
        (void)nc_enddef(call->ncid);
    return code == NC_EPERM ? offless_priv_nc_result(call, "nc_redef", code) : status;
}

/* Takes every tile from its source and converts it. A rehearsal delivers none. */
static inline offless_status offless_priv_nc_pass(const offless_priv_nc_transfer *t, bool rehearsal)
{
    offless_priv_nc_slab tile;
    for (size_t n = 0; offless_priv_nc_tile(t, n, &tile); n++) {
        const offless_region dense = offless_priv_nc_dense(&tile, t->stored->axes, t->elements);
        OFFLESS_PRIV_NC_TRY(
            t->writing ? offless_priv_nc_relay(t->call, offless_copy(dense, tile.region, NULL))
                       : offless_priv_nc_access(t, &tile, t->bytes));
        OFFLESS_PRIV_NC_TRY(offless_priv_nc_convert(t, &dense));
        if (!rehearsal)
            OFFLESS_PRIV_NC_TRY(t->writing ? offless_priv_nc_access(t, &tile, t->bytes)
                                           : offless_priv_nc_relay(
                                                 t->call, offless_copy(tile.region, dense, NULL)));
    }
    return OFFLESS_OK;
}

/* Moves a slab that has elements. Whatever could be refused after the first tile is rehearsed. */
static inline offless_status offless_priv_nc_move(const offless_priv_nc_call *call,
                                                  const offless_priv_nc_stored *s,
                                                  const offless_priv_nc_slab *slab, bool writing)
{
    offless_priv_nc_transfer t = {call, s, slab, writing, {0}, {0}, NULL, NULL};
    const offless_region *const a = &slab->region;
    offless_space space = OFFLESS_HOST;
    OFFLESS_PRIV_NC_TRY(offless_priv_nc_relay(call, offless_space_of(&space, *a)));
    const bool verbatim = offless_priv_nc_is_verbatim(&s->coding, a->type);
    const bool filtered = offless_priv_nc_is_filtered(call->ncid, s->varid);
    const bool risky =
        offless_priv_nc_may_not_fit(&s->coding, a->type, writing) || (filtered && !writing);
    if (verbatim && !risky && (space == OFFLESS_HOST || space == OFFLESS_PINNED) &&
        offless_priv_nc_is_dense(slab, s->axes))
        return offless_priv_nc_access(&t, slab, a->data);

    const size_t size = offless_type_size(s->coding.stored);
    const size_t wider = size > a->element_size ? size : a->element_size;
    const size_t most =
        offless_priv_nc_choose_tiles(&t, OFFLESS_PRIV_NC_TILE_BYTES / wider, filtered);
    t.elements = (char *)calloc(most, wider * (verbatim ? 1 : 2));
    if (t.elements == NULL)
        return OFFLESS_PRIV_NC_FAIL(call, OFFLESS_ERROR_MEMORY,
                                    "no memory for a buffer of %zu elements", most);
    t.bytes = t.elements + (verbatim ? 0 : most * wider);
    offless_priv_nc_slab second;
    offless_status status =
        risky && offless_priv_nc_tile(&t, 1, &second) ? offless_priv_nc_pass(&t, true) : OFFLESS_OK;
    if (status == OFFLESS_OK)
        status = offless_priv_nc_pass(&t, false);
    free(t.elements);
    return status;
}

#endif
