/* Four stencils, for kernels and hand-written code alike. U(a, b, c) is the input so far from the
 * point. The tests of instruction counts use them too. */
#ifndef BENCH_STUDIES_KERNELS_FORMULAS_H
#define BENCH_STUDIES_KERNELS_FORMULAS_H

#define GHOSTS 4

#define SIX(U, r) (U(-r, 0, 0) + U(r, 0, 0) + U(0, -r, 0) + U(0, r, 0) + U(0, 0, -r) + U(0, 0, r))
#define NINE(U, c, middle, edge, corner)                                                      \
    (corner * U(-1, -1, c) + edge * U(0, -1, c) + corner * U(1, -1, c) + edge * U(-1, 0, c) + \
     middle * U(0, 0, c) + edge * U(1, 0, c) + corner * U(-1, 1, c) + edge * U(0, 1, c) +     \
     corner * U(1, 1, c))

#define FORMULA_7_double(U) (0.4 * U(0, 0, 0) + 0.1 * SIX(U, 1))
#define FORMULA_7_float(U) (0.4F * U(0, 0, 0) + 0.1F * SIX(U, 1))
#define FORMULA_27_double(U) \
    (NINE(U, -1, 0.05, 0.03, 0.02) + NINE(U, 0, 0.1, 0.05, 0.03) + NINE(U, 1, 0.05, 0.03, 0.02))
#define FORMULA_25_float(U)                                                         \
    (0.3F * U(0, 0, 0) + 0.1F * SIX(U, 1) + 0.05F * SIX(U, 2) + 0.03F * SIX(U, 3) + \
     0.02F * SIX(U, 4))

/* f(stencil, element type, reach) for each. */
#define EACH_STENCIL(f) \
    f(7_double, double, 1) f(7_float, float, 1) f(27_double, double, 1) f(25_float, float, 4)

/* U, for an array `u`, and for a pointer `u` with strides `row` and `plane`. */
#define U_OF_ARRAY(a, b, c) OFFLESS_AT(u, i + (a), j + (b), k + (c))
#define U_OF_POINTER(a, b, c) u[(i + (a)) + (j + (b)) * row + (k + (c)) * plane]

#endif
