#include "arena.h"

#include <math.h>

static bool are_equal(offless_region a, offless_region b)
{
    bool equal = false;
    ASSERT_OK(offless_equal(&equal, a, b, NULL));
    return equal;
}

HOST_AND_DEVICE(equal, sees_one_changed_bit_in_any_layouts)
{
    arena first = arena_new(space, (size_t)1 << 18);
    arena second = arena_new(space, first.size);
    uint64_t seed = 3;
    for (int round = 0; round < rounds_of(500); round++) {
        const size_t size = random_size(&seed);
        const size_t alignment = random_in(&seed, 0, 5) == 0 ? 1 : size & (0 - size);
        const int most = (int)(first.size / 4 / (size < 4 ? 4 : size));
        const offless_region shape = random_shape(&seed, OFFLESS_OPAQUE, size, most);
        const offless_region a = random_layout(&seed, &first, shape, alignment);
        const offless_region b = random_layout(&seed, &second, shape, alignment);
        const int count = (int)offless_region_count(a);
        for (int n = 0; n < count; n++)
            memcpy(arena_element(&second, b, n), arena_element(&first, a, n), size);
        arena_upload(&second);
        cr_assert(are_equal(a, b), "round %d", round);

        const int where[] = {0, count - 1, (int)((uint64_t)random_next(&seed) * count >> 32)};
        unsigned char *const element = arena_element(&second, b, where[round % 3]);
        element[random_in(&seed, 0, (int)size - 1)] ^= (unsigned char)(1 << round % 8);
        arena_upload(&second);
        cr_assert_not(are_equal(a, b), "round %d", round);
    }
    arena_free(&first);
    arena_free(&second);
}

/* Compares two runs of 8 parts, in which the last parts are x and y, as elements of that type. */
static bool equal_with(const arena *a, offless_type type, bool doubles, double x, double y)
{
    const size_t half = doubles ? 64 : 32;
    for (int i = 0; i < 16; i++) {
        const double value = i == 7 ? x : i == 15 ? y : i % 8;
        if (doubles)
            ((double *)a->model)[i] = value;
        else
            ((float *)a->model)[i] = (float)value;
    }
    arena_upload(a);
    const int64_t length = (int64_t)(half / offless_type_size(type));
    offless_region both[] = {DENSE(a->bytes, type, length), DENSE(a->bytes + half, type, length)};
    const bool equal = are_equal(both[0], both[1]);
    for (int k = 0; k < 2; k++)
        ASSERT_OK(offless_region_section(&both[k], both[k], 0, 1, length - 1, 2));
    cr_assert_eq(are_equal(both[0], both[1]), equal, "every second element, up to the last");
    return equal;
}

HOST_AND_DEVICE(equal, compares_floating_point_by_value)
{
    arena a = arena_new(space, 128);
    const offless_type types[] = {OFFLESS_DOUBLE,        OFFLESS_COMPLEX_DOUBLE, OFFLESS_FLOAT,
                                  OFFLESS_COMPLEX_FLOAT, OFFLESS_VEC2,           OFFLESS_VEC4};
    for (int k = 0; k < 6; k++) {
        cr_assert(equal_with(&a, types[k], k < 2, 0.0, -0.0), "type %d", types[k]);
        cr_assert_not(equal_with(&a, types[k], k < 2, 1, 2), "type %d", types[k]);
        cr_assert_not(equal_with(&a, types[k], k < 2, NAN, NAN), "type %d", types[k]);
    }
    cr_assert_not(are_equal(DENSE(a.bytes, OFFLESS_FLOAT, 8), DENSE(a.bytes, OFFLESS_FLOAT, 8)));
    cr_assert(are_equal(DENSE(a.bytes, OFFLESS_INT32, 8), DENSE(a.bytes, OFFLESS_INT32, 8)));
    if (space == OFFLESS_DEVICE) {
        bool equal = false;
        const offless_region longs = DENSE(a.bytes, OFFLESS_LONG_DOUBLE, 2);
        ASSERT_REFUSED(offless_equal(&equal, longs, longs, NULL), OFFLESS_ERROR_TYPE,
                       "long double");
        ASSERT_REFUSED(offless_equal(&equal, DENSE(a.bytes, OFFLESS_INT8, 2),
                                     DENSE(a.model, OFFLESS_INT8, 2), NULL),
                       OFFLESS_ERROR_UNREACHABLE, "ordinary host memory");
    }
    arena_free(&a);
}

Test(equal, compares_long_double_by_value)
{
    long double a[] = {0.0L, -0.0L, 1.0L};
    cr_assert(are_equal(DENSE(a, OFFLESS_LONG_DOUBLE, 1), DENSE(a + 1, OFFLESS_LONG_DOUBLE, 1)));
    cr_assert_not(
        are_equal(DENSE(a, OFFLESS_LONG_DOUBLE, 2), DENSE(a + 1, OFFLESS_LONG_DOUBLE, 2)));
}

Test(equal, is_false_for_other_lengths_unless_both_are_empty)
{
    int zeros[6] = {0};
    cr_assert_not(are_equal(DENSE(zeros, OFFLESS_INT32, 2, 3), DENSE(zeros, OFFLESS_INT32, 3, 2)));
    cr_assert_not(are_equal(DENSE(zeros, OFFLESS_INT32, 0), DENSE(zeros, OFFLESS_INT32, 1)));
    cr_assert(are_equal(DENSE(NULL, OFFLESS_INT32, 0, 3), DENSE(NULL, OFFLESS_INT32, 4, 0)));
    bool equal = true;
    ASSERT_REFUSED(offless_equal(&equal, DENSE(zeros, OFFLESS_INT32, 2),
                                 DENSE(zeros, OFFLESS_UINT32, 2), NULL),
                   OFFLESS_ERROR_TYPE, "int32_t and uint32_t");
    cr_assert(equal);
}

/* The rows are long enough for the CPU to cut into strips, with and without a rest. */
Test(equal, sees_each_corner_of_each_strip_of_two_orders)
{
    enum { ROWS = 3, PLANES = 5, LONGEST = 1539 };
    static int32_t a[PLANES * ROWS * LONGEST], b[LONGEST * ROWS * PLANES];
    for (int length = 1536; length <= LONGEST; length += 3) {
        const offless_region first = DENSE(a, OFFLESS_INT32, PLANES, ROWS, length);
        offless_region second = first;
        second.data = b;
        second.dim[0].stride = 1;
        second.dim[1].stride = PLANES;
        second.dim[2].stride = (int64_t)PLANES * ROWS;
        for (int n = 0; n < PLANES * ROWS * length; n++)
            a[n] = n;
        ASSERT_OK(offless_copy(second, first, NULL));
        cr_assert(are_equal(first, second));
        for (int n = 0; n < PLANES * ROWS * length; n++) {
            if ((n % length + 1) % 512 > 3)
                continue;
            a[n] = -1;
            cr_assert_not(are_equal(first, second), "length %d, element %d", length, n);
            a[n] = n;
        }
    }
}
