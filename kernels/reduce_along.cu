/* Reductions along some dimensions.
 *
 * A thread takes one share of the kept nest, which is a few results, and a team of threads divides
 * the reduced nest for them. Where that leaves too few blocks, several teams divide it, each into a
 * slot of scratch, and a second launch reduces the slots.
 */
#include "reduce_sweep.cuh"
#include "scratch.h"

#include <limits.h>

#define DEPTH 4
#define MOST_SCRATCH ((int64_t)4 << 20)

/* Below this many elements to a result, the stores count too, and only NARROW's coalesce. */
#define WORTH_COLUMNS 16

/* What a load gets, and so how many results a thread has. */
enum loading {
    NARROW, /* One element; DEPTH results. */
    ROWS,   /* 16 bytes of one result's elements. */
    COLUMNS /* 16 bytes, each element for a result of its own. */
};

struct along_pass {
    offless_priv_reduction reduction;
    const char *from;
    char *to;
    uint64_t neutral;
    int64_t apart; /* In bytes, between a thread's results. */
    int64_t slot_bytes;
    /* A thread's number has, from the lowest bit: `lane_bits` of its kept share, `team_bits` of its
     * place in the team, and the rest of the kept share. */
    int lane_bits, team_bits;
    divisor blocks; /* To a slot. */
    uint32_t slots;
    sweep kept, reduced;
};

template <class T> constexpr offless_type type_of = offless_priv_type<T>;
template <offless_type type> constexpr offless_type type_of<float16_of<type>> = type;

template <class T> struct sum_along {
    typedef T element;
    typedef uint64_t total;
    static constexpr bool has_keys = false;
    static __device__ __forceinline__ total empty(const offless_priv_reduction &)
    {
        return 0;
    }
    static __device__ __forceinline__ total fold(total sum, T x, const offless_priv_reduction &)
    {
        return plus(sum, widened(x));
    }
    static __device__ __forceinline__ total merge(total a, total b)
    {
        return std::is_integral_v<T> ? a + b : offless_priv_add_reals(a, b);
    }
    /* Partial sums are wide, and may be bound for any type. */
    static __device__ __forceinline__ uint64_t result(total sum, const offless_priv_reduction &r)
    {
        if (r.result_size == sizeof sum)
            return sum;
        if constexpr (std::is_integral_v<T>)
            return r.result_type == OFFLESS_BOOL ? sum != 0 : sum;
        else
            return offless_priv_sum_as(sizeof(T) == sizeof sum ? r.result_type : type_of<T>, sum);
    }
};

template <class T> struct least_along {
    typedef T element;
    typedef keys_of<T> k;
    typedef typename k::key total;
    static constexpr bool has_keys = true;
    static __device__ __forceinline__ total empty(const offless_priv_reduction &r)
    {
        return k::raised(r.identity);
    }
    static __device__ __forceinline__ total fold(total least, T x, const offless_priv_reduction &r)
    {
        return min(least, k::of(x, r));
    }
    static __device__ __forceinline__ total merge(total a, total b)
    {
        return min(a, b);
    }
    static __device__ __forceinline__ uint64_t result(total least, const offless_priv_reduction &r)
    {
        const T bits = (T)offless_priv_key_to_element(&r, least >> k::shift);
        return r.result_size == sizeof(T) ? bits : offless_priv_widened(r.type, sizeof(T), bits);
    }
};

/* A result has the size of T or of the wide type, but after partial sums it may have any. */
template <class T>
static __device__ __forceinline__ void store(char *to, size_t size, uint64_t bits)
{
    if (size == 8)
        *(uint64_t *)to = bits;
    else if (sizeof(T) < 8)
        *(bits_of<sizeof(T)> *)to = (bits_of<sizeof(T)>)bits;
    else if (size == 4)
        *(uint32_t *)to = (uint32_t)bits;
    else if (size == 2)
        *(uint16_t *)to = (uint16_t)bits;
    else
        *(uint8_t *)to = (uint8_t)bits;
}

/* The value of the thread whose number differs in the bit `apart`. The whole block calls it. */
template <class Total> static __device__ __forceinline__ Total swap_with(Total mine, unsigned apart)
{
    __shared__ Total values[THREADS];
    if (apart < 32)
        return __shfl_xor_sync(~0U, mine, apart);
    values[threadIdx.x] = mine;
    __syncthreads();
    const Total theirs = values[threadIdx.x ^ apart];
    __syncthreads();
    return theirs;
}

template <class Fold, loading how>
static __global__ void __launch_bounds__(THREADS) fold_along(const __grid_constant__ along_pass p)
{
    typedef typename Fold::element element;
    typedef packet<element, how != NARROW> load;
    constexpr int streams = how == NARROW ? DEPTH : 1;
    constexpr int results = how == COLUMNS ? load::width : streams;
    const offless_priv_reduction &r = p.reduction;

    uint32_t slot = blockIdx.x;
    const uint32_t block = take_digit(&slot, p.blocks);
    const uint32_t team = 1U << p.team_bits;
    const uint32_t member = threadIdx.x >> p.lane_bits & (team - 1);
    const uint32_t share = block * (THREADS >> p.team_bits) +
                           (threadIdx.x >> (p.lane_bits + p.team_bits) << p.lane_bits) +
                           (threadIdx.x & ((1U << p.lane_bits) - 1));
    const bool has_share = share < p.kept.shares;
    const portion mine = portion_of(p.kept, share);

    typename Fold::total totals[results];
#pragma unroll
    for (int o = 0; o < results; o++)
        totals[o] = Fold::empty(r);
#pragma unroll 1
    for (uint32_t n = slot * team + member; has_share && n < p.reduced.shares;
         n += p.slots * team) {
        const portion part = portion_of(p.reduced, n);
        const char *start = p.from + (mine.at[0] + part.at[0]);
        load held[streams][DEPTH];
#pragma unroll
        for (int o = 0; o < streams; o++, start += p.kept.step[0]) {
            const char *address = start;
#pragma unroll
            for (int i = 0; i < DEPTH; i++, address += p.reduced.step[0])
                held[o][i].load(has_trip(p.kept, mine, o) && has_trip(p.reduced, part, i), address,
                                Fold::has_keys ? p.neutral : 0);
        }
#pragma unroll
        for (int i = 0; i < DEPTH; i++)
#pragma unroll
            for (int j = 0; j < streams * load::width; j++)
                totals[j % results] =
                    Fold::fold(totals[j % results], held[j % streams][i][j / streams], r);
    }

#pragma unroll 1
    for (unsigned apart = 1U << p.lane_bits; apart < team << p.lane_bits; apart *= 2)
#pragma unroll
        for (int o = 0; o < results; o++)
            totals[o] = Fold::merge(totals[o], swap_with(totals[o], apart));
    if (!has_share || member != 0)
        return;
    char *to = p.to + (slot * p.slot_bytes + mine.at[1]);
#pragma unroll
    for (int o = 0; o < results; o++, to += p.apart)
        if (how != NARROW || has_trip(p.kept, mine, o))
            store<element>(to, r.result_size, Fold::result(totals[o], r));
}

typedef void (*along_kernel)(along_pass);
struct along_kernels {
    along_kernel by_loading[3];
};

/* Complex numbers arrive as their parts. */
template <class Fold> struct kernels_along {
    static along_kernels get()
    {
        if constexpr (is_complex<typename Fold::element>)
            return {};
        else
            return {{fold_along<Fold, NARROW>, fold_along<Fold, ROWS>, fold_along<Fold, COLUMNS>}};
    }
};
template <class T> using sums_along = kernels_along<sum_along<T>>;
template <class T> using leasts_along = kernels_along<least_along<T>>;

static loading loading_for(const offless_priv_along *a, int64_t size)
{
    const uintptr_t from = (uintptr_t)a->from;
    const uintptr_t to_kept = (uintptr_t)a->kept.start[0];
    const uintptr_t to_reduced = (uintptr_t)a->reduced.start[0];
    if (has_wide_rows(&a->reduced, 0, from + to_kept, size) &&
        stays_aligned(&a->kept, 0, 0, from + to_reduced))
        return ROWS;
    return has_wide_rows(&a->kept, 0, from + to_reduced, size) &&
                   stays_aligned(&a->reduced, 0, 0, from + to_kept) &&
                   offless_priv_nest_count(&a->reduced) >= WORTH_COLUMNS
               ? COLUMNS
               : NARROW;
}

/* The bits of a thread's number, up to `most`, for the inner loops that are faster than `stride`.
 */
static int bits_within(const sweep *s, int64_t stride, int most)
{
    uint64_t threads = 1;
    for (int d = 0; d < s->rank && offless_priv_is_faster(s->loop[d].stride[0], stride); d++)
        threads *= s->loop[d].threads.value;
    return min((int)divisor_of((int64_t)threads).shift, most);
}

/* Where results start this near each other, a warp's narrow loads share their lines anyway, and a
 * larger team only adds instructions. */
static int team_bits_for_row(int64_t stride)
{
    const uint64_t bytes = offless_priv_magnitude(stride);
    return bytes == 0 || bytes > 80 ? INT_MAX : bytes > 48 ? 1 : 0;
}

/* Gives a warp's threads neighbouring addresses, and then enlarges the teams while the GPU is short
 * of threads and each keeps enough to do. */
static void form_teams(along_pass *p, loading how, bool is_last)
{
    const int64_t kept = p->kept.shares, reduced = p->reduced.shares;
    p->lane_bits = 0;
    /* With narrow loads, a team smaller than a row's shares idles less where those are not a power
     * of two. With wide ones it would read parts of lines. */
    const int row_bits = bits_within(&p->reduced, p->kept.loop[0].stride[0], 7);
    p->team_bits = how == ROWS ? min(row_bits, 3) : max(row_bits - 2, min(row_bits, 2));
    if (row_bits > 0 && how == NARROW)
        p->team_bits = min(p->team_bits, team_bits_for_row(p->kept.loop[0].stride[0]));
    if (row_bits == 0) {
        int64_t next = 0;
        for (int d = p->reduced.rank - 1; d >= 0; d--)
            next = p->reduced.loop[d].threads.value > 1 ? p->reduced.loop[d].stride[0] : next;
        p->lane_bits = bits_within(&p->kept, next, 5);
        p->team_bits = min(5 - p->lane_bits, (int)divisor_of(reduced).shift);
    }
    while (1 << (p->lane_bits + p->team_bits) < THREADS) {
        const int64_t threads = kept << p->team_bits, each = reduced >> p->team_bits;
        if (each < (threads < MOST_BLOCKS * 16 ? 2 : threads < MOST_BLOCKS * THREADS ? 8 : 64))
            break;
        p->team_bits++;
    }
    /* Partial results are in the cache, and many of them to a result need a large team. */
    for (; is_last && p->lane_bits > 1 && reduced >> p->team_bits >= 8; p->lane_bits--)
        p->team_bits++;
    p->blocks = divisor_of(divide_up(kept, THREADS >> p->team_bits));
}

/* Sets up a pass of one slot, for nests of at most LAUNCH_UNITS, and returns its kernel. */
static along_kernel aim(along_pass *p, offless_priv_along a, bool is_last)
{
    const offless_priv_reduction *const r = &a.reduction;
    const int64_t size = (int64_t)offless_priv_type_size(r->type);
    const loading how = loading_for(&a, size);
    *p = {*r, a.from, a.to, neutral_for(r), a.kept.loop[0].stride[1], 0, 0, 0, {}, 1, {}, {}};
    if (how != NARROW)
        widen_rows(how == ROWS ? &a.reduced : &a.kept, size);
    const bool by_rows =
        offless_priv_is_faster(a.reduced.loop[0].stride[0], a.kept.loop[0].stride[0]);
    p->kept = sweep_of(&a.kept, how == NARROW ? DEPTH : 1, 32);
    p->reduced = sweep_of(&a.reduced, DEPTH, by_rows && a.reduced.loop[0].length > DEPTH ? 2 : 1);
    if (how == NARROW)
        p->apart = p->kept.step[1];
    form_teams(p, how, is_last);
    return (r->operation == REDUCE_SUM ? for_type<along_kernels, sums_along>(r->type)
                                       : for_size<along_kernels, leasts_along>(r->type))
        .by_loading[how];
}

static offless_status run(const offless_priv_along *a, int64_t slots, bool is_last,
                          offless_stream stream)
{
    along_pass p;
    const along_kernel kernel = aim(&p, *a, is_last);
    p.slots = (uint32_t)slots;
    p.slot_bytes = offless_priv_slot_bytes(a);
    return launch(kernel, "the reduction kernel", p.blocks.value * slots, THREADS, p, stream);
}

/* Each piece of the reduced nest gets `slots` of the partials. */
static offless_status run_split(const offless_priv_along *a, void *partials, int64_t pieces,
                                int64_t slots, offless_stream stream)
{
    offless_priv_along first, last;
    offless_priv_split_along(&first, &last, a, partials, pieces * slots);
    for (int64_t n = 0; n < pieces; n++, first.to += slots * offless_priv_slot_bytes(a)) {
        offless_priv_nest_piece(&first.reduced, &a->reduced, LAUNCH_UNITS, n);
        TRY(run(&first, slots, false, stream));
    }
    return run(&last, 1, true, stream);
}

/* For at most LAUNCH_UNITS results. */
static offless_status reduce_some(const offless_priv_along *a, offless_stream stream)
{
    const int64_t pieces = offless_priv_nest_pieces(&a->reduced, LAUNCH_UNITS);
    const int64_t bytes = pieces * offless_priv_slot_bytes(a);
    offless_priv_along sample = *a;
    offless_priv_nest_piece(&sample.reduced, &a->reduced, LAUNCH_UNITS, 0);
    along_pass p;
    aim(&p, sample, false);
    const int64_t busy = min(MOST_BLOCKS / p.blocks.value, (p.reduced.shares >> p.team_bits) / 4);
    const int64_t slots = max(min(busy, MOST_SCRATCH / bytes), (int64_t)1);
    if (pieces * slots == 1)
        return run(a, 1, false, stream);
    offless_priv_scratch partials;
    TRY(offless_priv_cuda_borrow(&partials, OFFLESS_DEVICE, (size_t)(slots * bytes), stream));
    return offless_priv_cuda_give_back(
        partials, run_split(a, partials.memory, pieces, slots, stream), stream);
}

offless_status offless_priv_cuda_reduce_along(const offless_priv_along *along,
                                              offless_stream stream)
{
    offless_priv_nest parts[3] = {along->kept};
    const bool stores_count = offless_priv_nest_count(&along->reduced) < WORTH_COLUMNS;
    const int count = stores_count ? offless_priv_nest_tile(parts, &along->kept) : 1;
    offless_priv_along some = *along;
    for (int i = 0; i < count; i++)
        for (int64_t n = 0; n < offless_priv_nest_pieces(&parts[i], LAUNCH_UNITS); n++) {
            offless_priv_nest_piece(&some.kept, &parts[i], LAUNCH_UNITS, n);
            TRY(reduce_some(&some, stream));
        }
    return OFFLESS_OK;
}
