#include "arena.h"

static void assert_prints(offless_region a, const char *expected)
{
    char *text = NULL;
    size_t size = 0;
    FILE *const file = open_memstream(&text, &size);
    ASSERT_OK(offless_print(file, "a%s", a));
    cr_assert_eq(fclose(file), 0);
    cr_assert_str_eq(text, expected);
    free(text);
}

HOST_AND_DEVICE(print, shows_each_run_with_its_indices)
{
    OFFLESS_ARRAY_WITH(table, int, OFFLESS_COLUMN_MAJOR, OFFLESS_ANY, OFFLESS_ANY, OFFLESS_ANY);
    int values[] = {1, 2, 3, 4, 5, 6, 7, -8};
    table t;
    ASSERT_OK(OFFLESS_NEW(&t, space, -1, 0, 5, 6, 0, 1));
    ASSERT_OK(offless_copy(DENSE(t.data, OFFLESS_INT32, 8), DENSE(values, OFFLESS_INT32, 8), NULL));
    assert_prints(OFFLESS_REGION(t), "a%s(-1, 5, 0 .. 1) = 1 5\n"
                                     "a%s(-1, 6, 0 .. 1) = 3 7\n"
                                     "a%s(0, 5, 0 .. 1) = 2 6\n"
                                     "a%s(0, 6, 0 .. 1) = 4 -8\n");
    ASSERT_OK(OFFLESS_FREE(&t));
}

Test(print, shows_each_kind_of_element)
{
    float floats[] = {0.1F, -2, 3, 4};
    unsigned char bytes[] = {0, 1, 255};
    assert_prints(DENSE(floats, OFFLESS_FLOAT, 2), "a%s(0 .. 1) = 0.100000001 -2\n");
    assert_prints(DENSE(floats + 1, OFFLESS_COMPLEX_FLOAT, 1), "a%s(0 .. 0) = -2+3i\n");
    assert_prints(DENSE(floats + 2, OFFLESS_VEC2, 1), "a%s(0 .. 0) = (3, 4)\n");
    assert_prints(DENSE(&(double){0.1}, OFFLESS_DOUBLE, 1), "a%s(0 .. 0) = 0.10000000000000001\n");
    assert_prints(DENSE(&(uint64_t){UINT64_MAX}, OFFLESS_UINT64, 1),
                  "a%s(0 .. 0) = 18446744073709551615\n");
    assert_prints(DENSE(bytes, OFFLESS_BOOL, 2), "a%s(0 .. 1) = false true\n");
    assert_prints(DENSE(bytes, OFFLESS_INT8, 3), "a%s(0 .. 2) = 0 1 -1\n");
    assert_prints(dense(bytes, OFFLESS_OPAQUE, 3, 1, (const int64_t[]){1}),
                  "a%s(0 .. 0) = 0001ff\n");
    assert_prints(DENSE(NULL, OFFLESS_INT8, 2, 0), "a%s(0 .. 1, 0 .. -1) is empty\n");
}

Test(print, shows_a_line_longer_than_it_fetches_at_a_time)
{
    enum { count = 20000 };
    static int64_t values[count];
    static char expected[8 * count] = "a%s(0 .. 19999) =";
    char *end = strchr(expected, '\0');
    for (int i = 0; i < count; i++) {
        values[i] = i;
        end += sprintf(end, " %d", i);
    }
    *end = '\n';
    assert_prints(DENSE(values, OFFLESS_INT64, count), expected);
}

Test(print, fetches_many_short_lines_at_a_time, .init = fake_install)
{
    enum { planes = 3, rows = 4000, count = planes * rows * 3 };
    static int64_t values[count];
    static char expected[20 * count], text[sizeof expected];
    char *end = expected;
    for (int i = 0; i < count; i++) {
        values[i] = i;
        if (i % 3 == 0)
            end +=
                sprintf(end, "a(%d, %d, 0 .. 1) = %d %d\n", i / 3 / rows, i / 3 % rows, i, i + 1);
    }
    offless_region a =
        DENSE(fake_allocate(OFFLESS_DEVICE, sizeof values), OFFLESS_INT64, planes, rows, 3);
    fake_move(a.data, values, sizeof values);
    a.dim[2].length = 2;
    FILE *const file = fmemopen(text, sizeof text, "w");
    ASSERT_OK(offless_print(file, "a", a));
    cr_assert_eq(fclose(file), 0);
    cr_assert_eq(strcmp(text, expected), 0);
    cr_assert_lt(strlen(fake_trace()), 200, "a transfer for each plane will do");
}

Test(print, reports_a_failure_to_write)
{
    const offless_region a = DENSE(&(int){1}, OFFLESS_INT32, 1);
    FILE *const full = fopen("/dev/full", "w");
    if (full == NULL)
        cr_skip_test("no /dev/full");
    ASSERT_REFUSED(offless_print(full, "a", a), OFFLESS_ERROR_IO, "No space left");
    ASSERT_REFUSED(offless_print(NULL, "a", a), OFFLESS_ERROR_NULL, "`file`");
    (void)fclose(full);
}
