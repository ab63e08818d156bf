/* A whole halo in one launch.
 *
 * Each ghost cell reads straight from the interior cell that it stands for, so no thread waits for
 * another. The ghost cells form one slab a dimension: slab d is ghost in d, interior in the slower
 * dimensions, and whole in the faster ones. A thread's number picks a slab, and then a cell.
 */
#include "launch.cuh"

/* Counts beyond 2^31 take the slow way, with true division. */
struct wide_divisor {
    uint64_t value;
};

static __device__ __forceinline__ uint64_t take_digit(uint64_t *n, const wide_divisor &by)
{
    const uint64_t remainder = *n % by.value;
    *n /= by.value;
    return remainder;
}

static void set_divisor(divisor *by, int64_t value)
{
    *by = divisor_of(value);
}

static void set_divisor(wide_divisor *by, int64_t value)
{
    by->value = (uint64_t)value;
}

/* `most` is the rank that the type has room for. The usual arrays get a small one, whose loops
 * unroll and whose argument is quick to launch. */
template <class Count, class Divisor, int most> struct slabs {
    char *data;
    int rank, unit;
    bool mirrored;
    Count cells;
    struct {
        int64_t stride;
        Count width, slab_cells;
        Divisor whole, ghost, inside;
    } dim[most];
};

template <class Unit> static __device__ __forceinline__ void move(char *to, const char *from)
{
    *(Unit *)to = *(const Unit *)from;
}

template <class Count, class Divisor, int most>
static __global__ void __launch_bounds__(THREADS)
    fill_halo(const __grid_constant__ slabs<Count, Divisor, most> h)
{
    Count n = (Count)blockIdx.x * THREADS + threadIdx.x;
    if (n >= h.cells)
        return;
    int slab = 0;
#pragma unroll
    for (int d = 0; d < most - 1; d++)
        if (slab == d && n >= h.dim[d].slab_cells) {
            n -= h.dim[d].slab_cells;
            slab++;
        }

    char *to = h.data;
    const char *from = h.data;
#pragma unroll
    for (int d = 0; d < most; d++) {
        if (d == h.rank)
            break;
        const Count width = h.dim[d].width;
        const Count inside = h.dim[d].inside.value;
        Count index = 0;
        Count source = 0;
        if (d > slab) {
            source = index = width + take_digit(&n, h.dim[d].inside);
        } else {
            index = take_digit(&n, d < slab ? h.dim[d].whole : h.dim[d].ghost);
            index += d == slab && index >= width ? inside : 0;
            source = width + (Count)offless_priv_halo_source((int64_t)index - (int64_t)width,
                                                             (int64_t)inside, h.mirrored);
        }
        to += (int64_t)index * h.dim[d].stride;
        from += (int64_t)source * h.dim[d].stride;
    }

    switch (h.unit) {
    case 1: move<uint8_t>(to, from); break;
    case 2: move<uint16_t>(to, from); break;
    case 4: move<uint32_t>(to, from); break;
    case 8: move<uint64_t>(to, from); break;
    default: move<uint4>(to, from); break;
    }
}

static int64_t slab_cells(const offless_priv_halo *halo, int slab)
{
    int64_t cells = 2 * halo->width[slab];
    for (int d = 0; d < halo->all.rank; d++)
        if (d != slab)
            cells *= halo->all.length[d] - (d > slab ? 2 * halo->width[d] : 0);
    return cells;
}

template <class Count, class Divisor, int most>
static offless_status launch_slabs(const offless_priv_halo *halo, offless_stream stream)
{
    const offless_priv_plan *const all = &halo->all;
    slabs<Count, Divisor, most> h = {all->data[0],   all->rank, (int)all->unit,
                                     halo->mirrored, 0,         {}};
    for (int d = 0; d < all->rank; d++) {
        const int64_t width = halo->width[d];
        h.dim[d].stride = all->stride[0][d];
        h.dim[d].width = (Count)width;
        h.dim[d].slab_cells = (Count)slab_cells(halo, d);
        h.cells += h.dim[d].slab_cells;
        set_divisor(&h.dim[d].whole, all->length[d]);
        set_divisor(&h.dim[d].ghost, width != 0 ? 2 * width : 1);
        set_divisor(&h.dim[d].inside, all->length[d] - 2 * width);
    }
    return launch(fill_halo<Count, Divisor, most>, "the halo kernel",
                  divide_up((int64_t)h.cells, THREADS), THREADS, h, stream);
}

offless_status offless_priv_cuda_halo(const offless_priv_halo *halo, offless_stream stream)
{
    int64_t cells = 0;
    bool narrow = true;
    for (int d = 0; d < halo->all.rank; d++) {
        cells += slab_cells(halo, d);
        narrow &= cells <= INT32_MAX && halo->all.length[d] <= INT32_MAX;
    }
    if (!narrow)
        return launch_slabs<uint64_t, wide_divisor, PLAN_RANK>(halo, stream);
    if (halo->all.rank > 3)
        return launch_slabs<uint32_t, divisor, PLAN_RANK>(halo, stream);
    return launch_slabs<uint32_t, divisor, 3>(halo, stream);
}
