/* Exact sums.
 *
 * A thread keeps its sum in a few doubles for as long as they hold it exactly, which on ordinary
 * data is to the end. Otherwise the terms go to the block's total in shared memory. The blocks then
 * add theirs to one in scratch. Those additions are of integers, so their order does not matter.
 */
#include "scratch.h"
#include "walk.cuh"

#include <type_traits>

#define BLOCK_THREADS 512

/* A few times what a large GPU holds at once. More would spend longer on their totals. */
#define MOST_BLOCKS 1024

/* One block adds this many shares sooner than two more launches start, with no scratch. */
#define LONE_SHARES (4 * BLOCK_THREADS)

/* ---- A block's total ----
 *
 * Shared memory adds only 32 bits atomically, so carries are passed on at once. Each lane of a warp
 * has a total of its own, in a bank of its own. A digit starts halfway, so that a carry or a borrow
 * seldom goes further than the term's own digits. */

#define HALFWAY 0x80000000U
static __shared__ uint32_t of_lane[EXACT_WORDS][32];

static __device__ __forceinline__ uint32_t *word_at(unsigned k)
{
    return &of_lane[k][threadIdx.x % 32];
}

/* Adds 1 or -1 to a digit, and what that carries to those above. */
static __device__ __noinline__ void pass_on(unsigned k, int carry)
{
    while (atomicAdd(word_at(k++), (uint32_t)carry) == (carry > 0 ? UINT32_MAX : 0)) {
    }
}

/* Adds an integer whose last digit is 0, with its least bit at that position. If `flip` is all ones
 * and not 0, takes it away, by adding its complement. */
template <int count>
static __device__ __forceinline__ void add_integer(const uint32_t (&digit)[count],
                                                   unsigned position, uint32_t flip)
{
    uint32_t *const word = word_at(position / 32);
    uint64_t carry = flip % 2;
#pragma unroll
    for (int i = 0; i < count; i++) {
        carry += __funnelshift_l(i == 0 ? 0 : digit[i - 1], digit[i], position) ^ flip;
        carry = (carry + atomicAdd(word + 32 * i, (uint32_t)carry)) >> 32;
    }
    if ((uint32_t)carry + flip != 0)
        pass_on(position / 32 + count, (int)(flip | 1));
}

/* These two take what is not finite for a huge number. No harm is done, since it is also counted,
 * and the digits then mean nothing. */
static __device__ __forceinline__ void add_term(double term)
{
    const uint64_t x = offless_priv_bits_of_double(term);
    const uint64_t integer = offless_priv_exact_integer(x);
    const uint32_t digit[] = {(uint32_t)integer, (uint32_t)(integer >> 32), 0};
    add_integer(digit, offless_priv_exact_position(x), __double2hiint(term) >> 31);
}

static __device__ __forceinline__ void add_product(double a, double b)
{
    const uint64_t x = offless_priv_bits_of_double(a);
    const uint64_t y = offless_priv_bits_of_double(b);
    const unsigned __int128 product =
        (unsigned __int128)offless_priv_exact_integer(x) * offless_priv_exact_integer(y);
    const uint32_t digit[] = {(uint32_t)product, (uint32_t)(product >> 32),
                              (uint32_t)(product >> 64), (uint32_t)(product >> 96), 0};
    add_integer(digit,
                offless_priv_exact_position(x) + offless_priv_exact_position(y) - EXACT_POINT,
                (__double2hiint(a) ^ __double2hiint(b)) >> 31);
}

static __device__ __noinline__ void add_nonzero(double term)
{
    if (term != 0)
        add_term(term);
}

static __device__ __noinline__ void count_product(double a, double b)
{
    atomicAdd(word_at(offless_priv_exact_counter(offless_priv_bits_of_double(a),
                                                 offless_priv_bits_of_double(b))),
              1);
}

/* ---- A thread's sum ---- */

/* The true sum lies in lead + down .. lead + up, so it is known while the last two are equal. */
struct bracket {
    double lead, down, up;
};

/* For terms with few bits, of which one double holds many. */
static __device__ __forceinline__ void widen_by(bracket *sum, double term)
{
    sum->down = __dadd_rd(sum->down, term);
    sum->up = __dadd_ru(sum->up, term);
}

/* For the others: `lead` takes the term, and Knuth's two-sum finds what that rounded away. */
static __device__ __forceinline__ void lead_by(bracket *sum, double term)
{
    const double next = __dadd_rn(sum->lead, term);
    const double taken = __dsub_rn(next, sum->lead);
    widen_by(sum, __dadd_rn(__dsub_rn(sum->lead, __dsub_rn(next, taken)), __dsub_rn(term, taken)));
    sum->lead = next;
}

/* An overflow, or a term that is not finite, makes the difference NaN or infinite. */
static __device__ __forceinline__ bool is_known(const bracket &sum)
{
    return __dsub_rn(sum.up, sum.down) == 0;
}

/* The terms of one type and number of operands. */
template <offless_type type, int count> struct terms_of {
    typedef std::conditional_t<type == OFFLESS_DOUBLE, double,
                               std::conditional_t<type == OFFLESS_FLOAT, float, uint16_t>>
        element;
    static constexpr int operands = count;

    /* A product of doubles takes two, and each has a sum of its own. */
    static constexpr int sums = type == OFFLESS_DOUBLE ? count : 1;

    static __device__ __forceinline__ double value(element x)
    {
        if constexpr (sizeof x == 2)
            return offless_priv_float16_to_float(type, x);
        else
            return x;
    }

    static __device__ __forceinline__ double term(element a, element b)
    {
        return count == 2 ? __dmul_rn(value(a), value(b)) : value(a);
    }

    /* Returns false if the product's error underflows. */
    static __device__ __forceinline__ bool add_to(bracket *sum, element a, element b)
    {
        const double x = term(a, b);
        if constexpr (count * sizeof a >= sizeof x)
            lead_by(sum, x);
        else
            widen_by(sum, x);
        if constexpr (sums == 2) {
            const double error = __fma_rd(a, b, -x);
            lead_by(sum + 1, error);
            return error == __fma_ru(a, b, -x);
        } else {
            return true;
        }
    }

    static __device__ __forceinline__ void add_to_block(element a, element b)
    {
        if constexpr (sums == 2)
            add_product(a, b);
        else
            add_term(term(a, b));
    }

    static __device__ __forceinline__ void count_specials(element a, element b)
    {
        if (!isfinite(value(a)) || !isfinite(value(b)))
            count_product(value(a), count == 2 ? value(b) : 1);
    }
};

/* Moves sums that are known to the block's total. */
template <int count> static __device__ __forceinline__ void empty(bracket (&sum)[count])
{
#pragma unroll
    for (int k = 0; k < count; k++) {
        if (sum[k].lead != 0 || sum[k].up != 0) {
            add_nonzero(sum[k].lead);
            add_nonzero(sum[k].up);
        }
        sum[k] = {};
    }
}

/* ---- The kernels ---- */

/* Every thread of a block calls it, and thread k gives word k of the sum. */
static __device__ __noinline__ void conclude(offless_priv_outcome outcome, void *out, int64_t mine)
{
    __shared__ int64_t word[EXACT_WORDS];
    int64_t *const total = (int64_t *)out;
    const unsigned k = threadIdx.x;
    if (k < EXACT_WORDS)
        word[k] = mine + (outcome == EXACT_ADD ? total[k] : 0);
    __syncthreads();
    if (k == 0 && outcome == EXACT_ROUND)
        *(uint64_t *)out = offless_priv_exact_round(word);
    else if (k == 0)
        offless_priv_exact_carry(word);
    __syncthreads();
    if (k < EXACT_WORDS && outcome != EXACT_ROUND)
        total[k] = word[k];
}

struct pass {
    walk w;
    offless_priv_summing summing;
    int64_t *words; /* Of the whole sum; null if a lone block concludes by itself. */
};

static constexpr __host__ __device__ int loads_for(size_t unit, int operands)
{
    return (unit == WIDEST_UNIT ? 4 : unit == 8 ? 8 : 16) / operands;
}

/* What a thread reads at once: unit i of a share, in each operand. */
template <class Terms, int width> struct reading {
    typedef typename Terms::element element;
    typedef std::conditional_t<width == 1, element, uint4> unit;
    unit of[Terms::operands];

    /* Zeros stand in for a missing unit. */
    __device__ __forceinline__ void take(const walk &w, const share &s, bool exists, int i)
    {
#pragma unroll
        for (int k = 0; k < Terms::operands; k++)
            of[k] = exists && has_unit(w, s, i) ? *unit_at<unit>(w, s, k, i) : unit{};
    }

    /* With one operand, that is also the second. */
    __device__ __forceinline__ element item(int operand, int j) const
    {
        element items[width];
        memcpy(items, &of[operand % Terms::operands], sizeof items);
        return items[j];
    }
};

/* The lanes of a warp take each branch together. Left to part, they would not meet again. */
template <class Terms, int width> static __device__ __forceinline__ void add_shares(const walk &w)
{
    typedef typename reading<Terms, width>::unit unit;
    constexpr int depth = loads_for(sizeof(unit), Terms::operands);
    bracket sum[Terms::sums] = {};

#pragma unroll 1
    for (uint32_t n = blockIdx.x * BLOCK_THREADS + threadIdx.x; __any_sync(~0U, n < w.shares);
         n += gridDim.x * BLOCK_THREADS) {
        const share s = share_of<unit>(w, n);
        reading<Terms, width> held[depth];
#pragma unroll
        for (int i = 0; i < depth; i++)
            held[i].take(w, s, n < w.shares, i);

        bracket next[Terms::sums];
        memcpy(next, sum, sizeof sum);
        bool known = true;
#pragma unroll
        for (int i = 0; i < depth * width; i++)
            known &= Terms::add_to(next, held[i / width].item(0, i % width),
                                   held[i / width].item(1, i % width));
        if (__all_sync(~0U, known && is_known(next[0]) && is_known(next[Terms::sums - 1]))) {
            memcpy(sum, next, sizeof sum);
            continue;
        }

        empty(sum);
        const bool suspect = __any_sync(~0U, !isfinite(next[0].up));
        /* Narrower elements are read again, since nvcc would keep each one as a double. */
        constexpr bool kept = sizeof(typename Terms::element) == sizeof(double);
#pragma unroll(kept ? depth : 1)
        for (int i = 0; i < depth; i++) {
            reading<Terms, width> r;
            if constexpr (kept)
                r = held[i];
            else
                r.take(w, s, n < w.shares, i);
#pragma unroll
            for (int j = 0; j < width; j++)
                Terms::add_to_block(r.item(0, j), r.item(1, j));
            if (suspect)
#pragma unroll
                for (int j = 0; j < width; j++)
                    Terms::count_specials(r.item(0, j), r.item(1, j));
        }
    }
    empty(sum);
}

template <class Terms, int width>
static __global__ void __launch_bounds__(BLOCK_THREADS, 2) add_pass(const __grid_constant__ pass p)
{
    for (unsigned k = threadIdx.x / 32; k < EXACT_WORDS; k += BLOCK_THREADS / 32)
        *word_at(k) = HALFWAY;
    __syncthreads();
    add_shares<Terms, width>(p.w);
    __syncthreads();

    const unsigned k = threadIdx.x;
    int64_t mine = 0;
    if (k < EXACT_WORDS)
        for (unsigned lane = 0; lane < 32; lane++)
            mine += (int32_t)(of_lane[k][(k + lane) % 32] - HALFWAY);
    if (p.words == NULL)
        conclude(p.summing.outcome, p.summing.out, mine);
    else if (mine != 0)
        atomicAdd((unsigned long long *)&p.words[k], (unsigned long long)mine);
}

struct last_pass {
    offless_priv_outcome outcome;
    void *out;
    const int64_t *words;
};

static __global__ void conclude_words(const __grid_constant__ last_pass p)
{
    conclude(p.outcome, p.out, threadIdx.x < EXACT_WORDS ? p.words[threadIdx.x] : 0);
}

/* ---- Choosing and launching them ---- */

typedef void (*pass_kernel)(pass);

template <class Terms> static pass_kernel kernel_of(int64_t unit)
{
    return unit == WIDEST_UNIT ? add_pass<Terms, WIDEST_UNIT / sizeof(typename Terms::element)>
                               : add_pass<Terms, 1>;
}

template <int operands> static pass_kernel kernel_for(offless_type type, int64_t unit)
{
    switch (type) {
    case OFFLESS_DOUBLE: return kernel_of<terms_of<OFFLESS_DOUBLE, operands>>(unit);
    case OFFLESS_FLOAT: return kernel_of<terms_of<OFFLESS_FLOAT, operands>>(unit);
    case OFFLESS_HALF: return kernel_of<terms_of<OFFLESS_HALF, operands>>(unit);
    default: return kernel_of<terms_of<OFFLESS_BFLOAT16, operands>>(unit);
    }
}

static offless_priv_plan widest(const offless_priv_plan &plan)
{
    offless_priv_plan wide = plan;
    offless_priv_widen(&wide, WIDEST_UNIT);
    return wide.unit == WIDEST_UNIT ? wide : plan;
}

/* Short rows, and operands in different orders, are best walked as a copy would walk them. */
static walk walk_for(const offless_priv_summing *s, const offless_priv_plan *plan)
{
    const int depth = loads_for(plan->unit, s->operands);
    const walk as_copied = walk_to_write(plan, depth);
    return as_copied.deep != 0 ? as_copied : walk_of(plan, depth, false);
}

static offless_status launch_pass(const pass &p, int64_t unit, offless_stream stream)
{
    const offless_type type = p.summing.type;
    const int64_t blocks = min(divide_up(p.w.shares, BLOCK_THREADS), (int64_t)MOST_BLOCKS);
    return launch(p.summing.operands == 2 ? kernel_for<2>(type, unit) : kernel_for<1>(type, unit),
                  "the exact sum's kernel", p.words != NULL ? blocks : 1, BLOCK_THREADS, p, stream);
}

static offless_status launch_last(const last_pass &p, offless_stream stream)
{
    return launch(conclude_words, "the exact sum's last kernel", 1, THREADS, p, stream);
}

/* A launch adds less than 2^48 to a word, so the carries are passed on long before they must be. */
static offless_status add_plan(int64_t *words, const offless_priv_summing *s,
                               const offless_priv_plan &plan, offless_stream stream)
{
    offless_priv_plan piece;
    for (int64_t n = 0; offless_priv_piece(&piece, &plan, LAUNCH_UNITS, n); n++) {
        if (n != 0)
            TRY(launch_last({EXACT_SET, words, words}, stream));
        TRY(launch_pass({walk_for(s, &piece), *s, words}, piece.unit, stream));
    }
    return OFFLESS_OK;
}

/* Adds a long run as its ends and a middle that is aligned, and any other plan whole. */
static offless_status add_parts(int64_t *words, const offless_priv_summing *s,
                                const offless_priv_plan *plan, offless_stream stream)
{
    TRY(CUDA(cudaMemsetAsync, words, 0, EXACT_WORDS * sizeof *words, stream));
    const int64_t length = plan->length[0];
    int64_t cut[] = {0, 0, length, length};
    if (offless_priv_is_one_run(plan))
        (void)cut_ends(cut, plan->data[0], length, plan->unit);
    for (int i = 0; i < 3; i++) {
        offless_priv_plan part = *plan;
        offless_priv_keep(&part, 0, cut[i], cut[i + 1] - cut[i]);
        if (cut[i] != cut[i + 1])
            TRY(add_plan(words, s, widest(part), stream));
    }
    return launch_last({s->outcome, s->out, words}, stream);
}

offless_status offless_priv_cuda_exact(const offless_priv_summing *s, const offless_priv_plan *plan,
                                       offless_stream stream)
{
    const offless_priv_plan whole = widest(*plan);
    if (offless_priv_units(&whole) <= LAUNCH_UNITS) {
        const pass lone = {walk_for(s, &whole), *s, NULL};
        if (lone.w.shares <= LONE_SHARES)
            return launch_pass(lone, whole.unit, stream);
    }
    offless_priv_scratch words;
    TRY(offless_priv_cuda_borrow(&words, OFFLESS_DEVICE, EXACT_WORDS * sizeof(int64_t), stream));
    return offless_priv_cuda_give_back(words, add_parts((int64_t *)words.memory, s, plan, stream),
                                       stream);
}
