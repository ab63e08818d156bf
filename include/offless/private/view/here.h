/* Private, for C: what an access knows when it stands in a kernel's body. */
#ifndef OFFLESS_PRIV_HERE_H
#define OFFLESS_PRIV_HERE_H

#include "access.h"

/* The point that a body is at, and a part of the range that holds it. */
typedef struct offless_priv_point {
    int rank;
    bool wide;
    const int64_t *first, *length;
    /* The indices in 64 bits, never having had fewer. clang cannot always tell that `i + 4` does
     * not wrap, and then gathers what it could load as one vector. */
    const int64_t *exact;
    const void *index; /* The same in the kernel's index type, as the body has them. */
} offless_priv_point;

/* A body has a parameter of this name. Elsewhere it is a function, which a parameter may hide
 * without a warning. */
static inline __attribute__((unused)) void offless_priv_here(void) {}

#define OFFLESS_PRIV_IN_BODY _Generic(offless_priv_here, void (*)(void) : 0, default : 1)
#define OFFLESS_PRIV_HERE \
    _Generic(offless_priv_here, void (*)(void) : NULL, default : offless_priv_here)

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
OFFLESS_PRIV_INLINE int64_t offless_priv_room_below(offless_dim dim, int64_t first)
{
    return (int64_t)offless_priv_as_one((uint64_t)first - (uint64_t)dim.first);
}

OFFLESS_PRIV_INLINE int64_t offless_priv_room_above(offless_dim dim, int64_t first, int64_t length)
{
    return (int64_t)(offless_priv_as_one((uint64_t)dim.first + (uint64_t)dim.length) -
                     offless_priv_as_one((uint64_t)first + (uint64_t)length));
}

/* offless_priv_term64, for an access that may stand in a body. An index that is a constant distance
 * from the point's needs no check if every point of the part finds an element there. That holds or
 * not for a whole loop, whichever array this is. */
OFFLESS_PRIV_INLINE int64_t offless_priv_term_at(const offless_priv_point *here, uint32_t code,
                                                 offless_dim dim, int d, offless_priv_index index,
                                                 offless_priv_site site)
{
    if (here == NULL || d >= here->rank || index.kind == OFFLESS_PRIV_UNSIGNED32)
        return offless_priv_term64(code, dim, d, index, site);
    const int64_t distance =
        index.kind == OFFLESS_PRIV_SIGNED32 && !here->wide
            ? (int32_t)((uint32_t)index.low - ((const uint32_t *)here->index)[d])
            : (int64_t)((uint64_t)index.value -
                        (here->wide ? ((const uint64_t *)here->index)[d]
                                    : (uint64_t)((const int32_t *)here->index)[d]));
    if (!__builtin_constant_p(distance) || distance != (int32_t)distance)
        return offless_priv_term64(code, dim, d, index, site);
    if (site.checks && (offless_priv_room_below(dim, here->first[d]) < -distance ||
                        offless_priv_room_above(dim, here->first[d], here->length[d]) < distance))
        (void)offless_priv_checked(code, dim, d, index, site);
    return (here->exact[d] + distance - dim.first) * dim.stride;
}

#endif
