/* Rings a metal box, on the CPU or, compiled by `nvcc -x cu`, the GPU. maxwell.f90 is its twin.
 *
 *     mpirun -n 4 ./maxwell NX NY NZ STEPS OUTPUT.nc [RESTART.nc]
 */
#include <offless/interop/mpi.h>
#include <offless/interop/netcdf.h>

#include <limits.h>
#include <math.h>

#include "maxwell.h"

#define PI 3.14159265358979323846
#define DT 0.5

static block b;
static offless_range whole;
static offless_mpi_ghosts *plan[FIELDS];
static MPI_Comm cart;
static int ranks, me;

OFFLESS_FUNCTION double at_node(int i, int n)
{
    return i < n ? sin(PI * i / n) : 0;
}

OFFLESS_FUNCTION double at_cell(int i, int n)
{
    return cos(PI * (i - 0.5) / n) / (2 * sin(PI / 2 / n));
}

/* The mode with half a wave along each side, and no divergence on the grid. */
OFFLESS_KERNEL(excite, (i, j, k), OFFLESS_OUT(field, ex), OFFLESS_OUT(field, ey),
               OFFLESS_OUT(field, ez), OFFLESS_VALUE(int, nx), OFFLESS_VALUE(int, ny),
               OFFLESS_VALUE(int, nz))
{
    ex(i, j, k) = at_cell(i, nx) * at_node(j, ny) * at_node(k, nz);
    ey(i, j, k) = at_node(i, nx) * at_cell(j, ny) * at_node(k, nz);
    ez(i, j, k) = at_node(i, nx) * at_node(j, ny) * at_cell(k, nz) * -2;
}

/* Advances E or H. The other's ghosts travel while the inner points are done. A single rank has
 * nothing to wait for, and takes all its points as one rim. */
static void update(int which, double dt)
{
    const int other = which == E ? H : E, rim = ranks > 1 ? 1 : INT_MAX;
    OFFLESS_OR_EXIT(offless_mpi_fill_begin(plan[other], &b.ghosts[other], NULL));
    OFFLESS_OR_EXIT(advance(b.f, which, offless_inner(b.cells, rim), dt, NULL));
    OFFLESS_OR_EXIT(offless_mpi_fill_end(plan[other], &b.ghosts[other], NULL));
    for (int n = 0; n < 6; n++)
        OFFLESS_OR_EXIT(advance(b.f, which, offless_rim(b.cells, rim, n), dt, NULL));
}

/* E.E or H.H over the box. It is exact, and so the same on any division. */
static double square(int which)
{
    offless_exact total = OFFLESS_EMPTY;
    for (int f = which; f < which + 3; f++) {
        offless_region own;
        OFFLESS_OR_EXIT(offless_region_part(&own, OFFLESS_REGION(b.f[f]), b.cells));
        OFFLESS_OR_EXIT(offless_exact_add_dot(&total, own, own, NULL));
    }
    OFFLESS_OR_EXIT(offless_mpi_exact_total(&total, cart));
    return offless_exact_value(&total);
}

/* The scheme conserves (E.E + H.H') / 2, where H' is a step later than H. Three values of H.H give
 * H.H' with no copy of H, but leave H advanced. */
static double energy(void)
{
    const double before = square(H);
    update(H, DT / 2);
    const double between = square(H);
    update(H, DT / 2);
    return (square(E) + 2 * between - (before + square(H)) / 2) / 2;
}

static void require(int status, const char *path)
{
    if (status != NC_NOERR) {
        (void)fprintf(stderr, "%s: %s\n", path, nc_strerror(status));
        MPI_Abort(cart, 1);
    }
}

/* A field's bounds on some cells. */
static offless_range bounds(int f, offless_range cells)
{
    for (int d = 0; d < 3; d++)
        cells.dim[d].first -= on_nodes(f, d);
    return cells;
}

/* Writes this block to a file, or reads it from one for a box of the same size. */
static void transfer(const char *path, bool writing)
{
    static const char *const names[] = {"ex", "ey", "ez", "hx", "hy", "hz"};
    int file = 0;
    require(writing && me == 0 ? nc_create(path, NC_64BIT_DATA, &file)
                               : nc_open(path, writing ? NC_WRITE : NC_NOWRITE, &file),
            path);
    for (int f = 0; f < FIELDS; f++) {
        offless_netcdf_variable v = OFFLESS_EMPTY;
        v.bounds = bounds(f, whole);
        v.order = OFFLESS_COLUMN_MAJOR;
        for (int d = 0; d < 3; d++)
            (void)sprintf(v.names[d], on_nodes(f, d) ? "%c_node" : "%c_cell", "xyz"[d]);
        offless_region part;
        OFFLESS_OR_EXIT(offless_region_part(&part, OFFLESS_REGION(b.f[f]), bounds(f, b.cells)));
        OFFLESS_OR_EXIT(offless_netcdf_define(file, names[f], &v));
        OFFLESS_OR_EXIT(writing ? offless_netcdf_put(file, names[f], part)
                                : offless_netcdf_get(part, file, names[f]));
    }
    require(nc_close(file), path);
}

int main(int argc, char **argv)
{
    int n[4], grid[3] = {0, 0, 0}, periodic[3] = {0, 0, 0};
    for (int a = 0; a < 4; a++) {
        char *end = NULL;
        const long number = argc == 6 || argc == 7 ? strtol(argv[a + 1], &end, 10) : -1;
        if (number < (a < 3 ? 2 : 0) || number > 1000000000 || *end != 0 || end == argv[a + 1]) {
            (void)fputs("usage: maxwell NX NY NZ STEPS OUTPUT [RESTART], with sides >= 2\n",
                        stderr);
            return 2;
        }
        n[a] = (int)number;
    }
    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Dims_create(ranks, 3, grid);
    MPI_Cart_create(MPI_COMM_WORLD, 3, grid, periodic, 0, &cart);
    MPI_Comm_rank(cart, &me);

    const int axes[] = {2, 1, 0}; /* The most cuts go across z, whose planes are contiguous. */
    whole = OFFLESS_OVER(1, n[0], 1, n[1], 1, n[2]);
    OFFLESS_OR_EXIT(offless_mpi_divide(&b.cells, cart, axes, whole));
    for (int f = 0; f < FIELDS; f++)
        OFFLESS_OR_EXIT(new_field(&b, f));
    for (int which = E; which <= H; which += 3)
        OFFLESS_OR_EXIT(offless_mpi_ghosts_new(&plan[which], cart, axes, &b.ghosts[which], 3));

    if (argc == 7)
        transfer(argv[6], false);
    else
        OFFLESS_OR_EXIT(excite(b.cells, b.f[EX], b.f[EY], b.f[EZ], n[0], n[1], n[2], NULL));

    for (int step = 0; step < n[3]; step++) {
        update(H, DT);
        update(E, DT);
    }

    OFFLESS_OR_EXIT(offless_mpi_fill_ghosts(plan[E], &b.ghosts[E], NULL));
    for (int turn = 0; turn < ranks; turn++) {
        MPI_Barrier(cart);
        if (turn == me)
            transfer(argv[5], true);
    }
    const double total = energy();
    if (me == 0)
        printf("energy %.17g on the %s\n", total,
               offless_kernel_space() == OFFLESS_HOST ? "CPU" : "GPU");

    for (int f = 0; f < FIELDS; f++) {
        OFFLESS_OR_EXIT(offless_mpi_ghosts_free(&plan[f]));
        OFFLESS_OR_EXIT(OFFLESS_FREE(&b.f[f]));
    }
    return MPI_Finalize();
}
