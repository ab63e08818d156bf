/* Private, for C: what an access knows when it stands in a kernel's body. */
#ifndef OFFLESS_PRIV_HERE_H
#define OFFLESS_PRIV_HERE_H

#include "access.h"

/* For each index d, a body has four parameters that the user does not see:
 *
 *   offless_priv_point_d   the index, as the body has it
 *   offless_priv_exact_d   the same in 64 bits, never having had fewer. clang cannot always tell
 * that `i + 4` does not wrap, and then gathers what it could load as one vector.
 *   offless_priv_first_d, offless_priv_length_d   a part of the range that holds the point
 *
 * They are not a struct, which gcc -Og would write out at every point. Elsewhere the names are
 * functions, which a parameter may hide without a warning. */
/* clang-format off */
#define OFFLESS_PRIV_STAND_IN(name) static inline __attribute__((unused)) void name(void) {}
#define OFFLESS_PRIV_STAND_INS(unused, after, d)                                                \
    OFFLESS_PRIV_STAND_IN(offless_priv_point_##d) OFFLESS_PRIV_STAND_IN(offless_priv_exact_##d) \
    OFFLESS_PRIV_STAND_IN(offless_priv_first_##d) OFFLESS_PRIV_STAND_IN(offless_priv_length_##d)
OFFLESS_PRIV_EACH(OFFLESS_PRIV_STAND_INS, ~, 0, 1, 2, 3, 4, 5, 6)

/* The bits of the body's index d; 0 if it has none, or this is no body. */
#define OFFLESS_PRIV_POINT_BITS(d) \
    _Generic(offless_priv_point_##d, int32_t: 32, int64_t: 64, default: 0)
#define OFFLESS_PRIV_IN_BODY OFFLESS_PRIV_POINT_BITS(0)
/* clang-format on */

/* In a body, a view that is const is an input, and its elements are read-only. */
#define OFFLESS_PRIV_IS_INPUT(a) (OFFLESS_PRIV_IN_BODY && OFFLESS_PRIV_IS_CONST((__typeof__(a) *)0))
#define OFFLESS_PRIV_GUARDED(is_input, pointer) \
    __typeof__(__builtin_choose_expr(is_input, (const __typeof__(*(pointer)) *)0, pointer))

/* x, in a way that keeps clang from regrouping a sum with the one that it goes into. */
OFFLESS_PRIV_INLINE uint64_t offless_priv_as_one(uint64_t x)
{
#ifdef __clang__
    __asm__("" : "+r"(x));
#endif
    return x;
}

/* How many indices of a dimension lie before and after first .. first + length - 1. The arithmetic
 * wraps, which keeps compilers from rewriting comparisons of it into ones they cannot relate. */
OFFLESS_PRIV_INLINE int64_t offless_priv_room_below(int64_t dim_first, int64_t first)
{
    return (int64_t)offless_priv_as_one((uint64_t)first - (uint64_t)dim_first);
}

OFFLESS_PRIV_INLINE int64_t offless_priv_room_above(int64_t dim_first, int64_t dim_length,
                                                    int64_t first, int64_t length)
{
    return (int64_t)(offless_priv_as_one((uint64_t)dim_first + (uint64_t)dim_length) -
                     offless_priv_as_one((uint64_t)first + (uint64_t)length));
}

/* Whether the compiler optimises in earnest. -Og has no macro, and would ask at every point what is
 * the same for a whole loop. It shows in not seeing that `zero` is. Either answer is safe. */
OFFLESS_PRIV_INLINE bool offless_priv_is_thorough(uint64_t any)
{
#ifdef __clang__
    uint32_t cells[2];
    cells[any & 1] = 0;
    const unsigned char zero = ((const unsigned char *)&cells[any & 1])[1];
#else
    const uint64_t even = any << 1;
    const uint64_t multiple = even * any;
    const uint64_t zero = multiple & 1;
#endif
    return __builtin_constant_p(zero);
}

/* The value of an index in a body, checked if `checks`. `apart` is its distance from the point's,
 * in wrapping arithmetic. If that is a constant, it needs no check where every point of the part
 * finds an element. That holds or not for a whole loop, whichever array this is. */
OFFLESS_PRIV_INLINE int64_t offless_priv_index_at(int64_t value, int64_t apart, int64_t exact,
                                                  int64_t part_first, int64_t part_length,
                                                  int64_t first, int64_t length, int d, bool checks,
                                                  const char *site)
{
    if (__builtin_constant_p(apart) && apart == (int32_t)apart) {
        const bool thorough = offless_priv_is_thorough((uint64_t)part_first);
        if (checks && thorough &&
            (offless_priv_room_below(first, part_first) < -apart ||
             offless_priv_room_above(first, length, part_first, part_length) < apart)) {
            if (OFFLESS_PRIV_IS_OUTSIDE(value, first, length))
                offless_priv_fail64(site, value, first, length, d);
        }
        /* As one condition, which gcc -Og does not test twice for the same index. */
        if (checks &&
            ((int)OFFLESS_PRIV_IS_OUTSIDE(exact + apart, first, length) & (1 - (int)thorough)))
            offless_priv_fail64(site, exact + apart, first, length, d);
        return exact + apart;
    }
    if (checks && OFFLESS_PRIV_IS_OUTSIDE(value, first, length))
        offless_priv_fail64(site, value, first, length, d);
    return value;
}

#endif
