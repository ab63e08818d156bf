/* MG's operations, each as one pass over a grid, on the GPU or the CPU. */
#ifndef BENCH_MG_PASSES_H
#define BENCH_MG_PASSES_H

#include "grid.h"

#include <offless/kernel.h>

/* The 27-point stencil: w weighs a neighbour by how many of its indices differ. A macro, because an
 * array that is passed to a function loses its reach. */
#define BOX(w, g, i, j, k)                                                   \
    (beside(w, RINGS_AT(g, i, j, k - 1)) + within(w, RINGS_AT(g, i, j, k)) + \
     beside(w, RINGS_AT(g, i, j, k + 1)))
#define RINGS_AT(g, i, j, k) RINGS(AT, g, i, j, k)

OFFLESS_KERNEL(residual, (i, j, k), OFFLESS_OUT(grid, r), OFFLESS_IN(grid, f),
               OFFLESS_IN(grid, u, OFFLESS_REACH(1)))
{
    const mg_weights A = OPERATOR;
    AT(r, i, j, k) = AT(f, i, j, k) - BOX(A, u, i, j, k);
}

/* Smooths u by the residual r; or, with the weights of -A, turns f into its residual in place. */
OFFLESS_KERNEL(add_box, (i, j, k), OFFLESS_OUT(grid, u), OFFLESS_IN(grid, r, OFFLESS_REACH(1)),
               OFFLESS_VALUE(mg_weights, w))
{
    AT(u, i, j, k) += BOX(w, r, i, j, k);
}

OFFLESS_KERNEL(coarsen, (i, j, k), OFFLESS_OUT(grid, coarse),
               OFFLESS_IN(grid, fine, OFFLESS_ELSEWHERE))
{
    const mg_weights P = RESTRICTION;
    AT(coarse, i, j, k) = BOX(P, fine, 2 * i, 2 * j, 2 * k);
}

OFFLESS_KERNEL(refine, (i, j, k), OFFLESS_OUT(grid, u), OFFLESS_IN(grid, coarse, OFFLESS_ELSEWHERE),
               OFFLESS_VALUE(bool, adds))
{
    const double mean =
        0.5 * (plane_mean(coarse, i, j, k >> 1) + plane_mean(coarse, i, j, (k + 1) >> 1));
    AT(u, i, j, k) = adds ? AT(u, i, j, k) + mean : mean;
}

#endif
