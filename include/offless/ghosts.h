/* Ghost cells: the layers round an array's interior that let a stencil pass over its boundary.
 *
 *     offless_ghosts u = {.array = OFFLESS_REGION(velocity), .on_nodes = {true}};
 *     u.side[0][OFFLESS_LOW] = (offless_side){.width = 2, .kind = OFFLESS_FLIPPED};
 *     u.side[0][OFFLESS_HIGH] = (offless_side){.width = 3, .kind = OFFLESS_CONSTANT, .value = 1.5};
 *     status = offless_fill_ghosts(&u, 1, stream);
 *
 * runtime.h says where the work runs. interop/mpi.h takes the same description.
 */
#ifndef OFFLESS_GHOSTS_H
#define OFFLESS_GHOSTS_H

#include "region.h"
#include "runtime.h"

/* The two ends of a dimension. */
enum { OFFLESS_LOW = 0, OFFLESS_HIGH = 1 };

/* How ghosts continue an interior `a b c`, as far as they are wide. `v` is the side's value. */
/* clang-format off */
typedef enum offless_boundary { /*          on cells                        on nodes           */
    OFFLESS_PERIODIC = 0,       /*       b c | a b c | a b               a b | a b c | b c       */
    OFFLESS_MIRRORED = 1,       /*       b a | a b c | c b               c b | a b c | b a       */
    OFFLESS_FLIPPED = 2,        /* 2v-b 2v-a | a b c | 2v-c 2v-b   2v-c 2v-b | a b c | 2v-b 2v-a */
    OFFLESS_NEAREST = 3,        /*       a a | a b c | c c                                       */
    OFFLESS_CONSTANT = 4,       /*       v v | a b c | v v                                       */
    OFFLESS_GIVEN = 5           /* The caller's: left alone, but carried on by later dimensions. */
} offless_boundary;
/* clang-format on */

/* One end of a dimension. A zeroed side has no ghosts. */
typedef struct offless_side {
    int width; /* The ghosts are the first, or the last, so many indices of the dimension. */
    offless_boundary kind;
    double value; /* For OFFLESS_FLIPPED and OFFLESS_CONSTANT. The element type must hold it. */
} offless_side;

/* A field: an array, and its ghosts. Only the first array.rank dimensions are read. */
typedef struct offless_ghosts {
    offless_region array; /* Ghosts included. */
    /* Whether the first and last interior elements lie on the boundary itself, and not half a cell
     * inside it. In a periodic dimension these two are then twins: the same point. */
    bool on_nodes[OFFLESS_MAX_RANK];
    offless_side side[OFFLESS_MAX_RANK][2]; /* By dimension, then OFFLESS_LOW or OFFLESS_HIGH. */
} offless_ghosts;

/* Fills the ghosts of `count` fields, and never writes an interior. Corners are as if dimension 0
 * were filled first, then 1, and so on. The fields may differ in shape, layout and type, but share
 * no element. If any is refused, none is written. */
OFFLESS_API offless_status offless_fill_ghosts(const offless_ghosts *fields, int count,
                                               offless_stream stream);

/* The reverse: adds each ghost to the interior element that it would be filled from, or subtracts
 * it if it would be flipped. Twins both end with their total. The ghosts stay as they are, and the
 * result has the same bits on every run. */
OFFLESS_API offless_status offless_add_ghosts(const offless_ghosts *fields, int count,
                                              offless_stream stream);

/* ---- Private from here on. ---- */

/* Of the arguments `axes, fields` and `after` more, the most fields that can lie at `fields`, which
 * is not evaluated. It is huge if the call site does not know. */
#define OFFLESS_PRIV_ROOM_AFTER_AXES(after, ...) \
    (OFFLESS_PRIV_BYTES_AT(OFFLESS_PRIV_AFTER_REGION(after, __VA_ARGS__)) / sizeof(offless_ghosts))
#define OFFLESS_PRIV_ROOM(after, ...) \
    OFFLESS_PRIV_ROOM_AFTER_AXES(after, OFFLESS_PRIV_NULL, __VA_ARGS__)

#ifdef __cplusplus
extern "C++" template <class Pointer>
OFFLESS_PRIV_METHOD const Pointer &offless_priv_second(const int *, const Pointer &pointer)
{
    return pointer;
}
#endif

/* Refuses a count of fields that is more than the call site has. */
static inline offless_status offless_priv_fields_fit(const char *who, size_t room,
                                                     const offless_ghosts *fields, int count)
{
    if (fields == OFFLESS_PRIV_NULL || count < 0 || (size_t)count <= room)
        return OFFLESS_OK;
    offless_priv_set_error("%s: %d fields are asked for, but `fields` has %zu", who, count, room);
    return OFFLESS_ERROR_ARGUMENT;
}

#define offless_fill_ghosts(...) \
    offless_priv_ghosts_counted(false, OFFLESS_PRIV_ROOM(2, __VA_ARGS__), __VA_ARGS__)
#define offless_add_ghosts(...) \
    offless_priv_ghosts_counted(true, OFFLESS_PRIV_ROOM(2, __VA_ARGS__), __VA_ARGS__)

static inline offless_status offless_priv_ghosts_counted(bool adding, size_t room,
                                                         const offless_ghosts *fields, int count,
                                                         offless_stream stream)
{
    const offless_status status = offless_priv_fields_fit(
        adding ? "offless_add_ghosts" : "offless_fill_ghosts", room, fields, count);
    if (status != OFFLESS_OK)
        return status;
    return (adding ? offless_add_ghosts : offless_fill_ghosts)(fields, count, stream);
}

#endif
