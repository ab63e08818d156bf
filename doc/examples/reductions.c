/* Where a port differs most from its original, and a sum over two of three dimensions. */
#include <offless/liboffless.h>

#include <stdlib.h>

OFFLESS_ARRAY(field, float, OFFLESS_FROM(-1), OFFLESS_FROM(1), OFFLESS_FROM(0));
OFFLESS_ARRAY(column, double, OFFLESS_FROM(1));

int main(void)
{
    float cells[2][3 * 2 * 4] = {{0}};
    double sums[2] = {0};
    field port = OFFLESS_EMPTY;
    field original = OFFLESS_EMPTY;
    column profile = OFFLESS_EMPTY;
    OFFLESS_OR_EXIT(OFFLESS_WRAP(&port, cells[0], -1, 1, 1, 2, 0, 3));
    OFFLESS_OR_EXIT(OFFLESS_WRAP(&original, cells[1], -1, 1, 1, 2, 0, 3));
    OFFLESS_OR_EXIT(OFFLESS_WRAP(&profile, sums, 1, 2));
    OFFLESS_OR_EXIT(offless_fill(OFFLESS_REGION(port), &(float){1}, NULL));
    OFFLESS_OR_EXIT(offless_fill(OFFLESS_REGION(original), &(float){1}, NULL));
    OFFLESS_AT(port, -1, 2, 3) = 1.5F;

    double worst = 0;
    offless_location at;
    OFFLESS_OR_EXIT(
        offless_max_difference(&worst, &at, OFFLESS_REGION(port), OFFLESS_REGION(original), NULL));

    /* profile(j) is the sum of port(:, j, :). */
    OFFLESS_OR_EXIT(offless_sum_along(OFFLESS_REGION(profile), OFFLESS_REGION(port),
                                      OFFLESS_ALONG(0, 2), NULL));

    const bool found = worst == 0.5 && at.index[0] == -1 && at.index[1] == 2 && at.index[2] == 3;
    return found && sums[0] == 12 && sums[1] == 12.5 ? EXIT_SUCCESS : EXIT_FAILURE;
}
