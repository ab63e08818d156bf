/* A reduction, as the CPU and the kernels both see it.
 *
 * Every total is 64 bits: an integer, a double's bits, or a key. A key is an element's bits, turned
 * so that the wanted element has the least key as an unsigned number. So one minimum serves both
 * directions and every type of a size, and its result does not depend on the order.
 */
#ifndef LIB_PLAN_REDUCTION_H
#define LIB_PLAN_REDUCTION_H

#include "plan.h"

typedef enum offless_priv_operation {
    REDUCE_SUM,
    REDUCE_DOT,
    REDUCE_LEAST,
    REDUCE_EQUAL
} offless_priv_operation;

typedef struct offless_priv_reduction {
    offless_priv_operation operation;
    offless_type type; /* Of a unit: an integer type, float or double. */
    size_t result_size;
    uint64_t identity;
    /* For REDUCE_LEAST. The bits to invert in every element, and also in a negative one; and the
     * greatest magnitude that is not a NaN. The last two are 0 for integers. */
    uint64_t invert, magnitude, infinity;
} offless_priv_reduction;

/* The key of `bits`, which has the unsigned type T, whose element has its sign in bit `top`. A NaN
 * gets key 0, which no other floating-point value has. */
#define REDUCE_KEY(T, reduction, bits, top)                          \
    (((bits) & (T)(reduction)->magnitude) > (T)(reduction)->infinity \
         ? (T)0                                                      \
         : (T)((bits) ^ (T)(reduction)->invert ^                     \
               (((T)0 - ((bits) >> (top))) & (T)(reduction)->magnitude)))

/* Writes the result that a total stands for, to an address of any alignment. */
OFFLESS_PRIV_INLINE void
offless_priv_conclude(void *result, const offless_priv_reduction *reduction, uint64_t total)
{
    if (reduction->operation == REDUCE_LEAST) {
        const bool is_nan = reduction->magnitude != 0 && total == 0;
        total ^= reduction->invert;
        total ^= total > reduction->magnitude ? reduction->magnitude : 0;
        if (is_nan)
            total = reduction->infinity | reduction->infinity >> 1;
    }
    /* Little-endian, as every host of CUDA is. */
#ifndef __CUDACC__
    if (reduction->result_size == sizeof total) {
        __builtin_memcpy(result, &total, sizeof total);
        return;
    }
#endif
    for (size_t i = 0; i < reduction->result_size; i++)
        ((unsigned char *)result)[i] = (unsigned char)(total >> 8 * i);
}

#ifndef __cplusplus
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "liboffless needs a little-endian host");
#endif

#endif
