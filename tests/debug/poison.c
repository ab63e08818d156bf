/* OFFLESS_POISON. Each test has a process of its own, in which the variable is not yet read. */
#include "tests/lib/arena.h"

#include <math.h>
#include <offless/record.h>

OFFLESS_ARRAY(field, double, OFFLESS_ANY, OFFLESS_ANY);
OFFLESS_DESCRIPTOR(floats, float, 2);
OFFLESS_RECORD(body, (int, id), (double, speed));
OFFLESS_RECORD_ARRAY(as_soa, body, OFFLESS_SOA, OFFLESS_ANY);
OFFLESS_RECORD_ARRAY(as_blocks, body, OFFLESS_AOSOA(8), OFFLESS_ANY);

static void set_poison(const char *value)
{
    cr_assert_eq(setenv("OFFLESS_POISON", value, 1), 0);
}

static void assert_all_ones(const void *data, size_t count)
{
    unsigned char bytes[2048];
    cr_assert(count > 0 && count <= sizeof bytes);
    move_bytes(bytes, data, count);
    for (size_t i = 0; i < count; i++)
        cr_assert_eq(bytes[i], 0xff, "byte %zu of %zu", i, count);
}

HOST_AND_DEVICE(poison, covers_every_way_to_allocate)
{
    set_poison("1");
    field plain, padded;
    floats like;
    offless_region region;
    as_soa soa;
    as_blocks blocks;
    ASSERT_OK(OFFLESS_NEW(&plain, space, -1, 1, 1, 5));
    ASSERT_OK(OFFLESS_NEW_PADDED(&padded, space, 1, -1, 1, 1, 5));
    ASSERT_OK(OFFLESS_NEW_LIKE(&like, space, plain));
    ASSERT_OK(offless_new(&region, space, DENSE(NULL, OFFLESS_HALF, 3), OFFLESS_ROW_MAJOR));
    ASSERT_OK(OFFLESS_NEW(&soa, space, 1, 3));
    ASSERT_OK(OFFLESS_NEW(&blocks, space, 1, 9));
    assert_all_ones(plain.data, 15 * sizeof(double));
    assert_all_ones(padded.data, (2 * 16 + 5) * sizeof(double));
    assert_all_ones(like.data, 15 * sizeof(float));
    assert_all_ones(region.data, 3 * sizeof(offless_half));
    assert_all_ones(soa.data, 32 * sizeof(body));
    assert_all_ones(blocks.data, 16 * sizeof(body));

    double sum = 0;
    ASSERT_OK(offless_sum(&sum, OFFLESS_REGION(padded), NULL));
    cr_assert(isnan(sum));
    ASSERT_OK(OFFLESS_FREE(&plain));
    ASSERT_OK(OFFLESS_NEW(&plain, space, 1, 0, 1, 5));
}

FAKE_AND_GPU(poison, is_complete_when_the_call_returns)
{
    set_poison("1");
    for (offless_space space = OFFLESS_HOST; space <= OFFLESS_MANAGED; space++) {
        if (space == OFFLESS_DEVICE)
            continue;
        field u;
        ASSERT_OK(OFFLESS_NEW(&u, space, 1, 1000, 1, 1000));
        cr_assert(isnan(OFFLESS_AT(u, 1000, 1000)) && isnan(OFFLESS_AT(u, 1, 1)));
        ASSERT_OK(OFFLESS_FREE(&u));
    }
}

Test(poison_fake, does_no_work_when_off, .init = fake_install)
{
    field u;
    set_poison("0");
    ASSERT_OK(OFFLESS_NEW(&u, OFFLESS_DEVICE, 1, 2, 1, 2));
    cr_assert_str_eq(fake_trace(), "allocate");
}

Test(poison_fake, leaves_nothing_allocated_if_it_fails, .init = fake_install)
{
    field u = OFFLESS_EMPTY;
    set_poison("1");
    (void)fake_fail_at(2);
    ASSERT_REFUSED(OFFLESS_NEW(&u, OFFLESS_DEVICE, 1, 2, 1, 2), OFFLESS_ERROR_CUDA, "poison");
    cr_assert(u.data == NULL && fake_outstanding() == 0);
}

Test(poison, refuses_a_value_other_than_0_or_1)
{
    field u = OFFLESS_EMPTY;
    set_poison("yes");
    for (int again = 0; again < 2; again++)
        ASSERT_REFUSED(OFFLESS_NEW(&u, OFFLESS_HOST, 1, 2, 1, 2), OFFLESS_ERROR_ARGUMENT,
                       "OFFLESS_POISON is \"yes\", and must be 0 or 1");
    cr_assert_null(u.data);
}
