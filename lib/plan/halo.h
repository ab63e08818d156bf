/* A halo fill, as the CPU and the kernel both see it. */
#ifndef LIB_PLAN_HALO_H
#define LIB_PLAN_HALO_H

#include "plan.h"

/* The whole array, fastest dimension first. Both operands of `all` are the array. */
typedef struct offless_priv_halo {
    offless_priv_plan all;
    int64_t width[PLAN_RANK];
    bool mirrored;
} offless_priv_halo;

/* The position, 0 .. inside - 1, of the interior cell that gives its value to the cell at
 * `position`, which counts from the first interior cell too. */
OFFLESS_PRIV_INLINE int64_t offless_priv_halo_source(int64_t position, int64_t inside,
                                                     bool mirrored)
{
    if (position < -inside || position - inside >= inside) {
        position %= 2 * inside;
        position += position < 0 ? 2 * inside : 0;
    }
    if (position < 0)
        return mirrored ? -1 - position : position + inside;
    if (position >= inside)
        return mirrored ? inside - 1 - (position - inside) : position - inside;
    return position;
}

#endif
