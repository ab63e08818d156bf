/* A periodic field spread over MPI ranks, each of which keeps the global indices.
 * Run with: mpirun -n 3 ./mpi */
#include <offless/interop/mpi.h>

OFFLESS_ARRAY(field, double, OFFLESS_ANY, OFFLESS_ANY);

enum { NX = 10, NY = 7 };

static double wave(int64_t i, int64_t j)
{
    return (double)((i + NX) % NX * 100 + (j + NY) % NY);
}

int main(int argc, char **argv)
{
    int size = 0, rank = 0, ranks[2] = {0, 0};
    MPI_Comm cart;
    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Dims_create(size, 2, ranks);
    MPI_Cart_create(MPI_COMM_WORLD, 2, ranks, (int[]){1, 1}, 1, &cart);
    MPI_Comm_rank(cart, &rank);

    offless_wide_bounds x = {0}, y = {0};
    OFFLESS_OR_EXIT(offless_mpi_block(&x, cart, rank, 0, 1, NX));
    OFFLESS_OR_EXIT(offless_mpi_block(&y, cart, rank, 1, 1, NY));

    field u = OFFLESS_EMPTY;
    offless_mpi_halo *halo = NULL;
    OFFLESS_OR_EXIT(
        OFFLESS_NEW(&u, OFFLESS_HOST, x.first - 1, x.last + 1, y.first - 1, y.last + 1));
    OFFLESS_OR_EXIT(offless_mpi_halo_new(&halo, cart, OFFLESS_REGION(u), (int[]){1, 1}));

    for (int64_t i = x.first; i <= x.last; i++)
        for (int64_t j = y.first; j <= y.last; j++)
            OFFLESS_AT(u, i, j) = wave(i, j);
    OFFLESS_OR_EXIT(offless_mpi_halo_exchange(halo, NULL));

    int wrong = 0;
    OFFLESS_FOR (i, u, 0)
        OFFLESS_FOR (j, u, 1)
            wrong += OFFLESS_AT(u, i, j) != wave(i, j);
    (void)printf("rank %d holds (%d .. %d, %d .. %d), with %d cells wrong\n", rank,
                 OFFLESS_FIRST(u, 0), OFFLESS_LAST(u, 0), OFFLESS_FIRST(u, 1), OFFLESS_LAST(u, 1),
                 wrong);

    OFFLESS_OR_EXIT(offless_mpi_halo_free(&halo));
    OFFLESS_OR_EXIT(OFFLESS_FREE(&u));
    MPI_Finalize();
    return wrong != 0;
}
