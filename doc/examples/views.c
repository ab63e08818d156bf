/* The guide's arrays and views, with the headers alone. */
#include <offless/offless.h>

#include <stdio.h>
#include <stdlib.h>

OFFLESS_ARRAY(samples, int, OFFLESS_FROM(0)); /* A fixed first bound. */
OFFLESS_ARRAY(window, int, OFFLESS_ANY);      /* Both bounds in the value. */
OFFLESS_DESCRIPTOR(window_ref, int, 1);       /* Both behind a pointer. */

/* Fortran: real(8) :: state(-1:nx+2, -1:nz+2, 4) */
OFFLESS_ARRAY_WITH(state, double, OFFLESS_COLUMN_MAJOR, OFFLESS_FROM(-1), OFFLESS_FROM(-1),
                   OFFLESS_RANGE(1, 4));

OFFLESS_ARRAY(tile, float, OFFLESS_RANGE(-1, 16), OFFLESS_RANGE(-1, 16));

static int sum(window_ref ref)
{
    window a = OFFLESS_EMPTY;
    OFFLESS_OR_EXIT(OFFLESS_CONVERT(&a, ref)); /* Loads the bounds, once. */
    int total = 0;
    OFFLESS_FOR (i, a, 0)
        total += OFFLESS_AT(a, i);
    return total;
}

int main(void)
{
    int memory[11];
    window w = OFFLESS_EMPTY;
    OFFLESS_OR_EXIT(OFFLESS_WRAP(&w, memory, -5, 5));
    OFFLESS_FOR (i, w, 0)
        OFFLESS_AT(w, i) = i * i;

    window kept = OFFLESS_EMPTY;
    samples slid = OFFLESS_EMPTY;
    OFFLESS_OR_EXIT(OFFLESS_SLICE(&kept, w, 2, 4)); /* 2 .. 4 */
    OFFLESS_OR_EXIT(OFFLESS_SLICE(&slid, w, 2, 4)); /* 0 .. 2: the same three elements */

    offless_bounds bounds[1];
    window_ref ref = OFFLESS_EMPTY;
    OFFLESS_OR_EXIT(OFFLESS_DESCRIBE(&ref, bounds, kept));

    float storage[OFFLESS_ELEMENTS(tile)]; /* In a kernel, __shared__. */
    tile t;
    t.data = storage;
    OFFLESS_AT(t, -1, 16) = 1;

    printf("sum %d\n", sum(ref));
    return sum(ref) == 29 && OFFLESS_AT(slid, 0) == 4 && storage[17] == 1 ? 0 : 1;
}
