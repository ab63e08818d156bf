/* For codegen.sh: a 27-point stencil with a reach, on fixed and on dynamic bounds. */
#include "bench/studies/kernels_formulas.h"

#include <offless/kernel.h>

#define STENCIL(name, bound)                                                            \
    OFFLESS_ARRAY_WITH(name##_cube, double, OFFLESS_COLUMN_MAJOR, bound, bound, bound); \
    OFFLESS_KERNEL(name, (i, j, k), OFFLESS_OUT(name##_cube, out),                      \
                   OFFLESS_IN(name##_cube, u, OFFLESS_REACH(1)))                        \
    {                                                                                   \
        OFFLESS_AT(out, i, j, k) = FORMULA_27_double(U_OF_ARRAY);                       \
    }                                                                                   \
    offless_status run_##name(name##_cube out, name##_cube u)                           \
    {                                                                                   \
        return name(OFFLESS_OVER_ARRAY(out), out, u, NULL);                             \
    }

STENCIL(fixed, OFFLESS_FROM(-GHOSTS))
STENCIL(dynamic, OFFLESS_ANY)
