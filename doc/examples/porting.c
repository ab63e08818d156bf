/* The offless column of the porting table. It prints what porting.adb and porting.f90 do. */
#include <offless/liboffless.h>

#include <stdlib.h>

OFFLESS_ARRAY(line, int, OFFLESS_ANY);
OFFLESS_ARRAY(from_0, int, OFFLESS_FROM(0));
OFFLESS_ARRAY_WITH(table, int, OFFLESS_COLUMN_MAJOR, OFFLESS_RANGE(-1, 2), OFFLESS_RANGE(1, 3));
OFFLESS_ARRAY_WITH(section, int, OFFLESS_STRIDED, OFFLESS_FROM(1));
OFFLESS_DESCRIPTOR(line_ref, int, 1);

int main(void)
{
    const int n = 4, seven = 7;
    int storage[OFFLESS_ELEMENTS(table)];
    table m = OFFLESS_EMPTY;
    line_ref a = OFFLESS_EMPTY;
    line part = OFFLESS_EMPTY, head = OFFLESS_EMPTY, flat = OFFLESS_EMPTY;
    section back = OFFLESS_EMPTY, column = OFFLESS_EMPTY;
    from_0 z = OFFLESS_EMPTY;
    bool same = false;
    int64_t total = 0;

    m.data = storage;
    OFFLESS_OR_EXIT(offless_fill(OFFLESS_REGION(m), &seven, NULL));
    OFFLESS_OR_EXIT(OFFLESS_NEW(&a, OFFLESS_HOST, -2, n));
    printf(" %d %d %d %d\n", OFFLESS_AT(m, 2, 3), OFFLESS_FIRST(m, 0), OFFLESS_LAST(m, 1),
           OFFLESS_LENGTH(a, 0));

    OFFLESS_FOR (i, a, 0)
        OFFLESS_AT(a, i) = 10 * i;
    OFFLESS_OR_EXIT(OFFLESS_SLICE(&part, a, 1, 3));
    OFFLESS_OR_EXIT(OFFLESS_CONVERT(&z, part));
    printf(" %d %d\n", OFFLESS_AT(z, 0), OFFLESS_LAST(z, 0));

    OFFLESS_OR_EXIT(OFFLESS_SLICE(&head, a, -2, 0));
    OFFLESS_OR_EXIT(offless_copy(OFFLESS_REGION(head), OFFLESS_REGION(part), NULL));
    OFFLESS_OR_EXIT(offless_equal(&same, OFFLESS_REGION(head), OFFLESS_REGION(part), NULL));
    OFFLESS_FOR_REVERSE (i, a, 0)
        printf(" %d", OFFLESS_AT(a, i));
    printf(" %d\n", same);

    /* What Ada does not have. */
    OFFLESS_OR_EXIT(OFFLESS_SECTION(&back, a, n, -2, -2));
    OFFLESS_OR_EXIT(OFFLESS_FIX(&column, m, 1, 2));
    OFFLESS_OR_EXIT(OFFLESS_REBASE(&part, part, 10));
    OFFLESS_OR_EXIT(OFFLESS_RESHAPE(&flat, m, 1, 12));
    OFFLESS_OR_EXIT(offless_sum(&total, OFFLESS_REGION(a), NULL));
    OFFLESS_AT(column, 1) = 8;
    printf(" %d %d %d %d\n", OFFLESS_AT(back, 2), OFFLESS_AT(part, 12), OFFLESS_AT(flat, 5),
           (int)total);
    OFFLESS_OR_EXIT(OFFLESS_FREE(&a));
    return 0;
}
