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
        f.w = walk_to_write(&piece, depth_to_write(plan->unit));
        TRY(launch(FOR_UNIT(fill_rows, plan->unit), "the fill kernel",
                   divide_up(f.w.shares, THREADS), THREADS, f, stream));
    }
    return OFFLESS_OK;
}

/* ---- Long rows of any small value, written in aligned chunks of the widest unit ---- */

#define LONGEST_PERIOD 236
#define SHORTEST_CHUNKED 192
#define CHUNKS_EACH 4

/* Memory must read a sector that is only partly written, and a few reads among many writes slow
 * them all. So from this many bytes, in rows of at least so many, the ends get their own launch. */
#define SPLIT_BYTES ((int64_t)32 << 20)
#define SPLIT_ROW 512

enum row_part { WHOLE_ROWS, MIDDLES, ENDS };

struct patterning {
    walk w; /* A share is a chunk, counted from the sector in which its row starts. */
    row_part part;
    int row_bytes;
    divisor period;
    uint32_t words[(LONGEST_PERIOD + WIDEST_UNIT) / 4 + 1]; /* The value, repeated. */
};

/* A row starts and ends on a Unit. */
template <class Unit>
static __global__ void __launch_bounds__(THREADS) fill_chunks(const __grid_constant__ patterning p)
{
    __shared__ uint32_t words[sizeof p.words / 4];
    if (threadIdx.x <= (p.period.value + WIDEST_UNIT) / 4)
        words[threadIdx.x] = p.words[threadIdx.x];
    __syncthreads();
#pragma unroll
    for (int i = 0; i < CHUNKS_EACH; i++) {
        const uint32_t n = (blockIdx.x * CHUNKS_EACH + i) * THREADS + threadIdx.x;
        if (n >= p.w.shares)
            return;
        const share s = share_of<uint4>(p.w, n);
        char *const row = p.w.data[0] + s.offset[0];
        const int before = (int)((uintptr_t)row & (SECTOR - 1));
        int from_sector = (int)s.position * WIDEST_UNIT;
        if (p.part == ENDS && from_sector >= SECTOR)
            from_sector += ((before + p.row_bytes - 1) & -SECTOR) - SECTOR;
        const int at = from_sector - before, sector_at = (from_sector & -SECTOR) - before;
        const bool in_middle = sector_at >= 0 && sector_at + SECTOR <= p.row_bytes;
        if (p.part == (in_middle ? ENDS : MIDDLES))
            continue;
        uint32_t ahead = at + SECTOR * p.period.value;
        const uint32_t phase = take_digit(&ahead, p.period);
        uint32_t chunk[4];
#pragma unroll
        for (int k = 0; k < 4; k++)
            chunk[k] = __funnelshift_r(words[phase / 4 + k], words[phase / 4 + k + 1], phase * 8);
        if (at >= 0 && at + WIDEST_UNIT <= p.row_bytes) {
            *(uint4 *)(row + at) = make_uint4(chunk[0], chunk[1], chunk[2], chunk[3]);
            continue;
        }
        Unit units[WIDEST_UNIT / sizeof(Unit)];
        memcpy(units, chunk, sizeof units);
#pragma unroll
        for (int k = 0; k < WIDEST_UNIT / (int)sizeof(Unit); k++)
            if ((uint32_t)(at + k * (int)sizeof(Unit)) < (uint32_t)p.row_bytes)
                ((Unit *)(row + at))[k] = units[k];
    }
}

static bool splits(const offless_priv_plan *plan)
{
    const int64_t row = plan->length[0] * plan->unit;
    return plan->rank > 1 && row >= SPLIT_ROW &&
           (misalignment(plan, SECTOR) != 0 || row % SECTOR != 0) &&
           offless_priv_units(plan) * plan->unit >= SPLIT_BYTES;
}

static offless_status launch_part(patterning p, offless_priv_plan plan, row_part part,
                                  int64_t aligned_to, offless_stream stream)
{
    p.part = part;
    p.row_bytes = (int)(plan.length[0] * plan.unit);
    const int64_t sectors =
        part == ENDS ? 2 : divide_up(p.row_bytes + misalignment(&plan, SECTOR), SECTOR);
    plan.length[0] = sectors * (SECTOR / WIDEST_UNIT);
    plan.stride[0][0] = 0;
    p.w = walk_of(&plan, 1, false);
    return launch(FOR_UNIT(fill_chunks, aligned_to), "the fill kernel",
                  divide_up(p.w.shares, THREADS * CHUNKS_EACH), THREADS, p, stream);
}

static offless_status launch_chunks(const offless_priv_plan *plan, const unsigned char *value,
                                    int64_t aligned_to, offless_stream stream)
{
    patterning p = {};
    p.period = divisor_of(plan->unit);
    for (int64_t i = 0; i < plan->unit + WIDEST_UNIT; i++)
        ((unsigned char *)p.words)[i] = value[i % plan->unit];
    offless_priv_plan piece;
    /* Pieces are cut at multiples of the widest unit, and so stay aligned. */
    const int64_t most = LAUNCH_UNITS / plan->unit / WIDEST_UNIT * WIDEST_UNIT;
    for (int64_t n = 0; offless_priv_piece(&piece, plan, most, n); n++) {
        TRY(launch_part(p, piece, splits(&piece) ? MIDDLES : WHOLE_ROWS, aligned_to, stream));
        if (splits(&piece))
            TRY(launch_part(p, piece, ENDS, aligned_to, stream));
    }
    return OFFLESS_OK;
}

/* ---- Any other value ---- */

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
    const bool repeats = period != 0 && period <= (size_t)all.unit;
    if ((!repeats || all.unit < 4 || splits(plan)) && size <= LONGEST_PERIOD &&
        plan->stride[0][0] == plan->unit && plan->length[0] * plan->unit >= SHORTEST_CHUNKED)
        return launch_chunks(plan, bytes, all.unit, stream);
    if (repeats) {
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
