/* How threads share the rows of a plan.
 *
 * Each row gets `across` threads, and each of those takes up to `depth` units of it, `across`
 * apart. Neighbouring threads so touch neighbouring units, a thread has several loads in flight,
 * and it finds its row once for all of them. Threads count from the aligned address before the
 * row, so that in a row which starts anywhere, no two warps write parts of one sector.
 *
 * Where rows are short, or the source runs across them, a thread's units lie along another
 * dimension instead, and neighbouring threads take neighbouring units of all the rest.
 */
#ifndef KERNELS_WALK_CUH
#define KERNELS_WALK_CUH

#include "launch.cuh"

/* The unit in which memory is read and written, and that in which it is cached. */
#define SECTOR 32
#define LINE 128

/* With fewer threads to a row its accesses would not coalesce; with more, a short row would leave
 * most of each share empty. */
#define FEWEST_ACROSS 8

/* Up to this many units to write, latency counts and not bandwidth, so each gets a thread. */
#define FEW_UNITS ((int64_t)1 << 17)

/* The units a thread copies or fills: enough loads in flight to cover the memory's latency. */
static constexpr __host__ __device__ int depth_to_write(size_t unit)
{
    return unit == 16 ? 1 : unit == 8 ? 4 : unit == 1 ? 16 : 8;
}

struct walk {
    char *data[2];
    int rank;
    uint32_t shares;       /* A thread's part of a row is a share. */
    int deep;              /* The dimension along which a share lies: 0, unless from walk_along. */
    uint32_t length;       /* Of that dimension. */
    uint32_t apart, scale; /* In it, share j has the positions j * scale + i * apart. */
    uint32_t align_mask;   /* The bits of a row's address that threads count from before it. */
    divisor by[PLAN_RANK]; /* `across`, and then the lengths of the other dimensions. */
    int64_t stride[2][PLAN_RANK];
    int64_t step[2]; /* In bytes, between the units of a share. */
};

/* The bits by which a row of the first operand may miss a boundary of `bytes`; 0 if all start on
 * one, or if the units have gaps between them anyway. */
static inline uint32_t misalignment(const offless_priv_plan *plan, uint32_t bytes)
{
    uint64_t starts = (uintptr_t)plan->data[0];
    for (int d = 1; d < plan->rank; d++)
        starts |= (uint64_t)plan->stride[0][d];
    return plan->stride[0][0] == plan->unit && starts % bytes != 0 ? bytes - 1 : 0;
}

/* For a plan of at most LAUNCH_UNITS. Alignment pays only where the first operand is written. */
static inline walk walk_of(const offless_priv_plan *plan, int depth, bool writes)
{
    walk w = {};
    const int64_t length = plan->length[0];

    const int64_t units = offless_priv_units(plan);
    int64_t across =
        length < FEWEST_ACROSS || (writes && units <= FEW_UNITS) ? length : FEWEST_ACROSS;
    if (length > across * depth) {
        const int64_t group = writes ? LINE / plan->unit : 1;
        w.align_mask = writes ? misalignment(plan, LINE) : 0;
        across = divide_up(length + w.align_mask / plan->unit, depth * group) * group;
    }
    w.rank = plan->rank;
    w.length = (uint32_t)length;
    w.apart = (uint32_t)across;
    w.shares = (uint32_t)(units / length * across);
    for (int d = 0; d < plan->rank; d++)
        w.by[d] = divisor_of(d == 0 ? across : plan->length[d]);
    for (int k = 0; k < 2; k++) {
        w.data[k] = plan->data[k];
        w.step[k] = across * plan->stride[k][0];
        for (int d = 0; d < plan->rank; d++)
            w.stride[k][d] = plan->stride[k][d];
    }
    return w;
}

/* A walk whose shares lie along dimension `deep`, which is not 0: at adjacent positions, or else
 * spread evenly. */
static inline walk walk_along(const offless_priv_plan *plan, int depth, int deep, bool adjacent)
{
    walk w = walk_of(plan, 1, false);
    const int64_t count = divide_up(plan->length[deep], depth);
    w.deep = deep;
    w.length = (uint32_t)plan->length[deep];
    w.apart = adjacent ? 1 : (uint32_t)count;
    w.scale = adjacent ? depth : 1;
    w.shares = (uint32_t)(offless_priv_units(plan) / plan->length[deep] * count);
    w.by[0] = divisor_of(plan->length[0]);
    w.by[deep] = divisor_of(count);
    for (int k = 0; k < 2; k++) {
        w.step[k] = w.apart * plan->stride[k][deep];
        w.stride[k][deep] *= w.scale;
    }
    return w;
}

/* Whether the first operand has a gap in most of its sectors. */
static inline bool has_gaps(const offless_priv_plan *plan)
{
    int64_t run = plan->unit;
    for (int d = 0; d < plan->rank && plan->stride[0][d] == run; d++)
        run *= plan->length[d];
    return run < SECTOR;
}

/* Shares are spread along the dimension that leaves the fewest threads idle, and gives them long
 * runs. */
static inline walk walk_spread(const offless_priv_plan *plan, int depth)
{
    const walk rows = walk_of(plan, depth, true);
    const double used = (double)offless_priv_units(plan) / ((double)rows.shares * depth);
    double best = rows.apart * plan->unit >= 2 * LINE ? 1.25 * used : depth == 1 ? used : used / 2;
    int deep = 0;
    int64_t inner = plan->length[0];
    for (int d = 1; d < plan->rank; inner *= plan->length[d++]) {
        const int64_t count = divide_up(plan->length[d], depth);
        const double run = (double)(inner * count) / THREADS;
        const double merit =
            (double)plan->length[d] / (double)(count * depth) * (run < 1 ? run : 1);
        if (merit > best) {
            best = merit;
            deep = d;
        }
    }
    return deep == 0 ? rows : walk_along(plan, depth, deep, false);
}

/* The walk that suits a plan whose first operand is written. */
static inline walk walk_to_write(const offless_priv_plan *plan, int depth)
{
    if (offless_priv_units(plan) <= FEW_UNITS)
        return walk_of(plan, depth, true);

    /* Whether the source runs across the rows, and further than the threads of a warp lie apart. A
     * row that is only the parts of an element does not count. */
    const int first =
        plan->rank > 1 && plan->length[0] * offless_priv_magnitude(plan->stride[1][0]) < SECTOR;
    const int across = offless_priv_fastest_read(plan, first);
    int64_t inner = 1;
    for (int d = 0; d < across; d++)
        inner *= plan->length[d];
    if (across == first || inner < 32 || depth == 1) {
        /* Where most sectors are only partly written, it is memory that waits and not the threads,
         * and it does best with few places open at once. */
        return walk_spread(plan, has_gaps(plan) && depth > 1 ? depth / 2 : depth);
    }

    /* So that what is fetched is used, a thread reads a run of the source, or if that would leave
     * most of its share empty, neighbouring threads do. */
    if (2 * plan->length[across] > depth || plan->length[across] > plan->unit)
        return walk_along(plan, depth, across, true);
    offless_priv_plan turned = *plan;
    for (int d = across; d > first; d--)
        offless_priv_swap_dims(&turned, d, d - 1);
    return walk_spread(&turned, depth);
}

struct share {
    int64_t offset[2]; /* In bytes, of its unit 0. */
    uint32_t position; /* Of that along `deep`; modulo 2^32 if before the row. */
};

template <class Unit> static __device__ __forceinline__ share share_of(const walk &w, uint32_t n)
{
    share s = {{0, 0}, take_digit(&n, w.by[0])};
    uint32_t along = 0;
#pragma unroll
    for (int d = 1; d < PLAN_RANK; d++) {
        if (d == w.rank)
            break;
        const uint32_t index = take_digit(&n, w.by[d]);
        along = d == w.deep ? index : along;
        s.offset[0] += index * w.stride[0][d];
        s.offset[1] += index * w.stride[1][d];
    }
    s.position -= ((uint32_t)((uintptr_t)w.data[0] + s.offset[0]) & w.align_mask) / sizeof(Unit);
    s.offset[0] += (int32_t)s.position * w.stride[0][0];
    s.offset[1] += (int32_t)s.position * w.stride[1][0];
    if (w.deep != 0)
        s.position = along * w.scale;
    return s;
}

/* Whether the share has a unit i, and that unit of an operand. */
static __device__ __forceinline__ bool has_unit(const walk &w, const share &s, int i)
{
    return s.position + i * w.apart < w.length;
}

template <class Unit>
static __device__ __forceinline__ Unit *unit_at(const walk &w, const share &s, int operand, int i)
{
    return (Unit *)(w.data[operand] + (s.offset[operand] + i * w.step[operand]));
}

#endif
