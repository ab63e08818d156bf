/* Filling on the device. */
#include "walk.cuh"

#include <string.h>

struct filling {
    walk w;
    uint4 unit; /* Its first bytes. */
};

template <class Unit>
static __global__ void __launch_bounds__(THREADS) fill_rows(const __grid_constant__ filling f)
{
    const uint32_t n = blockIdx.x * THREADS + threadIdx.x;
    if (n >= f.w.shares)
        return;
    const share s = share_of<Unit>(f.w, n);
    Unit value;
    memcpy(&value, &f.unit, sizeof value);
#pragma unroll
    for (int i = 0; i < depth_to_write(sizeof(Unit)); i++)
        if (has_unit(f.w, s, i))
            *unit_at<Unit>(f.w, s, 0, i) = value;
}

static offless_status launch_fill(const offless_priv_plan *plan, const void *unit,
                                  offless_stream stream)
{
    filling f = {};
    memcpy(&f.unit, unit, plan->unit);
    offless_priv_plan piece;
    for (int64_t n = 0; offless_priv_piece(&piece, plan, LAUNCH_UNITS, n); n++) {
        f.w = walk_of(&piece, depth_to_write(plan->unit), true);
        TRY(launch(FOR_UNIT(fill_rows, plan->unit), "the fill kernel",
                   divide_up(f.w.shares, THREADS), THREADS, f, stream));
    }
    return OFFLESS_OK;
}

struct parcel {
    unsigned char *to;
    unsigned char bytes[THREADS];
};

static __global__ void store_bytes(const __grid_constant__ parcel p)
{
    p.to[threadIdx.x] = p.bytes[threadIdx.x];
}

/* The bytes travel as arguments, so `from` is free at once. */
static offless_status launch_store(void *to, const void *from, size_t bytes, offless_stream stream)
{
    for (size_t done = 0; done < bytes; done += THREADS) {
        const size_t count = bytes - done < THREADS ? bytes - done : THREADS;
        parcel p = {(unsigned char *)to + done, {}};
        memcpy(p.bytes, (const unsigned char *)from + done, count);
        TRY(launch(store_bytes, "the store kernel", 1, (unsigned)count, p, stream));
    }
    return OFFLESS_OK;
}

/* The least power of two, up to the widest unit, at which the value repeats; 0 if there is none. */
static size_t period_of(const unsigned char *value, size_t size)
{
    for (size_t period = 1; period <= WIDEST_UNIT && size % period == 0; period *= 2)
        if (memcmp(value, value + period, size - period) == 0)
            return period;
    return 0;
}

offless_status offless_priv_cuda_fill(const offless_priv_plan *plan, const void *value,
                                      offless_stream stream)
{
    const unsigned char *const bytes = (const unsigned char *)value;
    const size_t size = (size_t)plan->unit;
    const size_t period = period_of(bytes, size);
    if (period == 1 && offless_priv_is_one_run(plan))
        return CUDA(cudaMemsetAsync, plan->data[0], bytes[0], plan->length[0] * size, stream);
    offless_priv_plan all = *plan;
    offless_priv_align_unit(&all, WIDEST_UNIT);
    if (period != 0 && period <= (size_t)all.unit) {
        unsigned char unit[WIDEST_UNIT];
        for (size_t i = 0; i < sizeof unit; i++)
            unit[i] = bytes[i % period];
        return launch_fill(&all, unit, stream);
    }
    /* Any other value is stored in the first unit, and copied from there. */
    TRY(launch_store(plan->data[0], value, size, stream));
    if (offless_priv_units(plan) == 1)
        return OFFLESS_OK;
    all = *plan;
    for (int d = 0; d < all.rank; d++)
        all.stride[1][d] = 0;
    return offless_priv_cuda_copy(&all, stream);
}
