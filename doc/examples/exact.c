/* Sums that have the same bits wherever they run. */
#include <offless/liboffless.h>

OFFLESS_ARRAY(line, double, OFFLESS_FROM(1));

static offless_status report(line u, line v, double *sum, double *energy)
{
    offless_status status = offless_exact_sum(sum, OFFLESS_REGION(u), NULL);

    offless_exact total = OFFLESS_EMPTY;
    if (status == OFFLESS_OK)
        status = offless_exact_add_dot(&total, OFFLESS_REGION(u), OFFLESS_REGION(u), NULL);
    if (status == OFFLESS_OK)
        status = offless_exact_add_dot(&total, OFFLESS_REGION(v), OFFLESS_REGION(v), NULL);
    *energy = offless_exact_value(&total) / 2;
    return status;
}

int main(void)
{
    /* Added from left to right in doubles, these give 0. */
    double data[] = {0x1p60, 1, -0x1p60};
    double sum = 0;
    double energy = 0;
    line u;
    if (OFFLESS_WRAP(&u, data, 1, 3) != OFFLESS_OK || report(u, u, &sum, &energy) != OFFLESS_OK) {
        (void)fprintf(stderr, "%s\n", offless_last_error());
        return 1;
    }
    printf("sum %g, energy %g\n", sum, energy);
    return sum != 1 || energy != 0x1p121;
}
