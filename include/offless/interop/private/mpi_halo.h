/* Private: the halo exchange, for interop/mpi.h.
 *
 * The axes are exchanged one after another, each in slabs that span the other dimensions, ghosts
 * included, so the corners arrive without messages of their own. A plan lists those slabs. It
 * places the blocks by their lengths alone, and so does not depend on how a rank numbers its cells.
 */
#ifndef OFFLESS_PRIV_MPI_HALO_H
#define OFFLESS_PRIV_MPI_HALO_H

#include "mpi_channel.h"
#include "mpi_type.h"

#include <stdlib.h>

/* One message. */
typedef struct offless_priv_mpi_slab {
    int peer;
    bool incoming;
    offless_region cells;  /* In the array. */
    offless_region packed; /* What MPI sees: dense, in the buffer or else the cells themselves. */
    MPI_Datatype type;
} offless_priv_mpi_slab;

struct offless_mpi_halo {
    offless_priv_mpi_channel *channel;
    int tag;
    offless_region array;
    offless_space space;
    int alone[OFFLESS_MAX_RANK]; /* The widths of periodic axes with one rank; otherwise 0. */
    int count;
    int start[OFFLESS_MAX_RANK + 1]; /* Axis d has the slabs from start[d] to start[d + 1]. */
    offless_priv_mpi_slab *slabs;
    MPI_Request *requests;
    MPI_Status *outcomes;
    offless_region buffer; /* Bytes, which each axis uses in turn. */
};

/* What each rank tells the others. */
typedef struct offless_priv_mpi_member {
    offless_region array;
    int widths[OFFLESS_MAX_RANK];
} offless_priv_mpi_member;

/* A rank's block of an axis, as positions counted from the axis's start; `end` is one past it. */
typedef struct offless_priv_mpi_part {
    int rank;
    int64_t start, end;
} offless_priv_mpi_part;

static inline int64_t offless_priv_mpi_bytes(const offless_priv_mpi_slab *slab)
{
    return offless_region_count(slab->cells) * (int64_t)slab->cells.element_size;
}

/* What one rank can check by itself. */
static inline offless_status offless_priv_mpi_admit(offless_priv_mpi_member *me, offless_region a,
                                                    const int *widths, int count, int axes)
{
    if (widths == NULL)
        return OFFLESS_PRIV_MPI_FAIL(OFFLESS_ERROR_NULL, "the widths are null");
    OFFLESS_PRIV_MPI_TRY(offless_priv_mpi_check(a));
    if (a.read_only)
        return OFFLESS_PRIV_MPI_FAIL(OFFLESS_ERROR_READ_ONLY, "the array is read-only");
    if (a.rank < axes)
        return OFFLESS_PRIV_MPI_FAIL(OFFLESS_ERROR_RANK,
                                     "the array has rank %d, but the communicator %d axes", a.rank,
                                     axes);
    if (count < a.rank)
        return OFFLESS_PRIV_MPI_FAIL(OFFLESS_ERROR_RANK, "%d widths for an array of rank %d", count,
                                     a.rank);
    for (int d = 0; d < a.rank; d++) {
        if (widths[d] < 0 || (d >= axes && widths[d] != 0))
            return OFFLESS_PRIV_MPI_FAIL(OFFLESS_ERROR_ARGUMENT, "dimension %d has width %d%s", d,
                                         widths[d], d >= axes ? ", but no axis" : "");
        if (a.dim[d].length < 2 * (int64_t)widths[d])
            return OFFLESS_PRIV_MPI_FAIL(OFFLESS_ERROR_SHAPE,
                                         "dimension %d has length %" PRId64
                                         ", too short for two halos of width %d",
                                         d, a.dim[d].length, widths[d]);
        me->widths[d] = widths[d];
    }
    me->array = a;
    return OFFLESS_OK;
}

/* Whether a rank on the same line of `axis` has an array that fits beside this one's. */
static inline offless_status offless_priv_mpi_compare(const offless_priv_mpi_member *members,
                                                      int rank, int peer, int axis)
{
    const offless_priv_mpi_member *const here = &members[rank];
    const offless_priv_mpi_member *const there = &members[peer];
    if (here->array.type != there->array.type ||
        here->array.element_size != there->array.element_size)
        return OFFLESS_PRIV_MPI_FAIL(OFFLESS_ERROR_TYPE, "the element type differs on rank %d",
                                     peer);
    if (here->array.rank != there->array.rank)
        return OFFLESS_PRIV_MPI_FAIL(OFFLESS_ERROR_RANK,
                                     "the array has %d dimensions, but %d on rank %d",
                                     here->array.rank, there->array.rank, peer);
    for (int d = 0; d < here->array.rank; d++) {
        if (here->widths[d] != there->widths[d])
            return OFFLESS_PRIV_MPI_FAIL(OFFLESS_ERROR_ARGUMENT,
                                         "dimension %d has width %d, but %d on rank %d", d,
                                         here->widths[d], there->widths[d], peer);
        if (d != axis && here->array.dim[d].length != there->array.dim[d].length)
            return OFFLESS_PRIV_MPI_FAIL(
                OFFLESS_ERROR_SHAPE,
                "dimension %d has length %" PRId64 ", but %" PRId64 " on rank %d", d,
                here->array.dim[d].length, there->array.dim[d].length, peer);
    }
    return OFFLESS_OK;
}

/* Lists the blocks on this rank's line of `axis`. */
static inline offless_status offless_priv_mpi_line(offless_priv_mpi_part *line, MPI_Comm comm,
                                                   offless_priv_mpi_grid grid, int axis,
                                                   const offless_priv_mpi_member *members)
{
    int64_t end = 0;
    for (int place = 0; place < grid.ranks[axis]; place++) {
        offless_priv_mpi_part *const part = &line[place];
        grid.place[axis] = place;
        OFFLESS_PRIV_MPI_CALL(MPI_Cart_rank, comm, grid.place, &part->rank);
        OFFLESS_PRIV_MPI_TRY(offless_priv_mpi_compare(members, grid.rank, part->rank, axis));
        const offless_priv_mpi_member *const member = &members[part->rank];
        const int64_t length = member->array.dim[axis].length - 2 * (int64_t)member->widths[axis];
        /* Leaves room to shift the axis by its length either way. */
        if (length > INT64_MAX / 4 - end)
            return OFFLESS_PRIV_MPI_FAIL(OFFLESS_ERROR_OVERFLOW, "axis %d is too long", axis);
        part->start = end;
        end += length;
        part->end = end;
    }
    return OFFLESS_OK;
}

/* Adds a slab of `length` layers, the first of which is `offset` from the start of the array. */
static inline offless_status offless_priv_mpi_add(offless_mpi_halo *halo, int axis, int peer,
                                                  bool incoming, int64_t offset, int64_t length)
{
    const int64_t first = halo->array.dim[axis].first + offset;
    offless_priv_mpi_slab slab = {peer, incoming, halo->array, halo->array, MPI_DATATYPE_NULL};
    OFFLESS_PRIV_MPI_TRY(
        offless_region_slice(&slab.cells, halo->array, axis, first, first + (length - 1)));
    if (offless_region_count(slab.cells) == 0)
        return OFFLESS_OK;
    void *const grown = realloc(halo->slabs, ((size_t)halo->count + 1) * sizeof slab);
    if (grown == NULL)
        return OFFLESS_PRIV_MPI_FAIL(OFFLESS_ERROR_MEMORY,
                                     "out of memory for the list of messages");
    halo->slabs = (offless_priv_mpi_slab *)grown;
    halo->slabs[halo->count++] = slab;
    return OFFLESS_OK;
}

/* Adds this rank's end of each message in which `from` fills ghosts of `to`. Both ends list them in
 * the same order, which is what pairs them. `period` is the axis's length, or 0 if it has ends. */
static inline offless_status offless_priv_mpi_link(offless_mpi_halo *halo, int axis, bool incoming,
                                                   offless_priv_mpi_part to,
                                                   offless_priv_mpi_part from, int64_t width,
                                                   int64_t period)
{
    const int64_t laps = period == 0 ? 0 : (width + period - 1) / period;
    for (int side = 0; side < 2; side++) {
        const int64_t ghosts = side == 0 ? to.start - width : to.end;
        for (int64_t lap = -laps; lap <= laps; lap++) {
            const int64_t start = from.start + lap * period;
            const int64_t end = from.end + lap * period;
            const int64_t low = start > ghosts ? start : ghosts;
            const int64_t high = end < ghosts + width ? end : ghosts + width;
            if (low < high)
                OFFLESS_PRIV_MPI_TRY(
                    offless_priv_mpi_add(halo, axis, incoming ? from.rank : to.rank, incoming,
                                         width + low - (incoming ? to.start : start), high - low));
        }
    }
    return OFFLESS_OK;
}

static inline offless_status offless_priv_mpi_plan_axis(offless_mpi_halo *halo,
                                                        const offless_priv_mpi_grid *grid, int axis,
                                                        const offless_priv_mpi_part *line,
                                                        int width)
{
    const int ranks = grid->ranks[axis];
    const int64_t period = grid->periodic[axis] ? line[ranks - 1].end : 0;
    if (grid->periodic[axis] && period == 0 && width != 0)
        return OFFLESS_PRIV_MPI_FAIL(OFFLESS_ERROR_SHAPE,
                                     "periodic axis %d has ghost cells but no interior", axis);
    if (ranks == 1) {
        halo->alone[axis] = grid->periodic[axis] ? width : 0;
        return OFFLESS_OK;
    }
    const offless_priv_mpi_part me = line[grid->place[axis]];
    for (int peer = 0; peer < ranks; peer++)
        OFFLESS_PRIV_MPI_TRY(
            offless_priv_mpi_link(halo, axis, true, me, line[peer], width, period));
    for (int peer = 0; peer < ranks; peer++)
        OFFLESS_PRIV_MPI_TRY(
            offless_priv_mpi_link(halo, axis, false, line[peer], me, width, period));
    return OFFLESS_OK;
}

/* Makes slab->packed dense, with its dimensions in the memory order of `model`, which is the same
 * on all ranks. Returns whether the cells already lie so. */
static inline bool offless_priv_mpi_pack_as(offless_priv_mpi_slab *slab,
                                            const offless_region *model)
{
    bool same = true;
    slab->packed = slab->cells;
    for (int d = 0; d < model->rank; d++) {
        const uint64_t own = offless_priv_magnitude(model->dim[d].stride);
        int64_t stride = 1;
        for (int e = 0; e < model->rank; e++) {
            const uint64_t other = offless_priv_magnitude(model->dim[e].stride);
            if (other < own || (other == own && e > d))
                stride *= slab->cells.dim[e].length;
        }
        slab->packed.dim[d].stride = stride;
        same &= slab->cells.dim[d].length == 1 || slab->cells.dim[d].stride == stride;
    }
    return same;
}

/* Gives each slab its packed form, in `buffer` unless MPI can take the cells where they are.
 * Returns the bytes that the buffer needs; with a null one, that is all it is good for. */
static inline int64_t offless_priv_mpi_place(offless_mpi_halo *halo, const offless_region *model,
                                             bool reachable, char *buffer)
{
    int64_t most = 0;
    for (int axis = 0; axis < OFFLESS_MAX_RANK; axis++) {
        int64_t used = 0;
        for (int k = halo->start[axis]; k < halo->start[axis + 1]; k++) {
            offless_priv_mpi_slab *const slab = &halo->slabs[k];
            if (offless_priv_mpi_pack_as(slab, model) && reachable)
                continue;
            slab->packed.data = buffer != NULL ? buffer + used : NULL;
            const int64_t bytes = offless_priv_mpi_bytes(slab);
            used += (bytes + OFFLESS_ALIGNMENT - 1) / OFFLESS_ALIGNMENT * OFFLESS_ALIGNMENT;
        }
        most = used > most ? used : most;
    }
    return most;
}

/* Allocates all that an exchange needs. */
static inline offless_status offless_priv_mpi_equip(offless_mpi_halo *halo,
                                                    const offless_region *model)
{
    OFFLESS_PRIV_MPI_TRY(offless_space_of(&halo->space, halo->array));
    if (halo->space != OFFLESS_HOST)
        OFFLESS_PRIV_MPI_TRY(offless_check_device(halo->array));
    if (halo->count == 0)
        return OFFLESS_OK;
    halo->requests = (MPI_Request *)calloc((size_t)halo->count, sizeof(MPI_Request));
    halo->outcomes = (MPI_Status *)calloc((size_t)halo->count, sizeof(MPI_Status));
    if (halo->requests == NULL || halo->outcomes == NULL)
        return OFFLESS_PRIV_MPI_FAIL(OFFLESS_ERROR_MEMORY, "out of memory for the requests");

    offless_space staging = halo->space;
    if (halo->space == OFFLESS_DEVICE || halo->space == OFFLESS_MANAGED)
        staging = offless_priv_mpi_knows_cuda() ? OFFLESS_DEVICE : OFFLESS_PINNED;
    const bool reachable = staging == halo->space;
    offless_region bytes = offless_priv_blank(1, OFFLESS_OPAQUE, false, 1);
    bytes.dim[0].stride = 1;
    bytes.dim[0].length = offless_priv_mpi_place(halo, model, reachable, NULL);
    if (bytes.dim[0].length != 0) {
        OFFLESS_PRIV_MPI_TRY(offless_new(&halo->buffer, staging, bytes, OFFLESS_ROW_MAJOR));
        (void)offless_priv_mpi_place(halo, model, reachable, (char *)halo->buffer.data);
    }
    for (int k = 0; k < halo->count; k++) {
        offless_priv_mpi_slab *const slab = &halo->slabs[k];
        bytes.data = slab->packed.data;
        bytes.dim[0].length = offless_priv_mpi_bytes(slab);
        OFFLESS_PRIV_MPI_TRY(offless_mpi_type(&slab->type, bytes, OFFLESS_ROW_MAJOR));
    }
    return OFFLESS_OK;
}

/* The part of planning that needs no communication. `line` has room for every rank. */
static inline offless_status offless_priv_mpi_plan(offless_mpi_halo *halo,
                                                   const offless_priv_mpi_grid *grid,
                                                   const offless_priv_mpi_member *members,
                                                   offless_priv_mpi_part *line)
{
    const offless_priv_mpi_member *const me = &members[grid->rank];
    halo->array = me->array;
    for (int axis = 0; axis < OFFLESS_MAX_RANK; axis++) {
        if (axis < grid->axes) {
            OFFLESS_PRIV_MPI_TRY(
                offless_priv_mpi_line(line, halo->channel->comm, *grid, axis, members));
            OFFLESS_PRIV_MPI_TRY(
                offless_priv_mpi_plan_axis(halo, grid, axis, line, me->widths[axis]));
        }
        halo->start[axis + 1] = halo->count;
    }
    /* The largest block says most about the layout: a length of 1 leaves a stride arbitrary. */
    const offless_region *model = &members[0].array;
    for (int rank = 1; rank < grid->size; rank++)
        if (offless_region_count(members[rank].array) > offless_region_count(*model))
            model = &members[rank].array;
    if (model->rank != me->array.rank || model->element_size != me->array.element_size)
        model = &me->array; /* The ranks between the two have found that, and refuse. */
    return offless_priv_mpi_equip(halo, model);
}

/* The collective part of planning, once every rank has admitted its own array. */
static inline offless_status offless_priv_mpi_connect(offless_mpi_halo *halo, MPI_Comm cart,
                                                      const offless_priv_mpi_grid *grid,
                                                      offless_priv_mpi_member *members,
                                                      offless_priv_mpi_part *line)
{
    OFFLESS_PRIV_MPI_TRY(offless_priv_mpi_join(&halo->channel, &halo->tag, cart, grid));
    OFFLESS_PRIV_MPI_CALL(MPI_Allgather, MPI_IN_PLACE, 0, MPI_BYTE, members, (int)sizeof *members,
                          MPI_BYTE, cart);
    return offless_priv_mpi_agree(offless_priv_mpi_plan(halo, grid, members, line), cart, grid);
}

/* Frees what a whole or partly made plan holds. */
static inline offless_status offless_priv_mpi_clear(offless_mpi_halo *halo)
{
    for (int k = 0; k < halo->count; k++)
        offless_priv_mpi_drop_type(&halo->slabs[k].type);
    free(halo->slabs);
    free(halo->requests);
    free(halo->outcomes);
    const offless_status freed =
        halo->buffer.data != NULL ? offless_free(&halo->buffer) : OFFLESS_OK;
    OFFLESS_PRIV_MPI_TRY(offless_priv_mpi_leave(halo->channel));
    return freed;
}

/* offless_mpi_halo_new, where at most `count` widths can be read. */
static inline offless_status offless_priv_mpi_halo_new(int count, offless_mpi_halo **out,
                                                       MPI_Comm cart, offless_region a,
                                                       const int *widths)
{
    offless_priv_mpi_grid grid = OFFLESS_PRIV_ZERO;
    OFFLESS_PRIV_MPI_TRY(offless_priv_mpi_grid_of(&grid, cart));
    const size_t size = (size_t)grid.size;
    offless_mpi_halo *const halo = (offless_mpi_halo *)calloc(1, sizeof *halo);
    offless_priv_mpi_member *const members =
        (offless_priv_mpi_member *)calloc(size, sizeof *members);
    offless_priv_mpi_part *const line = (offless_priv_mpi_part *)calloc(size, sizeof *line);

    offless_status own = OFFLESS_OK;
    if (out == NULL)
        own = OFFLESS_PRIV_MPI_FAIL(OFFLESS_ERROR_NULL, "the place for the plan is null");
    else if (halo == NULL || members == NULL || line == NULL)
        own = OFFLESS_PRIV_MPI_FAIL(OFFLESS_ERROR_MEMORY, "out of memory for the plan");
    else
        own = offless_priv_mpi_admit(&members[grid.rank], a, widths, count, grid.axes);
    offless_status status = offless_priv_mpi_agree(own, cart, &grid);

    if (own == OFFLESS_OK && status == OFFLESS_OK) {
        status = offless_priv_mpi_connect(halo, cart, &grid, members, line);
        if (status != OFFLESS_OK)
            (void)offless_priv_mpi_clear(halo);
    }
    free(members);
    free(line);
    if (own == OFFLESS_OK && status == OFFLESS_OK)
        *out = halo;
    else
        free(halo);
    return status;
}

static inline offless_status offless_mpi_halo_new(offless_mpi_halo **out, MPI_Comm cart,
                                                  offless_region a, const int *widths)
{
    return offless_priv_mpi_halo_new(OFFLESS_MAX_RANK, out, cart, a, widths);
}

#define offless_mpi_halo_new(out, cart, ...)                                               \
    offless_priv_mpi_halo_new(OFFLESS_PRIV_WIDTHS_AFTER_REGION(0, __VA_ARGS__), out, cart, \
                              __VA_ARGS__)

static inline offless_status offless_mpi_halo_free(offless_mpi_halo **halo)
{
    if (halo == NULL || *halo == NULL)
        return OFFLESS_OK;
    OFFLESS_PRIV_MPI_TRY(offless_priv_mpi_running(false));
    const offless_status status = offless_priv_mpi_clear(*halo);
    free(*halo);
    *halo = NULL;
    return status;
}

/* Packs the outgoing slabs, or unpacks the incoming ones. */
static inline offless_status offless_priv_mpi_stage(const offless_mpi_halo *halo, int axis,
                                                    bool incoming, offless_stream stream)
{
    for (int k = halo->start[axis]; k < halo->start[axis + 1]; k++) {
        const offless_priv_mpi_slab *const slab = &halo->slabs[k];
        if (slab->incoming == incoming && slab->packed.data != slab->cells.data)
            OFFLESS_PRIV_MPI_TRY(incoming ? offless_copy(slab->cells, slab->packed, stream)
                                          : offless_copy(slab->packed, slab->cells, stream));
    }
    return OFFLESS_OK;
}

/* Sends and receives one axis's slabs; a rank that has `failed` says so with empty messages. What
 * arrives goes to `drain`, unless that is null. */
static inline offless_status offless_priv_mpi_transfer(offless_mpi_halo *halo, int axis,
                                                       bool failed, char *drain)
{
    const offless_priv_mpi_slab *const slabs = &halo->slabs[halo->start[axis]];
    const int count = halo->start[axis + 1] - halo->start[axis];
    size_t drained = 0;
    for (int k = 0; k < count; k++) {
        const offless_priv_mpi_slab *const slab = &slabs[k];
        if (slab->incoming) {
            OFFLESS_PRIV_MPI_CALL(MPI_Irecv, drain != NULL ? drain + drained : slab->packed.data, 1,
                                  slab->type, slab->peer, halo->tag, halo->channel->comm,
                                  &halo->requests[k]);
            drained += (size_t)offless_priv_mpi_bytes(slab);
        } else {
            OFFLESS_PRIV_MPI_CALL(MPI_Isend, failed ? NULL : slab->packed.data, failed ? 0 : 1,
                                  slab->type, slab->peer, halo->tag, halo->channel->comm,
                                  &halo->requests[k]);
        }
    }
    OFFLESS_PRIV_MPI_CALL(MPI_Waitall, count, halo->requests, halo->outcomes);
    for (int k = 0; k < count && !failed; k++) {
        int items = 1;
        if (slabs[k].incoming)
            OFFLESS_PRIV_MPI_CALL(MPI_Get_count, &halo->outcomes[k], slabs[k].type, &items);
        if (items != 1)
            return OFFLESS_PRIV_MPI_FAIL(OFFLESS_ERROR_MPI, "the exchange failed on rank %d",
                                         slabs[k].peer);
    }
    return OFFLESS_OK;
}

/* A failed rank's part in an axis. It receives into host memory, because a CUDA-aware MPI aborts
 * when it cannot write to the device. */
static inline void offless_priv_mpi_bow_out(offless_mpi_halo *halo, int axis)
{
    size_t bytes = 1;
    for (int k = halo->start[axis]; k < halo->start[axis + 1]; k++)
        if (halo->slabs[k].incoming)
            bytes += (size_t)offless_priv_mpi_bytes(&halo->slabs[k]);
    char *const drain = (char *)malloc(bytes);
    (void)offless_priv_mpi_transfer(halo, axis, true, drain);
    free(drain);
}

static inline offless_status offless_mpi_halo_exchange(offless_mpi_halo *halo,
                                                       offless_stream stream)
{
    if (halo == NULL)
        return OFFLESS_PRIV_MPI_FAIL(OFFLESS_ERROR_NULL, "the plan is null");
    bool wraps = false;
    for (int d = 0; d < halo->array.rank; d++)
        wraps |= halo->alone[d] != 0;
    offless_status status = OFFLESS_OK;
    if (wraps && offless_region_count(halo->array) != 0)
        status = offless_halo(halo->array, halo->alone, OFFLESS_PERIODIC, stream);

    for (int axis = 0; axis < halo->array.rank; axis++) {
        if (halo->start[axis] == halo->start[axis + 1])
            continue;
        if (status == OFFLESS_OK)
            status = offless_priv_mpi_stage(halo, axis, false, stream);
        /* This also waits for the last unpacking, so the buffer is free to receive. */
        if (status == OFFLESS_OK && halo->space != OFFLESS_HOST)
            status = offless_synchronize(stream);
        if (status == OFFLESS_OK)
            status = offless_priv_mpi_transfer(halo, axis, false, NULL);
        else
            offless_priv_mpi_bow_out(halo, axis);
        if (status == OFFLESS_OK)
            status = offless_priv_mpi_stage(halo, axis, true, stream);
    }
    return status;
}

#endif
