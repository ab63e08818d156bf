/* Maxwell's equations in a metal box, on Yee's staggered grid of unit cells, with c = 1.
 * maxwell_yee.f90 is the twin of this file.
 *
 * Cell i lies between the nodes i - 1 and i. A block updates its cells and the nodes with the same
 * indices, so that one range serves all six fields. */
#ifndef MAXWELL_H
#define MAXWELL_H

#include <offless/kernel.h>
#include <offless/liboffless.h>

#define ex(...) OFFLESS_AT(ex, __VA_ARGS__)
#define ey(...) OFFLESS_AT(ey, __VA_ARGS__)
#define ez(...) OFFLESS_AT(ez, __VA_ARGS__)
#define hx(...) OFFLESS_AT(hx, __VA_ARGS__)
#define hy(...) OFFLESS_AT(hy, __VA_ARGS__)
#define hz(...) OFFLESS_AT(hz, __VA_ARGS__)

OFFLESS_ARRAY_WITH(field, double, OFFLESS_COLUMN_MAJOR, OFFLESS_ANY, OFFLESS_ANY, OFFLESS_ANY);

enum { EX, EY, EZ, HX, HY, HZ, FIELDS, E = EX, H = HX };

typedef struct block {
    offless_range cells;
    field f[FIELDS];
    offless_ghosts ghosts[FIELDS];
} block;

OFFLESS_KERNEL(faraday, (i, j, k), OFFLESS_OUT(field, hx), OFFLESS_OUT(field, hy),
               OFFLESS_OUT(field, hz), OFFLESS_IN(field, ex, OFFLESS_REACH(0, 0, -1, 0, -1, 0)),
               OFFLESS_IN(field, ey, OFFLESS_REACH(-1, 0, 0, 0, -1, 0)),
               OFFLESS_IN(field, ez, OFFLESS_REACH(-1, 0, -1, 0, 0, 0)), OFFLESS_VALUE(double, dt))
{
    hx(i, j, k) -= dt * ((ez(i, j, k) - ez(i, j - 1, k)) - (ey(i, j, k) - ey(i, j, k - 1)));
    hy(i, j, k) -= dt * ((ex(i, j, k) - ex(i, j, k - 1)) - (ez(i, j, k) - ez(i - 1, j, k)));
    hz(i, j, k) -= dt * ((ey(i, j, k) - ey(i - 1, j, k)) - (ex(i, j, k) - ex(i, j - 1, k)));
}

OFFLESS_KERNEL(ampere, (i, j, k), OFFLESS_OUT(field, ex), OFFLESS_OUT(field, ey),
               OFFLESS_OUT(field, ez), OFFLESS_IN(field, hx, OFFLESS_REACH(0, 0, 0, 1, 0, 1)),
               OFFLESS_IN(field, hy, OFFLESS_REACH(0, 1, 0, 0, 0, 1)),
               OFFLESS_IN(field, hz, OFFLESS_REACH(0, 1, 0, 1, 0, 0)), OFFLESS_VALUE(double, dt))
{
    ex(i, j, k) += dt * ((hz(i, j + 1, k) - hz(i, j, k)) - (hy(i, j, k + 1) - hy(i, j, k)));
    ey(i, j, k) += dt * ((hx(i, j, k + 1) - hx(i, j, k)) - (hz(i + 1, j, k) - hz(i, j, k)));
    ez(i, j, k) += dt * ((hy(i + 1, j, k) - hy(i, j, k)) - (hx(i, j + 1, k) - hx(i, j, k)));
}

/* Advances E or H by dt, from the other. */
static offless_status advance(const field *f, int which, offless_range range, double dt,
                              offless_stream stream)
{
    return which == H ? faraday(range, f[HX], f[HY], f[HZ], f[EX], f[EY], f[EZ], dt, stream)
                      : ampere(range, f[EX], f[EY], f[EZ], f[HX], f[HY], f[HZ], dt, stream);
}

/* E lies on the cells' edges, and H on their faces. */
static bool on_nodes(int f, int d)
{
    return f < H ? d != f : d == f - H;
}

/* A block's lowest node is a ghost: its neighbour's, or a wall that stays 0. H has a ghost above
 * its last cell, whose mirror image keeps E at 0 in the wall there. */
static offless_status new_field(block *b, int f)
{
    offless_ghosts *const ghosts = &b->ghosts[f];
    for (int d = 0; d < 3; d++) {
        const offless_side low = {on_nodes(f, d), OFFLESS_GIVEN, 0};
        const offless_side high = {f >= H && !on_nodes(f, d), OFFLESS_MIRRORED, 0};
        ghosts->side[d][OFFLESS_LOW] = low;
        ghosts->side[d][OFFLESS_HIGH] = high;
    }
    const double zero = 0;
    const offless_status status =
        OFFLESS_NEW_WITH_GHOSTS(&b->f[f], offless_kernel_space(), ghosts, b->cells);
    return status == OFFLESS_OK ? offless_fill(ghosts->array, &zero, NULL) : status;
}

#endif
