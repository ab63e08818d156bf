/* One checked stencil in each way that it can be written, for debug_cost.sh to count. */
#define OFFLESS_CHECKS 1
#include <offless/kernel.h>

#include <string.h>

#ifdef __cplusplus
#define COUNTED extern "C" __attribute__((noinline))
#else
#define COUNTED __attribute__((noinline))
#endif

#ifndef BOUND
#define BOUND OFFLESS_FROM(-1)
#endif
OFFLESS_ARRAY(field, double, BOUND, BOUND, BOUND);

enum { POINTS = 40, SIDE = POINTS + 2, ELEMENTS = SIDE * SIDE * SIDE };

#define STENCIL(AT)                                                                          \
    AT(out, i, j, k) = 0.4 * AT(u, i, j, k) +                                                \
                       0.1 * (AT(u, i - 1, j, k) + AT(u, i + 1, j, k) + AT(u, i, j - 1, k) + \
                              AT(u, i, j + 1, k) + AT(u, i, j, k - 1) + AT(u, i, j, k + 1))
#define SWEEP(AT)                       \
    for (int i = 0; i < n; i++)         \
        for (int j = 0; j < n; j++)     \
            for (int k = 0; k < n; k++) \
    STENCIL(AT)

#define RAW(a, i, j, k) a[(((i) + 1) * rows + (j) + 1) * columns + (k) + 1]
COUNTED void by_raw(double *out, const double *u, int rows, int columns, int n)
{
    SWEEP(RAW);
}

COUNTED void by_macro(field out, field u, int n)
{
    SWEEP(OFFLESS_AT);
}

#ifdef __cplusplus
#define CALL(a, i, j, k) a(i, j, k)
COUNTED void by_call(field out, field u, int n)
{
    SWEEP(CALL);
}
#else
#define CALL OFFLESS_AT
#endif

OFFLESS_KERNEL(smooth, (i, j, k), OFFLESS_OUT(field, out), OFFLESS_IN(field, u, OFFLESS_REACH(1)))
{
    STENCIL(CALL);
}

COUNTED offless_status by_kernel(field out, field u, int n)
{
    return smooth(OFFLESS_OVER(0, n - 1, 0, n - 1, 0, n - 1), out, u, NULL);
}

static double given[ELEMENTS], expected[ELEMENTS], got[ELEMENTS];

static bool agrees(void)
{
    bool same = true;
    for (int e = 0; e < ELEMENTS; e++)
        same &= got[e] == expected[e];
    memset(got, 0, sizeof got);
    return same;
}

int main(void)
{
    for (int e = 0; e < ELEMENTS; e++)
        given[e] = e * 7919 % 1009;
    field out = OFFLESS_EMPTY;
    field u = OFFLESS_EMPTY;
    if (OFFLESS_WRAP(&out, got, -1, POINTS, -1, POINTS, -1, POINTS) != OFFLESS_OK ||
        OFFLESS_WRAP(&u, given, -1, POINTS, -1, POINTS, -1, POINTS) != OFFLESS_OK)
        return 1;
    const volatile int side = SIDE;
    by_raw(expected, given, side, side, side - 2);
    by_macro(out, u, side - 2);
    bool right = agrees();
#ifdef __cplusplus
    by_call(out, u, side - 2);
    right &= agrees();
#endif
    right &= by_kernel(out, u, side - 2) == OFFLESS_OK && agrees();
    return right ? 0 : 1;
}
