/* Copying on the device. */
#include "walk.cuh"

template <class Unit>
static __global__ void __launch_bounds__(THREADS) copy_rows(const __grid_constant__ walk w)
{
    constexpr int depth = depth_to_write(sizeof(Unit));
    const uint32_t n = blockIdx.x * THREADS + threadIdx.x;
    if (n >= w.shares)
        return;
    const share s = share_of<Unit>(w, n);
    Unit held[depth];
#pragma unroll
    for (int i = 0; i < depth; i++)
        if (has_unit(w, s, i))
            held[i] = *unit_at<Unit>(w, s, 1, i);
#pragma unroll
    for (int i = 0; i < depth; i++)
        if (has_unit(w, s, i))
            *unit_at<Unit>(w, s, 0, i) = held[i];
}

/* A block turns one tile in shared memory, so that it both reads and writes whole lines.
 * The destination runs along dimension 0 of the plan, and the source along dimension 1. Where the
 * destination's rows start anywhere, each is written from the sector boundary before the tile, for
 * which the block reads a margin of source rows more. */
struct tiling {
    offless_priv_plan plan;
    uint32_t align_mask;
    int first_outer; /* Blocks count through the dimensions from 2 to this one before the tiles. */
    divisor by[PLAN_RANK]; /* Tiles along dimensions 0 and 1, and then the other lengths. */
};

#define TILE_THREADS 512

/* Where a multiprocessor holds 2,048 threads, registers must not be what keeps a block out. */
#if defined(__CUDA_ARCH__) && \
    (__CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000)
#define TILES_RESIDENT 4
#else
#define TILES_RESIDENT 2
#endif

/* A tile is square, or has the same area and is narrow along dimension 0 or 1. */
enum tile_shape { SQUARE, NARROW_0, NARROW_1, TILE_SHAPES };

static constexpr __host__ __device__ int side_for(size_t unit, int shape, int d)
{
    const int square = unit == 16 ? 32 : 64;
    return shape == SQUARE ? square : shape == NARROW_0 + d ? square / 4 : square * 4;
}

/* For smaller units or narrower tiles the margin would be a large part of the tile. */
static constexpr __host__ __device__ int margin_for(size_t unit, int shape)
{
    return unit >= 4 && shape != NARROW_0 ? (int)(SECTOR / unit) - 1 : 0;
}

template <class Unit, int shape>
static __global__ void __launch_bounds__(TILE_THREADS, TILES_RESIDENT)
    copy_tiles(const __grid_constant__ tiling t)
{
    constexpr int side0 = side_for(sizeof(Unit), shape, 0);
    constexpr int side1 = side_for(sizeof(Unit), shape, 1);
    constexpr int margin = margin_for(sizeof(Unit), shape);
    constexpr int rows_read = TILE_THREADS / side1;
    constexpr int rows_written = TILE_THREADS / side0;
    constexpr int padding = sizeof(Unit) < 4 ? 4 / sizeof(Unit) : 1;
    static_assert(margin <= rows_read, "a thread reads at most one unit of the margin");
    __shared__ Unit tile[margin + side0][side1 + padding];
    const offless_priv_plan &p = t.plan;

    /* The thread's place in the tile, along each dimension, as it reads and as it writes. */
    const int read0 = threadIdx.x / side1, read1 = threadIdx.x % side1;
    const int write0 = threadIdx.x % side0, write1 = threadIdx.x / side0;
    uint32_t n = blockIdx.x;
    int64_t to = 0, from = 0;
    for (int d = 2; d < t.first_outer; d++) {
        const uint32_t index = take_digit(&n, t.by[d]);
        to += index * p.stride[0][d];
        from += index * p.stride[1][d];
    }
    const int start0 = take_digit(&n, t.by[0]) * side0;
    const int start1 = take_digit(&n, t.by[1]) * side1;
    const int left0 = (int)p.length[0] - start0;
    const int left1 = (int)p.length[1] - start1;
    to += (start0 + write0) * p.stride[0][0] + (start1 + write1) * p.stride[0][1];
    from += (start0 + read0) * p.stride[1][0] + (start1 + read1) * p.stride[1][1];
    for (int d = t.first_outer; d < p.rank; d++) {
        const uint32_t index = take_digit(&n, t.by[d]);
        to += index * p.stride[0][d];
        from += index * p.stride[1][d];
    }

    Unit held[side0 / rows_read] = {};
    Unit before = {};
#pragma unroll
    for (int i = 0; i < side0; i += rows_read)
        if (read1 < left1 && read0 + i < left0)
            held[i / rows_read] = *(const Unit *)(p.data[1] + (from + i * p.stride[1][0]));
    if (t.align_mask != 0 && read0 < margin && read1 < left1 && start0 != 0 &&
        read0 - margin < left0)
        before = *(const Unit *)(p.data[1] + (from - margin * p.stride[1][0]));
#pragma unroll
    for (int i = 0; i < side0; i += rows_read)
        tile[margin + read0 + i][read1] = held[i / rows_read];
    if (read0 < margin)
        tile[read0][read1] = before;
    __syncthreads();

#pragma unroll
    for (int i = 0; i < side1; i += rows_written) {
        const int64_t offset = to + i * p.stride[0][1];
        const uint32_t row = (uint32_t)((uintptr_t)p.data[0] + offset) - write0 * sizeof(Unit);
        const int shift = (row & t.align_mask) / sizeof(Unit);
        if (write1 + i < left1 && (uint32_t)(start0 + write0 - shift) < (uint32_t)p.length[0])
            ((Unit *)(p.data[0] + offset))[-shift] = tile[margin + write0 - shift][write1 + i];
    }
}

template <class Unit>
static void (*const tile_kernels[TILE_SHAPES])(tiling) = {
    copy_tiles<Unit, SQUARE>, copy_tiles<Unit, NARROW_0>, copy_tiles<Unit, NARROW_1>};

/* Below this length a thread takes a whole run by itself, and below this share of full tiles too
 * few loads are in flight. */
#define SHORTEST_TILED 9
#define EMPTIEST_TILES 0.35

/* Gives the tiles of one shape, and returns their number. */
static uint64_t cut_tiles(tiling *t, int shape)
{
    const offless_priv_plan *const plan = &t->plan;
    const int margin =
        plan->length[0] > 4 * side_for(plan->unit, shape, 0) ? margin_for(plan->unit, shape) : 0;
    t->align_mask = margin != 0 ? misalignment(plan, SECTOR) : 0;
    uint64_t blocks = 1;
    for (int d = 0; d < plan->rank; d++) {
        const int64_t length = plan->length[d] + (d == 0 && t->align_mask != 0 ? margin : 0);
        t->by[d] = divisor_of(divide_up(length, d < 2 ? side_for(plan->unit, shape, d) : 1));
        blocks *= t->by[d].value;
    }
    return blocks;
}

/* Whether the source runs across the rows, far enough both ways for tiles to pay. If so, arranges
 * the plan for them. */
static bool arrange_tiles(tiling *t)
{
    offless_priv_plan *const plan = &t->plan;
    const uint64_t along_rows = offless_priv_magnitude(plan->stride[1][0]);
    int across = 0;
    for (int d = 1; d < plan->rank; d++)
        if (plan->length[d] >= SHORTEST_TILED && plan->stride[1][d] != 0 &&
            offless_priv_magnitude(plan->stride[1][d]) <
                offless_priv_magnitude(plan->stride[1][across]))
            across = d;
    if (across == 0 || plan->length[0] < SHORTEST_TILED || along_rows == 0)
        return false;
    for (int d = across; d > 1; d--)
        offless_priv_swap_dims(plan, d, d - 1);
    /* Tiles that read or write the same lines run together. */
    const bool short_rows = plan->length[0] * plan->stride[0][0] < LINE;
    t->first_outer = 2;
    for (int d = 2; d < plan->rank; d++)
        if (offless_priv_magnitude(plan->stride[1][d]) <
                offless_priv_magnitude(plan->stride[1][1]) ||
            (short_rows && plan->stride[0][d] < LINE))
            offless_priv_swap_dims(plan, d, t->first_outer++);
    return true;
}

static offless_status launch_block(const offless_priv_plan *plan, const void *context)
{
    const offless_stream stream = *(const offless_stream *)context;
    tiling t = {*plan, 0, 0, {}};
    if (arrange_tiles(&t)) {
        /* A narrow shape must save a good part of the tiles, since its runs are shorter. */
        int best = SQUARE;
        for (int shape = NARROW_0; shape < TILE_SHAPES; shape++)
            if (5 * cut_tiles(&t, shape) < 4 * cut_tiles(&t, best))
                best = shape;
        const uint64_t blocks = cut_tiles(&t, best);
        const int side = side_for(plan->unit, SQUARE, 0);
        if (offless_priv_units(plan) >= EMPTIEST_TILES * side * side * blocks)
            return launch(FOR_UNIT(tile_kernels, plan->unit)[best], "the transposing kernel",
                          blocks, TILE_THREADS, t, stream);
    }
    const walk w = walk_to_write(plan, depth_to_write(plan->unit));
    return launch(FOR_UNIT(copy_rows, plan->unit), "the copy kernel", divide_up(w.shares, THREADS),
                  THREADS, w, stream);
}

offless_status offless_priv_cuda_copy(const offless_priv_plan *plan, offless_stream stream)
{
    offless_priv_plan whole = *plan;
    offless_priv_align_unit(&whole, WIDEST_UNIT);
    return offless_priv_in_blocks(&whole, LAUNCH_UNITS, launch_block, &stream);
}
