/* Views of records and of floats on the host: blocks, fields and vectors. */
#include <offless/liboffless.h>
#include <offless/vec4.h>

#include <stdlib.h>

OFFLESS_RECORD(sample, (float, value), (int, id));
OFFLESS_RECORD_ARRAY(samples, sample, OFFLESS_AOSOA(8), OFFLESS_FROM(0));
OFFLESS_RECORD_ARRAY(columns, sample, OFFLESS_SOA, OFFLESS_ANY);
OFFLESS_ARRAY(floats, float, OFFLESS_ANY);
OFFLESS_ARRAY(quads, const offless_vec4, OFFLESS_FROM(0));

int main(void)
{
    samples s = OFFLESS_EMPTY;
    OFFLESS_OR_EXIT(OFFLESS_NEW(&s, OFFLESS_HOST, 0, 19));

    for (int k = 0; k < OFFLESS_BLOCKS(s); k++) {
        columns block = OFFLESS_EMPTY;
        OFFLESS_OR_EXIT(OFFLESS_VIEW_BLOCK(&block, s, k));
        OFFLESS_FOR (i, block, 0)
            OFFLESS_SET(block, ((sample){(float)i, i}), i);
    }

    columns c = OFFLESS_EMPTY;
    OFFLESS_OR_EXIT(OFFLESS_NEW_LIKE(&c, OFFLESS_HOST, s));
    OFFLESS_OR_EXIT(OFFLESS_COPY_RECORDS(c, s, NULL));

    floats values = OFFLESS_EMPTY;
    double sum = 0;
    OFFLESS_OR_EXIT(OFFLESS_VIEW_FIELD(&values, c, value));
    OFFLESS_OR_EXIT(offless_sum(&sum, OFFLESS_REGION(values), NULL));

    quads q = OFFLESS_EMPTY;
    float squares = 0;
    OFFLESS_OR_EXIT(OFFLESS_VIEW_VECTORS(&q, values));
    OFFLESS_FOR (i, q, 0)
        squares += offless_vec4_dot(OFFLESS_AT(q, i), OFFLESS_AT(q, i));

    printf("sum %g, sum of squares %g\n", sum, (double)squares);
    OFFLESS_OR_EXIT(OFFLESS_FREE(&c));
    OFFLESS_OR_EXIT(OFFLESS_FREE(&s));
    return sum == 190 && squares == 2470 ? EXIT_SUCCESS : EXIT_FAILURE;
}
