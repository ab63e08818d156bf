/* Reductions. Each block folds its shares into one partial total, and a last block folds those.
 * The plan alone decides which values meet in which order, so every run gives the same bits.
 * CUB's reduction would find the address of each element of a strided region on its own. */
#include "scratch.h"
#include "walk.cuh"

#include <string.h>
#include <type_traits>

/* Several times what a GPU holds at once, so that its multiprocessors finish together. */
#define MOST_BLOCKS 4096
#define LAST_THREADS 1024

/* One large block folds this many shares sooner than a second launch starts, with no scratch.
 * With more threads, some folds would run short of registers. */
#define LONE_THREADS 512
#define LONE_SHARES (6 * LONE_THREADS)

/* From this many bytes, a row that starts or ends off a 16-byte boundary repays two more launches
 * for its ends, which let the rest be read in wide loads. */
#define WORTH_TRIMMING ((int64_t)16 << 20)

/* ---- How totals combine. ---- */

struct add_integers {
    __device__ uint64_t operator()(uint64_t a, uint64_t b) const
    {
        return a + b;
    }
};

struct add_doubles {
    __device__ uint64_t operator()(uint64_t a, uint64_t b) const
    {
        return (uint64_t)__double_as_longlong(__longlong_as_double((long long)a) +
                                              __longlong_as_double((long long)b));
    }
};

struct keep_least {
    __device__ uint64_t operator()(uint64_t a, uint64_t b) const
    {
        return a < b ? a : b;
    }
};

/* ---- How a thread folds elements of type T into its total. ---- */

template <class T> constexpr bool is_real = std::is_same_v<T, float> || std::is_same_v<T, double>;

template <class T, int count> struct sum_of {
    typedef T element;
    typedef std::conditional_t<is_real<T>, double, uint64_t> total;
    typedef std::conditional_t<is_real<T>, add_doubles, add_integers> combine;
    static constexpr int operands = count;
    static __device__ total fold(total sum, T a, T b, const offless_priv_reduction *)
    {
        return sum + (count == 2 ? (total)a * (total)b : (total)a);
    }
};

template <class T> struct least_of {
    typedef T element;
    typedef std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t> total;
    typedef keep_least combine;
    static constexpr int operands = 1;
    static __device__ total fold(total least, T a, T, const offless_priv_reduction *reduction)
    {
        const total bits = a;
        const total key = REDUCE_KEY(total, reduction, bits, 8 * sizeof(T) - 1);
        return key < least ? key : least;
    }
};

template <class T> struct equality_of {
    typedef T element;
    typedef uint32_t total;
    typedef keep_least combine;
    static constexpr int operands = 2;
    static __device__ total fold(total equal, T a, T b, const offless_priv_reduction *)
    {
        return a == b ? equal : 0;
    }
};

/* ---- The kernels. ---- */

/* Thread 0 gets the block's total. The block is whole warps. */
template <class Combine> static __device__ uint64_t fold_block(uint64_t total, uint64_t identity)
{
    __shared__ uint64_t of_warp[LAST_THREADS / 32];
    for (int apart = 16; apart > 0; apart /= 2)
        total = Combine()(total, __shfl_down_sync(~0U, total, apart));
    if (threadIdx.x % 32 == 0)
        of_warp[threadIdx.x / 32] = total;
    __syncthreads();
    if (threadIdx.x >= 32)
        return total;
    total = threadIdx.x < blockDim.x / 32 ? of_warp[threadIdx.x] : identity;
    for (int apart = 16; apart > 0; apart /= 2)
        total = Combine()(total, __shfl_down_sync(~0U, total, apart));
    return total;
}

template <class T, int count> struct alignas(count * sizeof(T)) packet {
    T item[count];
};

static constexpr __host__ __device__ int depth_for(size_t unit, int operands)
{
    return (unit == WIDEST_UNIT ? 4 : 16) / operands;
}

struct pass {
    walk w;
    offless_priv_reduction reduction;
    uint64_t *partials; /* One a block; null if a lone block writes the result itself. */
    void *result;
};

template <class Fold, int width>
static __global__ void __launch_bounds__(LONE_THREADS) fold_shares(const __grid_constant__ pass p)
{
    typedef packet<typename Fold::element, width> unit;
    constexpr int depth = depth_for(sizeof(unit), Fold::operands);
    constexpr int other = Fold::operands - 1;
    /* Where the total is a double, the identity is 0. */
    typename Fold::total total = (typename Fold::total)p.reduction.identity;

#pragma unroll 1
    for (uint32_t n = blockIdx.x * blockDim.x + threadIdx.x; n < p.w.shares;
         n += gridDim.x * blockDim.x) {
        const share s = share_of<unit>(p.w, n);
        unit held[Fold::operands][depth] = {};
#pragma unroll
        for (int i = 0; i < depth; i++)
            for (int k = 0; k < Fold::operands; k++)
                if (has_unit(p.w, s, i))
                    held[k][i] = *unit_at<unit>(p.w, s, k, i);
#pragma unroll
        for (int i = 0; i < depth; i++) {
            typename Fold::total next = total;
            for (int j = 0; j < width; j++)
                next = Fold::fold(next, held[0][i].item[j], held[other][i].item[j], &p.reduction);
            /* Zeros stand in for missing units, and change nothing but a minimum. */
            total = !std::is_same_v<Fold, least_of<typename Fold::element>> || has_unit(p.w, s, i)
                        ? next
                        : total;
        }
    }

    uint64_t bits = 0;
    memcpy(&bits, &total, sizeof total);
    bits = fold_block<typename Fold::combine>(bits, p.reduction.identity);
    if (threadIdx.x != 0)
        return;
    if (p.partials != NULL)
        p.partials[blockIdx.x] = bits;
    else
        offless_priv_conclude(p.result, &p.reduction, bits);
}

struct last_pass {
    offless_priv_reduction reduction;
    uint64_t *partials;
    uint32_t count;
    void *result; /* Null to leave the total in partials[0]. */
};

template <class Combine>
static __global__ void __launch_bounds__(LAST_THREADS)
    fold_partials(const __grid_constant__ last_pass p)
{
    uint64_t total = p.reduction.identity;
#pragma unroll 4
    for (uint32_t i = threadIdx.x; i < p.count; i += LAST_THREADS)
        total = Combine()(total, p.partials[i]);
    total = fold_block<Combine>(total, p.reduction.identity);
    if (threadIdx.x != 0)
        return;
    if (p.result != NULL)
        offless_priv_conclude(p.result, &p.reduction, total);
    else
        p.partials[0] = total;
}

/* ---- Choosing and launching them. ---- */

struct kernels {
    void (*narrow)(pass); /* Loads an element at a time. */
    void (*wide)(pass);   /* Loads 16 bytes at a time. */
    void (*last)(last_pass);
    int operands;
};

template <class Fold> static kernels kernels_of()
{
    return {fold_shares<Fold, 1>, fold_shares<Fold, WIDEST_UNIT / sizeof(typename Fold::element)>,
            fold_partials<typename Fold::combine>, Fold::operands};
}

template <size_t size>
using bits_of = std::conditional_t<
    size == 1, uint8_t,
    std::conditional_t<size == 2, uint16_t, std::conditional_t<size == 4, uint32_t, uint64_t>>>;

/* Where an operation looks only at the bits, the types of one size share their kernels. */
template <class T> static kernels kernels_for(offless_priv_operation operation)
{
    typedef bits_of<sizeof(T)> bits;
    typedef std::conditional_t<is_real<T> || sizeof(T) < sizeof(uint64_t), T, bits> term;
    switch (operation) {
    case REDUCE_SUM: return kernels_of<sum_of<term, 1>>();
    case REDUCE_DOT: return kernels_of<sum_of<term, 2>>();
    case REDUCE_LEAST: return kernels_of<least_of<bits>>();
    default: return kernels_of<equality_of<std::conditional_t<is_real<T>, T, bits>>>();
    }
}

/* A unit is never of the last three families. */
#define CASE_REAL(type, T) \
    case type:             \
        return kernels_for<T>(r->operation);
#define CASE_BOOLEAN CASE_REAL
#define CASE_SIGNED CASE_REAL
#define CASE_UNSIGNED CASE_REAL
#define CASE_COMPLEX(type, T)
#define CASE_FLOAT16(type, T)
#define CASE_VECTOR(type, T)
#define CASE_EXTENDED(type, T)
#define CASE(type, number, family, size, part, parts, name) CASE_##family(type, part)

static kernels choose_kernels(const offless_priv_reduction *r)
{
    switch (r->type) {
        OFFLESS_PRIV_TYPES(CASE)
    default: return {};
    }
}

/* Divides a plan into at most three, of which as much as possible has the widest unit. */
static int divide(offless_priv_plan parts[3], const offless_priv_plan *plan)
{
    const int64_t unit = plan->unit;
    const int64_t length = plan->length[0];
    int64_t cut[] = {0, 0, length, length};
    if (offless_priv_is_contiguous(plan, 0) && offless_priv_is_contiguous(plan, 1) &&
        length * unit >= WORTH_TRIMMING) {
        cut[1] = (int64_t)((0 - (uintptr_t)plan->data[0]) % WIDEST_UNIT) / unit;
        cut[2] = length - (length - cut[1]) % (WIDEST_UNIT / unit);
    }
    int count = 0;
    for (int i = 0; i < 3; i++) {
        if (cut[i] == cut[i + 1])
            continue;
        offless_priv_plan part = *plan;
        part.length[0] = cut[i + 1] - cut[i];
        part.data[0] += cut[i] * unit;
        part.data[1] += cut[i] * unit;
        parts[count] = part;
        offless_priv_widen(&part, WIDEST_UNIT);
        if (part.unit == WIDEST_UNIT)
            parts[count] = part;
        count++;
    }
    return count;
}

static walk walk_for(const offless_priv_plan *plan, const kernels *k)
{
    return walk_of(plan, depth_for(plan->unit, k->operands), false);
}

static offless_status launch_pass(const kernels *k, const offless_priv_plan *plan, uint32_t blocks,
                                  unsigned threads, const pass *p, offless_stream stream)
{
    return launch(plan->unit == WIDEST_UNIT ? k->wide : k->narrow, "the reduction kernel", blocks,
                  threads, *p, stream);
}

/* `partials` has room for two full launches. When it runs short, its totals are folded into one. */
static offless_status reduce_parts(last_pass last, const kernels *k, const offless_priv_plan *parts,
                                   int count, offless_stream stream)
{
    offless_priv_plan piece;
    for (int i = 0; i < count; i++)
        for (int64_t n = 0; offless_priv_piece(&piece, &parts[i], LAUNCH_UNITS, n); n++) {
            const walk w = walk_for(&piece, k);
            const uint32_t blocks =
                (uint32_t)min(divide_up(w.shares, THREADS), (int64_t)MOST_BLOCKS);
            if (last.count + blocks > 2 * MOST_BLOCKS) {
                const last_pass early = {last.reduction, last.partials, last.count, NULL};
                TRY(launch(k->last, "the reduction kernel", 1, LAST_THREADS, early, stream));
                last.count = 1;
            }
            const pass p = {w, last.reduction, last.partials + last.count, NULL};
            TRY(launch_pass(k, &piece, blocks, THREADS, &p, stream));
            last.count += blocks;
        }
    return launch(k->last, "the reduction kernel", 1, LAST_THREADS, last, stream);
}

offless_status offless_priv_cuda_reduce(void *result, const offless_priv_reduction *reduction,
                                        const offless_priv_plan *plan, offless_stream stream)
{
    const kernels k = choose_kernels(reduction);
    offless_priv_plan parts[3];
    const int count = divide(parts, plan);
    if (count == 1 && offless_priv_units(parts) <= LAUNCH_UNITS) {
        const pass p = {walk_for(parts, &k), *reduction, NULL, result};
        const int64_t threads = min(divide_up(p.w.shares, 32) * 32, (int64_t)LONE_THREADS);
        if (p.w.shares <= LONE_SHARES)
            return launch_pass(&k, parts, 1, (unsigned)threads, &p, stream);
    }
    offless_priv_scratch partials;
    TRY(offless_priv_cuda_borrow(&partials, OFFLESS_DEVICE, 2 * MOST_BLOCKS * sizeof(uint64_t),
                                 stream));
    const last_pass last = {*reduction, (uint64_t *)partials.memory, 0, result};
    return offless_priv_cuda_give_back(partials, reduce_parts(last, &k, parts, count, stream),
                                       stream);
}
