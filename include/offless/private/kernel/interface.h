/* Private: what a kernel tells liboffless, and what it is told. The library does all that need not
 * be compiled with the body: verifying, choosing where to run, and dividing the range. These
 * layouts are in the binary interface. */
#ifndef OFFLESS_PRIV_KERNEL_INTERFACE_H
#define OFFLESS_PRIV_KERNEL_INTERFACE_H

#include "../../range.h"
#include "../../runtime.h"
#include "divisor.h"

#define OFFLESS_PRIV_MOST_PARAMETERS 32

typedef enum offless_priv_role {
    OFFLESS_PRIV_ROLE_IN,
    OFFLESS_PRIV_ROLE_OUT,
    OFFLESS_PRIV_ROLE_SUM,
    OFFLESS_PRIV_ROLE_MIN,
    OFFLESS_PRIV_ROLE_MAX,
    OFFLESS_PRIV_ROLE_MIN_AT,
    OFFLESS_PRIV_ROLE_MAX_AT
} offless_priv_role;

/* The arguments of OFFLESS_REACH; none, if there was none. OFFLESS_ELSEWHERE has none either, but
 * sets the first value. */
typedef struct offless_priv_stencil {
    int count;
    int values[2 * OFFLESS_MAX_RANK];
} offless_priv_stencil;

/* A kernel's arguments are the members of one struct. Offsets are in bytes from its start. */
typedef struct offless_priv_array_parameter {
    const char *name; /* Null at the end of a list. */
    size_t offset;
    size_t pairs_offset; /* Of room for a descriptor's bounds, which the library copies there. */
    size_t element_size;
    offless_priv_form form;
    offless_priv_stencil reach;
    offless_priv_role role;
} offless_priv_array_parameter;

typedef struct offless_priv_total_parameter {
    const char *name; /* Null at the end of a list. */
    offless_priv_role role;
    offless_type type;
    size_t offset; /* Of the pointer to the result. One to an offless_location may follow it. */
} offless_priv_total_parameter;

/* Some or all of a range, never empty, in the order of the indices. A point's ordinal, its number
 * in index order, is `origin` plus the sum of index * weight, modulo 2^64. */
typedef struct offless_priv_part {
    int64_t first[OFFLESS_MAX_RANK], length[OFFLESS_MAX_RANK];
    uint64_t weight[OFFLESS_MAX_RANK], origin;
} offless_priv_part;

/* On the CPU each reduction has this many values, and then as many ordinals. Neighbouring points
 * feed different ones, so that the loop can be vectorised without changing a bit. */
#define OFFLESS_PRIV_LANE_COUNT 128

#define OFFLESS_PRIV_BLOCK_THREADS 256

/* How a GPU's threads share a range. A thread takes a tile of a few points, a block's threads a box
 * of tiles, and a block one box; with reductions, one in every `blocks`. The arrays go by level. */
typedef struct offless_priv_tiling {
    offless_priv_part part;
    offless_priv_divisor threads[OFFLESS_MAX_RANK], boxes[OFFLESS_MAX_RANK];
    uint32_t box_threads; /* The product of `threads`. */
    uint32_t box_count;   /* The product of `boxes`. */
    uint32_t tile[3];     /* Its points on each level. */
    bool tiled;           /* That is the kernel's own tile, over which its body is unrolled. */
    uint32_t lead;        /* Positions before the range at which the boxes of level 0 start. */
    int rows_ahead, planes_ahead; /* From a tile to one that starts about as it ends. */
    uint32_t blocks, block_threads;
    uint32_t partial_count; /* For each reduction. With more blocks, it is a power of 2. */
    uint64_t *partials;     /* Each a value and an ordinal. */
} offless_priv_tiling;

/* Each way to run has two versions. [true] assumes that no array that is written overlaps another,
 * and that those for which offless_priv_is_presumed holds contain the range. */
typedef struct offless_priv_kernel {
    const char *name;
    int rank;
    bool wide, column_major;
    int rows, planes; /* The points of a tile on levels 1 and 2; of rank 1, `rows` on level 0. */
    const offless_priv_array_parameter *arrays;
    const offless_priv_total_parameter *totals;
    void (*on_host[2])(const void *arguments, const offless_priv_part *part, uint64_t *lanes);
    /* Calls work(context, n) for each n below `count`, in as many threads as `threads` gives. Both
     * are null without OpenMP. */
    void (*share)(int count, void (*work)(void *context, int n), void *context);
    int (*threads)(void);
    /* Returns a cudaError_t. Null unless nvcc compiled the kernel. */
    int (*launch)(void *arguments, offless_priv_tiling *tiling, bool assumes,
                  offless_stream stream);
} offless_priv_kernel;

OFFLESS_API offless_status offless_priv_run(const offless_priv_kernel *kernel,
                                            const offless_range *range, void *arguments,
                                            offless_stream stream);

/* A constant length up to this marks a table or a list of components, not a field. */
#define OFFLESS_PRIV_TABLE_LENGTH 16

/* Whether an array with no reach is likely to contain the range of a kernel of this rank. */
#define OFFLESS_PRIV_AND_IS_LONG(unused, after, d)                              \
    &&(d >= rank || (OFFLESS_PRIV_STORED_LENGTHS(form->code) >> d & 1U) != 0 || \
       form->fixed[d].length > OFFLESS_PRIV_TABLE_LENGTH)
OFFLESS_PRIV_FOLDED bool offless_priv_is_presumed(const offless_priv_form *form, int rank)
{
    return OFFLESS_PRIV_RANK(form->code) >=
           rank OFFLESS_PRIV_EACH(OFFLESS_PRIV_AND_IS_LONG, ~, 0, 1, 2, 3, 4, 5, 6);
}

/* The least and the greatest distance from the point, along index d, that a reach names. */
OFFLESS_PRIV_FOLDED int offless_priv_low(const offless_priv_stencil *reach, int d)
{
    return reach->count == 1 ? -reach->values[0] : reach->values[d + d];
}

OFFLESS_PRIV_FOLDED int offless_priv_high(const offless_priv_stencil *reach, int d)
{
    return reach->count == 1 ? reach->values[0] : reach->values[d + d + 1];
}

/* How many of an array's dimensions hold all that its reach names; or the point itself, if it has
 * no reach and the version `assumes`. */
OFFLESS_PRIV_FOLDED int offless_priv_verified(const offless_priv_form *form,
                                              const offless_priv_stencil *reach, int rank,
                                              bool assumes)
{
    const int own = OFFLESS_PRIV_RANK(form->code);
    if (reach->count != 0)
        return own < rank ? own : rank;
    return assumes && reach->values[0] == 0 && offless_priv_is_presumed(form, rank) ? rank : 0;
}

#endif
