/* How threads share a nest, and read it.
 *
 * One loop is the deep one. It gets `across` threads, and each takes up to `depth` of its trips,
 * `across` apart; every other loop gets a thread for each trip. A thread so has several loads in
 * flight and finds its address once for all of them, however short the rows are.
 */
#ifndef KERNELS_REDUCE_SWEEP_CUH
#define KERNELS_REDUCE_SWEEP_CUH

#include "launch.cuh"

#include <string.h>
#include <type_traits>

/* Several times what a GPU holds at once, so that its multiprocessors finish together. */
#define MOST_BLOCKS 4096

struct sweep {
    int rank, deep;
    uint32_t shares;         /* What one thread takes at a time is a share. */
    uint32_t length, across; /* Of the deep loop. */
    int64_t start[3];
    int64_t step[3]; /* Between the trips of a share. */
    struct {
        divisor threads;
        int64_t stride[3];
    } loop[NEST_RANK];
};

/* For a nest of at most LAUNCH_UNITS. The deep loop is the first that fills its shares about as
 * well as any, and leaves `lanes` neighbouring threads on neighbouring trips. */
static inline sweep sweep_of(const offless_priv_nest *nest, int depth, int lanes)
{
    sweep s = {};
    double best = 0;
    int64_t inner = 1;
    for (int d = 0; d < nest->rank; inner *= nest->loop[d++].length) {
        const int64_t length = nest->loop[d].length;
        const int64_t across = divide_up(length, depth);
        const double merit =
            (double)length / (double)across * (double)min(inner * across, (int64_t)lanes);
        if (merit > 1.1 * best) {
            best = merit;
            s.deep = d;
            s.length = (uint32_t)length;
            s.across = (uint32_t)across;
        }
    }
    s.rank = nest->rank;
    s.shares = (uint32_t)(inner / s.length * s.across);
    for (int d = 0; d < nest->rank; d++) {
        s.loop[d].threads = divisor_of(d == s.deep ? s.across : nest->loop[d].length);
        memcpy(s.loop[d].stride, nest->loop[d].stride, sizeof s.loop[d].stride);
    }
    for (int k = 0; k < 3; k++) {
        s.start[k] = nest->start[k];
        s.step[k] = s.across * nest->loop[s.deep].stride[k];
    }
    return s;
}

/* Whether operand k, at `base`, starts on a 16-byte boundary wherever the loops from `first` on
 * take it. */
static inline bool stays_aligned(const offless_priv_nest *nest, int first, int k, uintptr_t base)
{
    uint64_t bits = base + (uint64_t)nest->start[k];
    for (int d = first; d < nest->rank; d++)
        bits |= (uint64_t)nest->loop[d].stride[k];
    return bits % WIDEST_UNIT == 0;
}

/* Whether its rows, of elements of `size` bytes, can be read 16 bytes at a time. */
static inline bool has_wide_rows(const offless_priv_nest *nest, int k, uintptr_t base, int64_t size)
{
    return nest->loop[0].stride[k] == size && nest->loop[0].length * size % WIDEST_UNIT == 0 &&
           stays_aligned(nest, 1, k, base);
}

/* Makes a trip of the innermost loop 16 bytes. */
static inline void widen_rows(offless_priv_nest *nest, int64_t size)
{
    nest->loop[0].length /= WIDEST_UNIT / size;
    for (int k = 0; k < 3; k++)
        nest->loop[0].stride[k] *= WIDEST_UNIT / size;
}

struct portion {
    int64_t at[3]; /* Of its first trip. */
    uint32_t left; /* Of the deep loop, from there. */
};

static __device__ __forceinline__ portion portion_of(const sweep &s, uint32_t share)
{
    portion p = {{s.start[0], s.start[1], s.start[2]}, 0};
#pragma unroll 1
    for (int d = 0; d < s.rank; d++) {
        const uint32_t index = take_digit(&share, s.loop[d].threads);
        for (int k = 0; k < 3; k++)
            p.at[k] += index * s.loop[d].stride[k];
        p.left = d == s.deep ? s.length - index : p.left;
    }
    return p;
}

static __device__ __forceinline__ bool has_trip(const sweep &s, const portion &p, int i)
{
    return i * s.across < p.left;
}

/* ---- Elements ---- */

template <offless_type type> struct float16_of {
    uint16_t bits;
};
template <class Part> struct complex_of {
    Part re, im;
};

template <class T> constexpr bool is_complex = false;
template <class Part> constexpr bool is_complex<complex_of<Part>> = true;

/* The C++ type that stands for each family, from OFFLESS_PRIV_TYPES' `type` and `part`. */
#define ELEMENT_BOOLEAN(type, part) part
#define ELEMENT_SIGNED(type, part) std::conditional_t<sizeof(part) == 8, uint64_t, part>
#define ELEMENT_UNSIGNED(type, part) part
#define ELEMENT_REAL(type, part) part
#define ELEMENT_FLOAT16(type, part) float16_of<type>
#define ELEMENT_COMPLEX(type, part) complex_of<part>
#define ELEMENT_VECTOR(type, part) void
#define ELEMENT_EXTENDED(type, part) void

/* Choice<T>::get() for the elements of `type`, or nothing where kernels have no such numbers. */
template <class Kernels, template <class> class Choice> static Kernels for_type(offless_type of)
{
#define FOR_TYPE_CASE(type, number, family, size, part, parts, name) \
    if constexpr (!std::is_void_v<ELEMENT_##family(type, part)>)     \
        if (of == (type))                                            \
            return Choice<ELEMENT_##family(type, part)>::get();
    OFFLESS_PRIV_TYPES(FOR_TYPE_CASE)
    return {};
}

/* The same where only the bits count, so that the types of one size share their kernels. */
template <class Kernels, template <class> class Choice> static Kernels for_size(offless_type of)
{
    switch (offless_priv_type_size(of)) {
    case 1: return Choice<uint8_t>::get();
    case 2: return Choice<uint16_t>::get();
    case 4: return Choice<uint32_t>::get();
    default: return Choice<uint64_t>::get();
    }
}

template <class T> static __device__ __forceinline__ auto widened(T x)
{
    return (std::conditional_t<std::is_integral_v<T>, uint64_t, double>)x;
}

template <offless_type type> static __device__ __forceinline__ double widened(float16_of<type> x)
{
    return offless_priv_float16_to_float(type, x.bits);
}

static __device__ __forceinline__ uint64_t plus(uint64_t total, uint64_t term)
{
    return total + term;
}

static __device__ __forceinline__ uint64_t plus(uint64_t total, double term)
{
    return offless_priv_plus(total, term);
}

/* What one load gets: an element, or 16 bytes of them. */
template <class T, bool wide> struct packet {
    static constexpr int width = wide ? WIDEST_UNIT / sizeof(T) : 1;
    std::conditional_t<wide, uint4, T> raw;

    /* Where there is nothing to load, it gets `neutral`, which changes no total. */
    __device__ __forceinline__ void load(bool exists, const char *address, uint64_t neutral)
    {
        const uint64_t twice[2] = {neutral, neutral};
        memcpy(&raw, twice, sizeof raw);
        if (exists)
            raw = *(const decltype(raw) *)address;
    }

    __device__ __forceinline__ T operator[](int j) const
    {
        if constexpr (wide) {
            uint32_t words[4] = {raw.x, raw.y, raw.z, raw.w};
            uint32_t *const word = &words[j * sizeof(T) / 4];
            *word >>= j * sizeof(T) % 4 * 8;
            T element;
            memcpy(&element, word, sizeof element);
            return element;
        } else {
            return raw;
        }
    }
};

/* The element that changes no total, repeated to 64 bits. */
static inline uint64_t neutral_for(const offless_priv_reduction *r)
{
    uint64_t bits = r->operation == REDUCE_LEAST ? offless_priv_key_to_element(r, r->identity) : 0;
    for (size_t size = offless_priv_type_size(r->type); size < sizeof bits; size *= 2)
        bits |= bits << 8 * size;
    return bits;
}

/* The keys of the unsigned type T, worked out at the top of a register. */
template <class T> struct keys_of {
    typedef std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t> key;
    static constexpr int shift = 8 * (sizeof(key) - sizeof(T));

    static __device__ __forceinline__ key raised(uint64_t bits)
    {
        return (key)bits << shift;
    }
    static __device__ __forceinline__ key of(T element, const offless_priv_reduction &r)
    {
        const key bits = raised(element);
        return REDUCE_KEY(key, bits, raised(r.flip), raised(r.invert),
                          raised(offless_priv_nans(&r)));
    }
};

#endif
