/* The folds that find the least key and its first position. */
#include "reduce.cuh"

/* Most shares lose by their least key alone, or among equals by their least position. */
template <class Held, class Key>
static __device__ __forceinline__ void take_least(offless_priv_score &t, const Held &h,
                                                  const Key *keys, int shift, const pass &p)
{
    Key least = keys[0];
#pragma unroll
    for (int n = 1; n < Held::count; n++)
        least = min(least, keys[n]);
    const uint64_t key = least >> shift;
    const int64_t start = h.where.at[NEST_POSITION];
    if (key > t.total || (key == t.total && start + p.lowest >= (int64_t)t.other))
        return;
    uint32_t winners = 0;
#pragma unroll
    for (int n = 0; n < Held::count; n++)
        winners |= keys[n] == least ? 1U << n : 0;
#pragma unroll 1
    for (; winners != 0; winners &= winners - 1) {
        const uint32_t n = __ffs(winners) - 1;
        const int64_t position =
            start + n / Held::width * p.s.step[NEST_POSITION] + n % Held::width * p.apart;
        if (has_trip(p.s, h.where, n / Held::width))
            t = offless_priv_merge(KEEP_LEAST, t, {key, (uint64_t)position});
    }
}

template <class T> struct extreme_of : fold_of<extreme_of<T>, T, 1, KEEP_LEAST> {
    template <class Held>
    static __device__ __forceinline__ void fold(offless_priv_score &t, const Held &h, const pass &p)
    {
        typedef keys_of<T> k;
        const offless_priv_reduction &r = p.end.reduction;
        typename k::key keys[Held::count];
#pragma unroll
        for (int n = 0; n < Held::count; n++)
            keys[n] = max(k::of(h.a(n), r), k::raised(offless_priv_nan_key(&r)));
        take_least(t, h, keys, k::shift, p);
    }
};

/* Rounded step by step as on the CPU, so that both find the same element. */
static __device__ __noinline__ double modulus(double re, double im)
{
    const double scale = offless_priv_safe_scale(re, im);
    re *= scale;
    im *= scale;
    const double root = __dsqrt_rn(__dmul_rn(re, re) + __dmul_rn(im, im));
    return scale == 1 ? root : root / scale;
}

/* An integer type is unsigned here: inverting the signs of both keeps their distance. */
template <class T> struct distance_of : fold_of<distance_of<T>, T, 2, KEEP_LEAST> {
    typedef std::conditional_t<std::is_integral_v<T> && sizeof(T) < 8, uint32_t, uint64_t> key;

    static __device__ __forceinline__ key key_of(T a, T b, const offless_priv_reduction &r)
    {
        if constexpr (std::is_integral_v<T>) {
            const bool is_signed = offless_priv_type_family(r.type) == OFFLESS_PRIV_SIGNED;
            const key sign = (key)is_signed << (8 * sizeof(T) - 1);
            const key x = a ^ sign, y = b ^ sign;
            return (max(x, y) - min(x, y)) ^ (key)r.invert;
        } else if constexpr (is_complex<T>) {
            return offless_priv_distance_key(modulus(widened(a.re) - b.re, widened(a.im) - b.im));
        } else {
            return offless_priv_distance_key(widened(a) - widened(b));
        }
    }

    template <class Held>
    static __device__ __forceinline__ void fold(offless_priv_score &t, const Held &h, const pass &p)
    {
        key keys[Held::count];
#pragma unroll
        for (int n = 0; n < Held::count; n++)
            keys[n] = key_of(h.a(n), h.b(n), p.end.reduction);
        take_least(t, h, keys, 0, p);
    }
};

template <class T>
using unsigned_distance_of =
    distance_of<std::conditional_t<std::is_integral_v<T>, bits_of<sizeof(T)>, T>>;

kernels offless_priv_cuda_searches(const offless_priv_reduction *reduction)
{
    return reduction->operation == REDUCE_LEAST
               ? for_size<kernels, extreme_of>(reduction->type)
               : for_type<kernels, unsigned_distance_of>(reduction->type);
}
