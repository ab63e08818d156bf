/* Converting records on the device.
 *
 * A thread that copies a whole record scatters its stores on the AoS side. So a block moves a tile
 * of records through shared memory, where they lie whole, and on both sides neighbouring threads
 * touch neighbouring words of one field. AoS counts as one field, the size of the record.
 */
#include "walk.cuh"

#include <algorithm>
#include <cuda_pipeline_primitives.h>

/* Accesses that a thread has in flight for each field; fewer where one holds several records. */
#define BATCH 4

/* What a tile aims at. Larger ones leave too few blocks to overlap loading with storing. */
#define TILE_BYTES (16 << 10)
#define MOST_TILED 2048

/* Shorter rows and larger records go one to a thread. */
#define SHORTEST_TILED 32
#define LARGEST_TILED (16 << 10)

/* The most lanes of AoSoA. With more, every record is in the first block. */
#define MOST_LANES 256

/* Fields of one size and unit, which share their index arithmetic. */
struct group {
    uint32_t size, inverse, unit;
    int end; /* In the side's `offset`; they begin where the previous group ends. */
};

struct side {
    char *base;
    int64_t lanes;
    uint32_t inverse;       /* Of `lanes`; 0 if there is only one block. */
    bool fours_are_aligned; /* From a tile's start, each 4 records share whole words of a field. */
    int groups;
    int64_t first, stride[PLAN_RANK]; /* In records; a thread's or a tile's step comes first. */
    group in[OFFLESS_PRIV_MAX_FIELDS];
    uint32_t offset[OFFLESS_PRIV_MAX_FIELDS];
};

struct task {
    side of[2];
    int rank;
    divisor by[PLAN_RANK]; /* Steps in a row, and then the lengths of the other dimensions. */
    uint32_t steps;
    uint32_t length;      /* Of a row. */
    uint32_t size, pitch; /* Of a record, and from one to the next in shared memory. */
    uint32_t tile;
};

/* x / d is divide(x, inverse_of(d)), given that (x + 1) * d fits 32 bits. */
static uint32_t inverse_of(int64_t d)
{
    return (uint32_t)(UINT32_MAX / d);
}

static __device__ __forceinline__ uint32_t divide(uint32_t x, uint32_t inverse)
{
    return __umulhi(x + 1, inverse);
}

/* The block of a step's first record on one side, and its lane there. */
struct spot {
    char *block;
    int64_t lane;
};

static __device__ __forceinline__ spot spot_of(const task &t, const side &s, uint32_t step)
{
    int64_t position = s.first;
#pragma unroll 1
    for (int d = 0; d < t.rank; d++)
        position += take_digit(&step, t.by[d]) * s.stride[d];
    if (s.inverse == 0)
        return {s.base, position};
    const int64_t lane = (int64_t)((uint64_t)position % (uint32_t)s.lanes);
    return {s.base + (position - lane) * t.size, lane};
}

/* How a thread moves a field: a Unit at a time in global memory, and a Piece in the tile. A Unit
 * of several Pieces holds a narrow field of as many records. */
template <class Unit, class Piece, bool loading, int batch>
static __device__ __forceinline__ void move_batch(char *const (&far)[batch], int64_t far_start,
                                                  char *const (&near)[batch], uint32_t near_start,
                                                  uint32_t pitch)
{
    constexpr uint32_t pieces = sizeof(Unit) / sizeof(Piece);
    constexpr uint32_t bits = 8 * sizeof(Piece);
    Unit held[batch] = {};
#pragma unroll
    for (int k = 0; k < batch; k++) {
        if constexpr (loading && sizeof(Piece) == 4)
            __pipeline_memcpy_async(near[k] + near_start, far[k] + far_start, sizeof(Unit));
        else if constexpr (loading)
            held[k] = *(Unit *)(far[k] + far_start);
        else
            for (uint32_t n = 0; n < pieces; n++)
                held[k] |= (Unit)(*(Piece *)(near[k] + near_start + n * pitch)) << n * bits;
    }
#pragma unroll
    for (int k = 0; k < batch; k++) {
        if constexpr (!loading)
            *(Unit *)(far[k] + far_start) = held[k];
        else if constexpr (sizeof(Piece) != 4)
            for (uint32_t n = 0; n < pieces; n++)
                *(Piece *)(near[k] + near_start + n * pitch) = (Piece)(held[k] >> n * bits);
    }
}

/* Moves fields `begin` .. g.end - 1 of `count` records to or from the tile: whole batches, and then
 * what is left one by one. Bytes are counted through one field of all the records. */
template <class Unit, class Piece, bool loading, bool in_blocks,
          int batch = sizeof(Unit) == sizeof(Piece) ? BATCH : 2 * sizeof(Piece)>
static __device__ __forceinline__ void move_group(const task &t, const group g, int begin, spot at,
                                                  char *tile, uint32_t count,
                                                  uint32_t from = threadIdx.x * sizeof(Unit))
{
    const side &s = t.of[loading];
    const uint32_t apart = blockDim.x * sizeof(Unit);
    const uint32_t block_gap = (uint32_t)s.lanes * (t.size - g.size);
    char *const first = at.block + at.lane * g.size;
#pragma unroll 1
    for (; from + (batch - 1) * apart < count * g.size; from += batch * apart) {
        char *far[batch], *near[batch];
#pragma unroll
        for (int k = 0; k < batch; k++) {
            const uint32_t byte = from + k * apart;
            const uint32_t record = divide(byte, g.inverse);
            const uint32_t block = in_blocks ? divide((uint32_t)at.lane + record, s.inverse) : 0;
            far[k] = first + (byte + block * block_gap);
            near[k] = tile + (byte + record * (t.pitch - g.size));
        }
#pragma unroll 1
        for (int f = begin; f < g.end; f++)
            move_batch<Unit, Piece, loading>(far, s.offset[f] * s.lanes, near, s.offset[f],
                                             t.pitch);
    }
    if constexpr (batch > 1)
        move_group<Unit, Piece, loading, in_blocks, 1>(t, g, begin, at, tile, count, from);
}

static __device__ __forceinline__ void prefetch(const char *line)
{
    asm volatile("prefetch.global.L2 [%0];" ::"l"(line));
}

/* Asks for all of a split source's lines at once and in memory order. Loading field by field alone
 * costs a tenth of the bandwidth when there are 16 fields. */
template <bool in_blocks>
static __device__ __forceinline__ void prefetch_tile(const task &t, spot at, uint32_t count)
{
    const side &s = t.of[1];
    if constexpr (in_blocks) {
        const uint32_t bytes = ((uint32_t)at.lane + count) * t.size;
#pragma unroll 1
        for (uint32_t byte = threadIdx.x * LINE; byte < bytes; byte += blockDim.x * LINE)
            prefetch(at.block + byte);
    } else if (s.lanes != 1) {
#pragma unroll 1
        for (int n = 0, begin = 0; n < s.groups; begin = s.in[n++].end) {
            const group g = s.in[n];
            const uint32_t lines = (count * g.size + LINE - 1) / LINE;
#pragma unroll 1
            for (uint32_t k = threadIdx.x; k < lines * (g.end - begin); k += blockDim.x)
                prefetch(at.block + s.offset[begin + k / lines] * s.lanes + at.lane * g.size +
                         k % lines * LINE);
        }
    }
}

template <bool loading, bool in_blocks>
static __device__ __forceinline__ void move_tile(const task &t, char *tile, uint32_t count)
{
    const side &s = t.of[loading];
    const spot at = spot_of(t, s, blockIdx.x);
    const bool by_words = s.fours_are_aligned && count % 4 == 0;
    if constexpr (loading)
        prefetch_tile<in_blocks>(t, at, count);
#pragma unroll 1
    for (int n = 0, begin = 0; n < s.groups; begin = s.in[n++].end) {
        const group g = s.in[n];
        if (g.unit == 4)
            move_group<uint32_t, uint32_t, loading, in_blocks>(t, g, begin, at, tile, count);
        else if (by_words && g.size == 2 && g.unit == 2)
            move_group<uint32_t, uint16_t, loading, in_blocks>(t, g, begin, at, tile, count);
        else if (by_words && g.size == 1)
            move_group<uint32_t, uint8_t, loading, in_blocks>(t, g, begin, at, tile, count);
        else if (g.unit == 2)
            move_group<uint16_t, uint16_t, loading, in_blocks>(t, g, begin, at, tile, count);
        else
            move_group<uint8_t, uint8_t, loading, in_blocks>(t, g, begin, at, tile, count);
    }
}

static __global__ __launch_bounds__(THREADS) void convert_tiles(const __grid_constant__ task t)
{
    extern __shared__ uint32_t tile[];
    uint32_t step = blockIdx.x;
    const uint32_t count = min(t.tile, t.length - take_digit(&step, t.by[0]) * t.tile);
    if (t.of[1].inverse != 0)
        move_tile<true, true>(t, (char *)tile, count);
    else
        move_tile<true, false>(t, (char *)tile, count);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    if (t.of[0].inverse != 0)
        move_tile<false, true>(t, (char *)tile, count);
    else
        move_tile<false, false>(t, (char *)tile, count);
}

template <class Unit> static __device__ void copy_units(char *to, const char *from, uint32_t bytes)
{
    for (uint32_t byte = 0; byte < bytes; byte += sizeof(Unit))
        *(Unit *)(to + byte) = *(const Unit *)(from + byte);
}

/* Both sides list the same fields. */
static __global__ __launch_bounds__(THREADS) void convert_records(const __grid_constant__ task t)
{
    const uint32_t step = blockIdx.x * THREADS + threadIdx.x;
    if (step >= t.steps)
        return;
    const side &s = t.of[0];
    const spot to = spot_of(t, s, step);
    const spot from = spot_of(t, t.of[1], step);
    for (int n = 0, f = 0; n < s.groups; n++) {
        for (const group g = s.in[n]; f < g.end; f++) {
            char *const out = to.block + s.offset[f] * s.lanes + to.lane * g.size;
            const char *const in = from.block + s.offset[f] * t.of[1].lanes + from.lane * g.size;
            if (g.unit == 4)
                copy_units<uint32_t>(out, in, g.size);
            else
                copy_units<uint8_t>(out, in, g.size);
        }
    }
}

/* The widest access that suits a field on both sides. */
static uint32_t unit_of(const offless_priv_conversion *c, offless_priv_field field)
{
    const uint64_t bits = 4 | field.offset | field.size | (uint64_t)c->plan.unit |
                          (uintptr_t)c->layout[0].base | (uintptr_t)c->layout[1].base;
    return (uint32_t)(bits & (0 - bits));
}

/* The widest units go first: their loads do not wait, so they are in flight during the others. */
static void list_fields(side *s, const offless_priv_conversion *c, bool as_one)
{
    offless_priv_field fields[OFFLESS_PRIV_MAX_FIELDS] = {{0, (uint32_t)c->plan.unit}};
    const int count = as_one ? 1 : c->count;
    const auto key = [c](offless_priv_field field) {
        return (uint64_t)unit_of(c, field) << 32 | field.size;
    };
    for (int f = 0; !as_one && f < count; f++) {
        fields[f] = c->field[f];
        for (int e = f; e > 0 && key(fields[e]) > key(fields[e - 1]); e--)
            std::swap(fields[e], fields[e - 1]);
    }
    for (int f = 0; f < count; f++) {
        if (f == 0 || key(fields[f]) != key(fields[f - 1]))
            s->in[s->groups++] = {fields[f].size, inverse_of(fields[f].size), unit_of(c, fields[f]),
                                  0};
        s->in[s->groups - 1].end = f + 1;
        s->offset[f] = fields[f].offset;
    }
}

/* Whether, from the start of any row of an operand, each 4 records share whole words of a field. */
static bool lies_in_fours(const offless_priv_conversion *c, int k)
{
    const offless_priv_plan *const plan = &c->plan;
    uint64_t bits = (uintptr_t)c->layout[k].base |
                    (uint64_t)(c->layout[k].lanes | offless_priv_position_in(c, k, plan->data[k]));
    for (int d = 1; d < plan->rank; d++)
        bits |= (uint64_t)(plan->stride[k][d] / plan->unit);
    return bits % 4 == 0 && plan->stride[k][0] == plan->unit;
}

/* For a plan of at most LAUNCH_UNITS, in steps of `tile` records; of 1 record if that is 0. */
static task task_of(const offless_priv_conversion *c, uint32_t tile)
{
    const offless_priv_plan *const plan = &c->plan;
    const int64_t step = tile != 0 ? tile : 1;
    const int64_t across = divide_up(plan->length[0], step);
    task t = {};
    t.rank = plan->rank;
    t.steps = (uint32_t)(offless_priv_units(plan) / plan->length[0] * across);
    t.length = (uint32_t)plan->length[0];
    t.size = (uint32_t)plan->unit;
    /* An odd number of words, so that one field of neighbouring records is in different banks. */
    t.pitch = (uint32_t)(divide_up(plan->unit, 4) | 1) * 4;
    t.tile = tile;
    for (int d = 0; d < plan->rank; d++)
        t.by[d] = divisor_of(d == 0 ? across : plan->length[d]);
    for (int k = 0; k < 2; k++) {
        side *const s = &t.of[k];
        s->base = c->layout[k].base;
        s->lanes = c->layout[k].lanes;
        const bool as_one = tile != 0 && s->lanes == 1;
        s->inverse = s->lanes <= MOST_LANES && !as_one ? inverse_of(s->lanes) : 0;
        s->first = offless_priv_position_in(c, k, plan->data[k]);
        for (int d = 0; d < plan->rank; d++)
            s->stride[d] = plan->stride[k][d] / plan->unit * (d == 0 ? step : 1);
        s->fours_are_aligned = step % 4 == 0 && lies_in_fours(c, k);
        list_fields(s, c, as_one);
    }
    return t;
}

static offless_status launch_piece(const offless_priv_conversion *c, offless_stream stream)
{
    const offless_priv_plan *const plan = &c->plan;
    if (plan->stride[0][0] != plan->unit || plan->stride[1][0] != plan->unit ||
        plan->length[0] < SHORTEST_TILED || plan->unit > LARGEST_TILED) {
        const task t = task_of(c, 0);
        return launch(convert_records, "convert_records", divide_up(t.steps, THREADS), THREADS, t,
                      stream);
    }
    /* Whole batches for every thread if the records are small enough, else whole warps. */
    const int64_t fit = TILE_BYTES / plan->unit;
    const int64_t threads = std::min(fit, plan->length[0]) >= 128 * BATCH ? 128 : 64;
    const int64_t multiple = fit >= threads * BATCH ? threads * BATCH : fit >= 32 ? 32 : 1;
    task t = task_of(c, (uint32_t)(std::min<int64_t>(fit, MOST_TILED) / multiple * multiple));
    return launch(convert_tiles, "convert_tiles", t.steps, (unsigned)threads, t, stream,
                  t.tile * t.pitch);
}

/* With 4 lanes, four records would pass for AoS, whose padding is copied too. */
static bool gains_from_fours(const offless_priv_conversion *c)
{
    const auto is_narrow = [c](offless_priv_field field) { return unit_of(c, field) < 4; };
    return lies_in_fours(c, 0) && lies_in_fours(c, 1) && c->layout[0].lanes > 4 &&
           c->layout[1].lanes > 4 && c->plan.length[0] >= 4 * SHORTEST_TILED &&
           4 * c->plan.unit <= LARGEST_TILED &&
           std::any_of(c->field, c->field + c->count, is_narrow);
}

/* Where neither side is AoS, four records lie as one would whose fields were four times as wide.
 * Taken so, narrow fields stay whole words in the tile too. */
static offless_status launch_fours(const offless_priv_conversion *c, offless_stream stream)
{
    offless_priv_conversion fours = *c, rest = *c;
    fours.plan.unit *= 4;
    fours.plan.length[0] /= 4;
    rest.plan.length[0] %= 4;
    for (int k = 0; k < 2; k++) {
        fours.plan.stride[k][0] *= 4;
        fours.layout[k].lanes /= 4;
        rest.plan.data[k] += fours.plan.length[0] * fours.plan.unit;
    }
    for (int f = 0; f < c->count; f++)
        fours.field[f] = {4 * c->field[f].offset, 4 * c->field[f].size};
    TRY(launch_piece(&fours, stream));
    return rest.plan.length[0] == 0 ? OFFLESS_OK : launch_piece(&rest, stream);
}

offless_status offless_priv_cuda_convert(const offless_priv_conversion *c, offless_stream stream)
{
    offless_priv_conversion piece = *c;
    for (int64_t n = 0; offless_priv_piece(&piece.plan, &c->plan, LAUNCH_UNITS, n); n++)
        TRY(gains_from_fours(&piece) ? launch_fours(&piece, stream) : launch_piece(&piece, stream));
    return OFFLESS_OK;
}
