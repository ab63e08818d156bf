/* Private: what a GPU's thread does for a kernel. `Kernel` is the struct that device.h declares.
 *
 * A thread takes a tile of neighbouring points. Where the whole tile is inside the range, the body
 * is unrolled over it, and nvcc shares the points' loads and has many in flight. Any other tile,
 * and the version that assumes nothing, take one point at a time; that version spreads a tile's
 * points over the box, so that neighbouring threads always take neighbouring points.
 */
#ifndef OFFLESS_PRIV_KERNEL_TILE_H
#define OFFLESS_PRIV_KERNEL_TILE_H

#include "near.h"
#include "parameters.h"
#include "total.h"

#ifdef __CUDACC__
extern "C++" {

/* Asks for an element before any body of the tile runs, so that a thread waits for memory once.
 *
 * One that is read is prefetched, at the far end of its reach in the `slowest` dimension: earlier
 * blocks have brought in the rest. Of many arrays, though, few use all of a reach of 1. The address
 * is from `data`, since nvcc makes no read-only loads through a pointer that assembly has seen.
 *
 * One that is written is loaded, in case the body reads it too: nvcc then reuses the value, and
 * otherwise ptxas drops the load. */
template <class Reach, int slowest, bool light, int... d, class Near, class Data, class Index>
static __device__ __forceinline__ void offless_priv_load_early(Near v, [[maybe_unused]] Data data,
                                                               const Index *point)
{
    constexpr int rank = OFFLESS_PRIV_RANK(offless_priv_sums<Near>::code);
    typedef __typeof__(*v.data) Element;
    if constexpr (sizeof...(d) < (size_t)rank) {
        if constexpr (rank == offless_priv_indices<Near> &&
                      !OFFLESS_PRIV_IS_SPLIT(offless_priv_sums<Near>::code))
            offless_priv_load_early<Reach, slowest, light, d..., sizeof...(d)>(v, data, point);
    } else if constexpr (((offless_priv_trust<Near, Reach, true, d>::verified &&
                           offless_priv_trust<Near, Reach, true, d>::low <= 0 &&
                           offless_priv_trust<Near, Reach, true, d>::high >= 0) &&
                          ...)) {
        constexpr int high = offless_priv_trust<Near, Reach, true, slowest>::high;
        constexpr int ahead = offless_priv_is_input<Near> && (light || high > 1) ? high : 0;
        if constexpr (offless_priv_is_input<Near>)
            v.data = data;
        [[maybe_unused]] const Element *const at = offless_priv_find<0>(
            v, nullptr, nullptr, 0, (point[d] + (d == slowest ? ahead : 0))...);
        if constexpr (offless_priv_is_input<Near>)
            asm volatile("prefetch.global.L2 [%0];" ::"l"(__cvta_generic_to_global(at)));
        else if constexpr (offless_priv_same<Element, double>)
            asm volatile("" ::"d"(*at));
        else if constexpr (offless_priv_same<Element, float>)
            asm volatile("" ::"f"(*at));
        else if constexpr (offless_priv_same<Element, int32_t> ||
                           offless_priv_same<Element, uint32_t>)
            asm volatile("" ::"r"(*at));
    }
}

/* The dimension on a level. */
template <class Kernel>
static __device__ __forceinline__ constexpr int offless_priv_dim_on(int level)
{
    return Kernel::column_major ? level : Kernel::rank - 1 - level;
}

/* The point so far from the anchor on levels 0, 1 and 2. */
template <class Kernel, class Index>
static __device__ __forceinline__ void offless_priv_step(Index *point, const Index *anchor, Index x,
                                                         int row, int plane)
{
#pragma unroll
    for (int level = 0; level < Kernel::rank; level++) {
        const int d = offless_priv_dim_on<Kernel>(level);
        point[d] = anchor[d] + (level == 0 ? x : level == 1 ? row : level == 2 ? plane : 0);
    }
}

/* Prefetches the inputs of a whole tile, or of a later block's if the kernel looks ahead. A
 * prefetch brings a whole line, so neighbouring threads each ask for another point. `left` is the
 * range's length from the anchor on, by level. */
template <class Kernel, class Index, class Count>
static __device__ __forceinline__ void
offless_priv_prefetch(const typename Kernel::held &a, const offless_priv_tiling &t,
                      void *const *data, const Index *anchor, const Count *left)
{
    const uint32_t n = threadIdx.x % (Kernel::rows * Kernel::planes);
    const Index x = Kernel::rank == 1 ? (Index)(n * t.threads[0].value) : 0;
    int row = (int)(n % Kernel::rows);
    int plane = (int)(n / Kernel::rows);
    if constexpr (Kernel::looks_ahead) {
        int far_row = row + t.rows_ahead;
        int far_plane = plane + t.planes_ahead;
        if ((Count)far_row >= left[1]) {
            far_row -= (int)t.part.length[offless_priv_dim_on<Kernel>(1)];
            far_plane += Kernel::planes;
        }
        if ((Count)far_plane < left[2]) {
            row = far_row;
            plane = far_plane;
        }
    }
    Index point[Kernel::rank];
    offless_priv_step<Kernel>(point, anchor, x, row, plane);
    Kernel::template load_early<OFFLESS_PRIV_ROLE_IN>(&a, point, {anchor, data, nullptr});
    /* Without this ptxas moves them after the loads, even where those need several rounds. */
    __syncwarp(__activemask());
}

/* A whole tile: its early loads, from the last point back, and then its bodies. As loops, which
 * nvcc simplifies once before it unrolls them; copies made by templates take it thrice as long. */
template <class Kernel, class Index>
static __device__ __forceinline__ void
offless_priv_unroll(const typename Kernel::held &a, const offless_priv_tiling &t, uint32_t apart,
                    void *const (*data)[Kernel::arrays + 1], const Index *anchor, uint64_t *totals)
{
    constexpr int rows = Kernel::rows;
    constexpr int count = rows * Kernel::planes;
#pragma unroll
    for (int n = count - 1; n >= 0; n--) {
        Index point[Kernel::rank];
        offless_priv_step<Kernel>(point, anchor, Kernel::rank == 1 ? (Index)(n * apart) : 0,
                                  n % rows, n / rows);
        Kernel::template load_early<OFFLESS_PRIV_ROLE_OUT>(&a, point, {anchor, data[n], nullptr});
    }
#pragma unroll
    for (int n = 0; n < count; n++) {
        Index point[Kernel::rank];
        offless_priv_step<Kernel>(point, anchor, Kernel::rank == 1 ? (Index)(n * apart) : 0,
                                  n % rows, n / rows);
        Kernel::template point<true>(&a, &t.part, point, totals, {anchor, data[n], nullptr});
    }
}

/* The points of box `box` that are this thread's. Positions count from the range's first point, and
 * go by level. */
template <class Kernel, bool assumes>
static __device__ __forceinline__ void
offless_priv_run_tile(const typename Kernel::held &a, const offless_priv_tiling &t,
                      void *const (*data)[Kernel::arrays + 1], uint32_t box, uint64_t *totals)
{
    typedef typename Kernel::index Index;
    typedef typename offless_priv_choose<sizeof(Index) == 4, uint32_t, uint64_t>::type Count;
    constexpr int rank = Kernel::rank;
    constexpr int rows = rank == 1 ? 1 : Kernel::rows;
    [[maybe_unused]] constexpr int planes = Kernel::planes;
    constexpr int width = rank == 1 ? Kernel::rows : 1;

    Index anchor[rank];
    Count left[3] = {1, 1, 1};
    uint32_t thread = threadIdx.x;
    bool inside = true;
#pragma unroll
    for (int level = 0; level < rank; level++) {
        const bool last = level == rank - 1;
        const Count in_box = last ? thread : offless_priv_take_digit(&thread, t.threads[level]);
        const Count of_box = last ? box : offless_priv_take_digit(&box, t.boxes[level]);
        const uint32_t threads = t.threads[level].value;
        const Count position = level == 0   ? of_box * (threads * t.tile[0]) + in_box - t.lead
                               : level >= 3 ? of_box * threads + in_box
                               : assumes    ? (of_box * threads + in_box) * t.tile[level]
                                            : of_box * (threads * t.tile[level]) + in_box;
        const Count length = (Count)t.part.length[offless_priv_dim_on<Kernel>(level)];
        inside &= position < length;
        anchor[offless_priv_dim_on<Kernel>(level)] =
            (Index)((Count)t.part.first[offless_priv_dim_on<Kernel>(level)] + position);
        if (level < 3)
            left[level] = length - position;
    }
    if (!inside)
        return;

    const uint32_t apart = t.threads[0].value;
#ifndef __CUDACC_DEBUG__
    if constexpr (assumes) {
        if (t.tiled && left[0] > (width - 1) * apart && left[1] >= rows && left[2] >= planes) {
            if constexpr (Kernel::prefetches)
                offless_priv_prefetch<Kernel>(a, t, data[0], anchor, left);
            offless_priv_unroll<Kernel>(a, t, apart, data, anchor, totals);
            return;
        }
    }
#endif
    const uint32_t end = (uint32_t)min(left[0], (Count)(apart * t.tile[0]));
    const int row_step = assumes ? 1 : (int)t.threads[1].value;
    const int plane_step = assumes ? 1 : (int)t.threads[2].value;
    const int row_count = rank < 2 ? 1 : (int)min(left[1], (Count)(row_step * (int)t.tile[1]));
    const int plane_count = rank < 3 ? 1 : (int)min(left[2], (Count)(plane_step * (int)t.tile[2]));
    uint32_t x = 0;
    int row = 0;
    int plane = 0;
#if defined(__CUDACC_DEBUG__) && defined(OFFLESS_PRIV_DEVICE)
    /* The same loop, with less to do at each point: see OFFLESS_PRIV_VISIT_POINT. */
    Index point[rank];
    offless_priv_step<Kernel>(point, anchor, (Index)x, row, plane);
    constexpr int step = Kernel::column_major ? 1 : -1;
    constexpr int fastest = offless_priv_dim_on<Kernel>(0);
    for (; plane < plane_count; plane += rank < 3 ? 1 : plane_step) {
        if constexpr (rank > 2)
            point[fastest + 2 * step] = anchor[fastest + 2 * step] + plane;
        for (row = 0; row < row_count; row += rank < 2 ? 1 : row_step) {
            if constexpr (rank > 1)
                point[fastest + step] = anchor[fastest + step] + row;
            for (x = 0; x < end; x += apart) {
                point[fastest] = anchor[fastest] + (Index)x;
                offless_priv_visit(&a, &t.part, point, totals);
            }
        }
    }
    (void)data;
    (void)step;
#else
#pragma unroll 1
    do {
        Index point[rank];
        offless_priv_step<Kernel>(point, anchor, (Index)x, row, plane);
        Kernel::template point<assumes>(&a, &t.part, point, totals,
                                        {anchor, assumes ? data[0] : nullptr, nullptr});
        x += apart;
        if (x >= end) {
            x = 0;
            row += rank < 2 ? 1 : row_step;
            if (row >= row_count) {
                row = 0;
                plane += rank < 3 ? 1 : plane_step;
            }
        }
    } while (plane < plane_count);
#endif
}

template <class Kernel, bool assumes>
static __device__ __forceinline__ void
offless_priv_run_block(const typename Kernel::arguments &given, const offless_priv_tiling &t,
                       void *const (*data)[Kernel::arrays + 1])
{
    const typename Kernel::held a = Kernel::hold(given);
    if constexpr (Kernel::totals == 0) {
        offless_priv_run_tile<Kernel, assumes>(a, t, data, blockIdx.x, nullptr);
    } else {
        uint64_t totals[2 * Kernel::totals];
        Kernel::each_total([&](int slot, int role, int type) {
            totals[2 * slot] = offless_priv_open_total(role, type).value;
            totals[2 * slot + 1] = offless_priv_open_total(role, type).ordinal;
        });
        if constexpr (Kernel::orderless) {
            if (threadIdx.x < t.box_threads)
                offless_priv_run_tile<Kernel, assumes>(a, t, data, blockIdx.x, totals);
        } else {
            const uint32_t end = threadIdx.x < t.box_threads ? t.box_count : 0;
#pragma unroll 1
            for (uint32_t box = blockIdx.x; box < end; box += gridDim.x)
                offless_priv_run_tile<Kernel, assumes>(a, t, data, box, totals);
        }
        Kernel::each_total([&](int slot, int role, int type) {
            offless_priv_partial *const partials =
                (offless_priv_partial *)t.partials + slot * t.partial_count;
            offless_priv_partial total =
                offless_priv_close_total({totals[2 * slot], totals[2 * slot + 1]}, role, type);
            if (Kernel::orderless && t.partial_count < t.blocks) {
                offless_priv_share_key(&partials[blockIdx.x & (t.partial_count - 1)].value,
                                       total.value);
                return;
            }
            total = offless_priv_fold_block(total, role, type);
            if (threadIdx.x == 0)
                partials[blockIdx.x] = total;
        });
    }
}
}
#endif

#endif
