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

/* A block turns one square tile in shared memory, so that it both reads and writes whole lines.
 * The destination runs along dimension 0 of the plan, and the source along dimension 1. Where the
 * destination's rows start anywhere, each is written from the sector boundary before the tile, for
 * which the block reads a margin of source rows more. */
struct tiling {
    offless_priv_plan plan;
    uint32_t align_mask;
    divisor by[PLAN_RANK]; /* Tiles along dimensions 0 and 1, and then the other lengths. */
};

#define TILE_THREADS 512

static constexpr __host__ __device__ int side_for(size_t unit)
{
    return unit == 16 ? 32 : 64;
}

/* For smaller units the margin would be a large part of the tile. */
static constexpr __host__ __device__ int margin_for(size_t unit)
{
    return unit >= 4 ? (int)(SECTOR / unit) - 1 : 0;
}

template <class Unit>
static __global__ void __launch_bounds__(TILE_THREADS) copy_tiles(const __grid_constant__ tiling t)
{
    constexpr int side = side_for(sizeof(Unit));
    constexpr int margin = margin_for(sizeof(Unit));
    constexpr int rows = TILE_THREADS / side;
    constexpr int padding = sizeof(Unit) < 4 ? 4 / sizeof(Unit) : 1;
    __shared__ Unit tile[margin + side][side + padding];
    const offless_priv_plan &p = t.plan;

    uint32_t n = blockIdx.x;
    const int x = threadIdx.x % side;
    const int y = threadIdx.x / side;
    const int start0 = take_digit(&n, t.by[0]) * side;
    const int start1 = take_digit(&n, t.by[1]) * side;
    const int left0 = (int)p.length[0] - start0;
    const int left1 = (int)p.length[1] - start1;
    int64_t to = (start0 + x) * p.stride[0][0] + (start1 + y) * p.stride[0][1];
    int64_t from = (start0 + y) * p.stride[1][0] + (start1 + x) * p.stride[1][1];
    for (int d = 2; d < p.rank; d++) {
        const uint32_t index = take_digit(&n, t.by[d]);
        to += index * p.stride[0][d];
        from += index * p.stride[1][d];
    }

    Unit held[side / rows] = {};
    Unit before = {};
#pragma unroll
    for (int i = 0; i < side; i += rows)
        if (x < left1 && y + i < left0)
            held[i / rows] = *(const Unit *)(p.data[1] + (from + i * p.stride[1][0]));
    if (t.align_mask != 0 && y < margin && x < left1 && start0 != 0 && y - margin < left0)
        before = *(const Unit *)(p.data[1] + (from - margin * p.stride[1][0]));
#pragma unroll
    for (int i = 0; i < side; i += rows)
        tile[margin + y + i][x] = held[i / rows];
    if (y < margin)
        tile[y][x] = before;
    __syncthreads();

#pragma unroll
    for (int i = 0; i < side; i += rows) {
        const int64_t offset = to + i * p.stride[0][1];
        const uint32_t row = (uint32_t)((uintptr_t)p.data[0] + offset) - x * sizeof(Unit);
        const int shift = (row & t.align_mask) / sizeof(Unit);
        if (y + i < left1 && (uint32_t)(start0 + x - shift) < (uint32_t)p.length[0])
            ((Unit *)(p.data[0] + offset))[-shift] = tile[margin + x - shift][y + i];
    }
}

static offless_status launch_tiles(const offless_priv_plan *plan, offless_stream stream)
{
    const int margin = margin_for(plan->unit);
    tiling t = {*plan, margin != 0 ? misalignment(plan, SECTOR) : 0, {}};
    uint64_t blocks = 1;
    for (int d = 0; d < plan->rank; d++) {
        const int64_t length = plan->length[d] + (d == 0 && t.align_mask != 0 ? margin : 0);
        t.by[d] = divisor_of(divide_up(length, d < 2 ? side_for(plan->unit) : 1));
        blocks *= t.by[d].value;
    }
    return launch(FOR_UNIT(copy_tiles, plan->unit), "the transposing kernel", blocks, TILE_THREADS,
                  t, stream);
}

static offless_status launch_rows(const offless_priv_plan *plan, offless_stream stream)
{
    const walk w = walk_of(plan, depth_to_write(plan->unit), true);
    return launch(FOR_UNIT(copy_rows, plan->unit), "the copy kernel", divide_up(w.shares, THREADS),
                  THREADS, w, stream);
}

offless_status offless_priv_cuda_copy(const offless_priv_plan *plan, offless_stream stream)
{
    offless_priv_plan whole = *plan;
    offless_priv_align_unit(&whole, WIDEST_UNIT);
    const bool tiled = offless_priv_transposes(&whole);
    offless_priv_plan piece;
    for (int64_t n = 0; offless_priv_piece(&piece, &whole, LAUNCH_UNITS, n); n++)
        TRY(tiled ? launch_tiles(&piece, stream) : launch_rows(&piece, stream));
    return OFFLESS_OK;
}
