/* Laplace's equation on a square with one hot side. A C or C++ compiler makes it a program for the
 * CPU, and `nvcc -x cu` one for the GPU. */
#include <offless/kernel.h>

#include <math.h>

#ifndef __cplusplus
#define u(...) OFFLESS_AT(u, __VA_ARGS__)
#define next(...) OFFLESS_AT(next, __VA_ARGS__)
#endif

/* Fortran: real(8) :: u(-1:n, -1:n) */
OFFLESS_ARRAY_WITH(field, double, OFFLESS_COLUMN_MAJOR, OFFLESS_FROM(-1), OFFLESS_FROM(-1));

OFFLESS_KERNEL(relax, (i, j), OFFLESS_OUT(field, next), OFFLESS_IN(field, u, OFFLESS_REACH(1)),
               OFFLESS_MAX(double, change))
{
    next(i, j) = 0.25 * (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1));
    OFFLESS_REDUCE(change, fabs(next(i, j) - u(i, j)));
}

OFFLESS_FUNCTION double wall(int i)
{
    return i < 0 ? 100 : 0;
}

OFFLESS_KERNEL(start, (i, j), OFFLESS_OUT(field, u), OFFLESS_OUT(field, next))
{
    u(i, j) = next(i, j) = wall(i);
}

OFFLESS_KERNEL(survey, (i, j), OFFLESS_IN(field, u), OFFLESS_SUM(double, heat),
               OFFLESS_MAX_AT(double, hottest))
{
    OFFLESS_REDUCE(heat, u(i, j));
    OFFLESS_REDUCE(hottest, u(i, j));
}

int main(void)
{
    const int n = 15;
    field u = OFFLESS_EMPTY, next = OFFLESS_EMPTY;
    OFFLESS_OR_EXIT(OFFLESS_NEW(&u, offless_kernel_space(), -1, n, -1, n));
    OFFLESS_OR_EXIT(OFFLESS_NEW_LIKE(&next, offless_kernel_space(), u));
    OFFLESS_OR_EXIT(start(OFFLESS_OVER_ARRAY(u), u, next, NULL));

    const offless_range inside = OFFLESS_OVER(0, n - 1, 0, n - 1);
    for (double change = 1; change > 1e-9;) {
        OFFLESS_OR_EXIT(relax(inside, next, u, &change, NULL));
        OFFLESS_OR_EXIT(relax(inside, u, next, &change, NULL));
    }

    double heat = 0, hottest = 0;
    offless_location at;
    OFFLESS_OR_EXIT(survey(inside, u, &heat, &hottest, &at, NULL));
    printf("mean %g; %g at (%d, %d)\n", heat / (n * n), hottest, (int)at.index[0],
           (int)at.index[1]);
    OFFLESS_OR_EXIT(OFFLESS_FREE(&u));
    OFFLESS_OR_EXIT(OFFLESS_FREE(&next));

    /* Four such squares, each turned a quarter further, add up to one that is hot everywhere. */
    return fabs(heat / (n * n) - 25) < 1e-6 && at.index[0] == 0 && at.index[1] == n / 2 ? 0 : 1;
}
