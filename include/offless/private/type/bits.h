/* Private: a float or a double as its bits, and back, on the host and the device. */
#ifndef OFFLESS_PRIV_BITS_H
#define OFFLESS_PRIV_BITS_H

#include "../base/compiler.h"

OFFLESS_PRIV_INLINE float offless_priv_float_of_bits(uint32_t bits)
{
#ifdef OFFLESS_PRIV_DEVICE
    return __uint_as_float(bits);
#else
    float value = 0;
    __builtin_memcpy(&value, &bits, sizeof value);
    return value;
#endif
}

OFFLESS_PRIV_INLINE uint32_t offless_priv_bits_of_float(float value)
{
#ifdef OFFLESS_PRIV_DEVICE
    return __float_as_uint(value);
#else
    uint32_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return bits;
#endif
}

OFFLESS_PRIV_INLINE uint64_t offless_priv_bits_of_double(double value)
{
#ifdef OFFLESS_PRIV_DEVICE
    return (uint64_t)__double_as_longlong(value);
#else
    uint64_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return bits;
#endif
}

OFFLESS_PRIV_INLINE double offless_priv_double_of_bits(uint64_t bits)
{
#ifdef OFFLESS_PRIV_DEVICE
    return __longlong_as_double((long long)bits);
#else
    double value = 0;
    __builtin_memcpy(&value, &bits, sizeof value);
    return value;
#endif
}

/* total + term, for a total that is held as a double's bits. */
OFFLESS_PRIV_INLINE uint64_t offless_priv_plus(uint64_t total, double term)
{
    return offless_priv_bits_of_double(offless_priv_double_of_bits(total) + term);
}

OFFLESS_PRIV_INLINE uint64_t offless_priv_add_reals(uint64_t a, uint64_t b)
{
    return offless_priv_plus(a, offless_priv_double_of_bits(b));
}

#endif
