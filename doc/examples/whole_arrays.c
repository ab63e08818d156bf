/* Whole-array operations from plain C: on the GPU if there is one, and otherwise on the host. */
#include <offless/liboffless.h>

#include <stdlib.h>

OFFLESS_ARRAY(field, double, OFFLESS_FROM(0), OFFLESS_FROM(0));

int main(void)
{
    field host = OFFLESS_EMPTY;
    field work = OFFLESS_EMPTY;
    OFFLESS_OR_EXIT(OFFLESS_NEW(&host, OFFLESS_HOST, 0, 3, 0, 4));
    OFFLESS_FOR (i, host, 0)
        OFFLESS_FOR (j, host, 1)
            OFFLESS_AT(host, i, j) = 10 * i + j;

    if (OFFLESS_NEW_LIKE(&work, OFFLESS_DEVICE, host) != OFFLESS_OK)
        OFFLESS_OR_EXIT(OFFLESS_NEW_LIKE(&work, OFFLESS_HOST, host));

    const int widths[] = {1, 1};
    OFFLESS_OR_EXIT(offless_copy(OFFLESS_REGION(work), OFFLESS_REGION(host), NULL));
    OFFLESS_OR_EXIT(offless_halo(OFFLESS_REGION(work), widths, OFFLESS_PERIODIC, NULL));
    OFFLESS_OR_EXIT(offless_print(stdout, "work", OFFLESS_REGION(work)));

    field inside = OFFLESS_EMPTY;
    double total = 0;
    OFFLESS_OR_EXIT(OFFLESS_SLICE(&inside, work, 1, 2, 1, 3));
    OFFLESS_OR_EXIT(offless_sum(&total, OFFLESS_REGION(inside), NULL));

    OFFLESS_OR_EXIT(OFFLESS_FREE(&work));
    OFFLESS_OR_EXIT(OFFLESS_FREE(&host));
    return total == 102 ? EXIT_SUCCESS : EXIT_FAILURE;
}
