/* One step of heat diffusion on the GPU, on a grid with a ghost cell on each side. */
#include <offless/liboffless.h>

#include <stdlib.h>

/* Fortran: real(8) :: u(-1:n, -1:n) */
OFFLESS_ARRAY_WITH(field, double, OFFLESS_COLUMN_MAJOR, OFFLESS_FROM(-1), OFFLESS_FROM(-1));

__global__ void diffuse(field next, field u, int n)
{
    OFFLESS_RESTRICT(u);
    OFFLESS_GRID_FOR_RANGE (next, (i, 0, n - 1), (j, 0, n - 1))
        OFFLESS_AT(next, i, j) = 0.25 * (OFFLESS_AT(u, i - 1, j) + OFFLESS_AT(u, i + 1, j) +
                                         OFFLESS_AT(u, i, j - 1) + OFFLESS_AT(u, i, j + 1));
}

int main(void)
{
    const int n = 100;
    const double warm = 20;
    field u = OFFLESS_EMPTY, next = OFFLESS_EMPTY;
    OFFLESS_OR_EXIT(OFFLESS_NEW(&u, OFFLESS_DEVICE, -1, n, -1, n));
    OFFLESS_OR_EXIT(OFFLESS_NEW(&next, OFFLESS_DEVICE, -1, n, -1, n));
    OFFLESS_OR_EXIT(offless_fill(OFFLESS_REGION(u), &warm, NULL));

    const offless_launch launch = OFFLESS_LAUNCH_RANGE(next, 0, n - 1, 0, n - 1);
    diffuse<<<launch.grid, launch.block>>>(next, u, n);
    if (cudaGetLastError() != cudaSuccess)
        return 1;

    const int ghosts[] = {1, 1};
    offless_region inside;
    double heat = 0;
    OFFLESS_OR_EXIT(offless_region_interior(&inside, OFFLESS_REGION(next), ghosts));
    OFFLESS_OR_EXIT(offless_sum(&heat, inside, NULL));
    OFFLESS_OR_EXIT(OFFLESS_FREE(&u));
    OFFLESS_OR_EXIT(OFFLESS_FREE(&next));
    printf("mean %g\n", heat / (n * n));
    return heat == warm * n * n ? 0 : 1;
}
