#define _DEFAULT_SOURCE
#include "arena.h"

#include <sys/mman.h>

#define ARENA_BYTES ((size_t)1 << 18)

OFFLESS_ARRAY(window, int, OFFLESS_ANY);
OFFLESS_ARRAY(cube, int, OFFLESS_FROM(-1), OFFLESS_FROM(-1), OFFLESS_FROM(-1));
OFFLESS_ARRAY_WITH(volume, unsigned char, OFFLESS_WIDE, OFFLESS_FROM(0), OFFLESS_FROM(0),
                   OFFLESS_FROM(0));

static bool copies_as_a_loop_does(const arena *target, offless_region to, const arena *source,
                                  offless_region from)
{
    const size_t size = to.element_size;
    const int64_t count = offless_region_count(to);
    unsigned char *const buffer = malloc((size_t)count * size);
    for (int64_t n = 0; n < count; n++)
        memcpy(buffer + n * size, arena_element(source, from, n), size);
    for (int64_t n = 0; n < count; n++)
        memcpy(arena_element(target, to, n), buffer + n * size, size);
    free(buffer);
    ASSERT_OK(offless_copy(to, from, NULL));
    return arena_matches(target) && arena_matches(source);
}

/* The two may be the same arena. */
static void copy_at_random(const arena *target, const arena *source, int rounds)
{
    uint64_t seed = 4 * target->space + source->space;
    for (int round = 0; round < rounds_of(rounds); round++) {
        const size_t size = random_size(&seed);
        const size_t alignment = random_in(&seed, 0, 5) == 0 ? 1 : size & (0 - size);
        const int most = (int)(ARENA_BYTES / 4 / (size < 4 ? 4 : size));
        const offless_region shape = random_shape(&seed, OFFLESS_OPAQUE, size, most);
        const offless_region to = random_layout(&seed, target, shape, alignment);
        offless_region from = random_layout(&seed, source, shape, alignment);
        if (random_in(&seed, 0, 9) == 0)
            from.dim[random_in(&seed, 0, from.rank - 1)].stride = 0;
        cr_assert(copies_as_a_loop_does(target, to, source, from), "round %d, space %d to %d",
                  round, source->space, target->space);
        /* Fresh values, or repeated copies would leave few different ones. */
        for (size_t i = 0; i < ARENA_BYTES && round % 8 == 0; i++)
            source->model[i] = (unsigned char)random_next(&seed);
        if (round % 8 == 0)
            arena_upload(source);
    }
}

HOST_AND_DEVICE(copy, agrees_with_a_loop_for_any_layouts)
{
    arena target = arena_new(space, ARENA_BYTES);
    arena source = arena_new(space, ARENA_BYTES);
    copy_at_random(&target, &source, 1000);
    arena_free(&target);
    arena_free(&source);
}

HOST_AND_DEVICE(copy, acts_as_if_buffered_for_any_overlap)
{
    arena a = arena_new(space, ARENA_BYTES);
    const offless_region b = DENSE(a.bytes, OFFLESS_INT32, 10);
    offless_region low, high;
    ASSERT_OK(offless_region_slice(&low, b, 0, 0, 8));
    ASSERT_OK(offless_region_slice(&high, b, 0, 1, 9));
    cr_assert(copies_as_a_loop_does(&a, high, &a, low));
    cr_assert(copies_as_a_loop_does(&a, low, &a, high));
    cr_assert(copies_as_a_loop_does(&a, b, &a, b));
    ASSERT_OK(offless_region_section(&high, b, 0, 9, 0, -1));
    cr_assert(copies_as_a_loop_does(&a, b, &a, high));

    const offless_region square = DENSE(a.bytes, OFFLESS_DOUBLE, 150, 150);
    offless_region turned = square;
    turned.dim[0] = square.dim[1];
    turned.dim[1] = square.dim[0];
    cr_assert(copies_as_a_loop_does(&a, square, &a, turned));
    copy_at_random(&a, &a, 1000);
    arena_free(&a);
}

HOST_AND_GPU(copy, agrees_with_a_loop_for_large_regions_and_on_several_threads)
{
    ASSERT_OK(offless_set_threads(3));
    uint64_t seed = 7;
    const size_t sizes[] = {1, 2, 3, 4, 8, 12, 16};
    for (const size_t *size = sizes; size < sizes + 7; size++) {
        arena target = arena_new(space, LARGE_SHAPE * 4 * *size);
        arena source = arena_new(space, target.size);
        for (int round = 0; round < (space == OFFLESS_HOST ? 2 : 20); round++) {
            const offless_region shape = random_large_shape(&seed, *size);
            const offless_region to = random_layout(&seed, &target, shape, *size & (0 - *size));
            const offless_region from = random_layout(&seed, &source, shape, *size & (0 - *size));
            cr_assert(copies_as_a_loop_does(&target, to, &source, from), "size %zu, round %d",
                      *size, round);
        }
        arena_free(&target);
        arena_free(&source);
    }
}

HOST_AND_GPU(copy, transposes_matrices_that_are_narrow_either_way)
{
    arena target = arena_new(space, ARENA_BYTES * 2), source = arena_new(space, ARENA_BYTES * 2);
    const int64_t lengths[] = {3, 8, 9, 16, 33, 300, 1301};
    for (size_t size = 1; size <= 16; size *= 2)
        for (int n = 0; n < 49; n++) {
            const int64_t shape[] = {2, lengths[n / 7], lengths[n % 7]};
            if (2 * shape[1] * shape[2] * (int64_t)size > (int64_t)ARENA_BYTES)
                continue;
            const offless_region to = dense(target.bytes + size, OFFLESS_OPAQUE, size, 3, shape);
            offless_region from = dense(source.bytes, OFFLESS_OPAQUE, size, 3, shape);
            from.dim[1].stride = 1;
            from.dim[2].stride = shape[1];
            cr_assert(copies_as_a_loop_does(&target, to, &source, from), "size %zu, %d", size, n);
        }
    arena_free(&target);
    arena_free(&source);
}

HOST_AND_DEVICE(copy, shifts_a_large_array_through_a_buffer_that_does_not_grow_with_it)
{
    enum { ROW = 4096, ROWS = 9000 };
    arena a = arena_new(space, (size_t)ROW * ROWS);
    offless_region low = DENSE(a.bytes, OFFLESS_UINT8, ROWS - 1, ROW);
    low.dim[1].length = ROW - 16;
    offless_region high = low;
    high.data = a.bytes + ROW + 16;
    ASSERT_OK(offless_copy(high, low, NULL));
    for (size_t row = ROWS - 1; row > 0; row--)
        memcpy(a.model + row * ROW + 16, a.model + (row - 1) * ROW, ROW - 16);
    cr_assert(arena_matches(&a));
    ASSERT_OK(offless_copy(DENSE(a.bytes, OFFLESS_UINT8, ROWS * ROW - 3),
                           DENSE(a.bytes + 3, OFFLESS_UINT8, ROWS * ROW - 3), NULL));
    memmove(a.model, a.model + 3, a.size - 3);
    cr_assert(arena_matches(&a));
    cr_assert_leq(fake_largest_loan(), (size_t)32 << 20);
    arena_free(&a);
}

FAKE_AND_GPU(copy, agrees_with_a_loop_between_any_two_spaces)
{
    for (offless_space to = OFFLESS_HOST; to <= OFFLESS_MANAGED; to++)
        for (offless_space from = OFFLESS_HOST; from <= OFFLESS_MANAGED; from++) {
            arena target = arena_new(to, ARENA_BYTES);
            arena source = arena_new(from, ARENA_BYTES);
            const bool staged = (to == OFFLESS_HOST && from == OFFLESS_DEVICE) ||
                                (to == OFFLESS_DEVICE && from == OFFLESS_HOST);
            copy_at_random(&target, &source, staged ? 200 : 16);
            arena_free(&target);
            arena_free(&source);
        }
}

FAKE_AND_GPU(copy, transfers_more_than_it_stages_at_a_time)
{
    arena host = arena_new(OFFLESS_HOST, (size_t)24 << 20);
    arena device = arena_new(OFFLESS_DEVICE, (size_t)24 << 20);
    offless_region near = DENSE(host.bytes, OFFLESS_DOUBLE, 2, 1100, 1103);
    offless_region far = DENSE(device.bytes, OFFLESS_DOUBLE, 2, 1100, 1101);
    near.dim[2].length = 1101;
    far.dim[1].stride = 1;
    far.dim[2].stride = 1100;
    cr_assert(copies_as_a_loop_does(&device, far, &host, near));
    near.data = host.bytes + 8;
    cr_assert(copies_as_a_loop_does(&host, near, &device, far));
    cr_assert_leq(fake_largest_loan(), (size_t)8 << 20);
    arena_free(&host);
    arena_free(&device);
}

HOST_AND_DEVICE(copy, brings_each_face_to_the_host_and_onto_its_opposite)
{
    arena a = arena_new(space, 1000 * sizeof(int));
    arena host = arena_new(OFFLESS_HOST, 100 * sizeof(int));
    cube c;
    ASSERT_OK(OFFLESS_WRAP(&c, (void *)a.bytes, -1, 8, -1, 8, -1, 8));
    for (int d = 0; d < 3; d++) {
        offless_region low, high;
        ASSERT_OK(offless_region_fix(&low, OFFLESS_REGION(c), d, -1));
        ASSERT_OK(offless_region_fix(&high, OFFLESS_REGION(c), d, 8));
        cr_assert(copies_as_a_loop_does(&host, DENSE(host.bytes, OFFLESS_INT32, 10, 10), &a, low));
        cr_assert(copies_as_a_loop_does(&host, DENSE(host.bytes, OFFLESS_INT32, 10, 10), &a, high));
        cr_assert(copies_as_a_loop_does(&a, low, &a, high));
    }
    arena_free(&a);
    arena_free(&host);
}

Test(copy, goes_by_position_and_refuses_another_length)
{
    int source[] = {7, 8, 9};
    int target[] = {0, 0, 0};
    window from, to;
    ASSERT_OK(OFFLESS_WRAP(&from, source, 0, 2));
    ASSERT_OK(OFFLESS_WRAP(&to, target, 1, 2));
    ASSERT_REFUSED(offless_copy(OFFLESS_REGION(to), OFFLESS_REGION(from), NULL),
                   OFFLESS_ERROR_SHAPE, "(1 .. 2) and (0 .. 2)");
    cr_assert(target[0] == 0 && target[1] == 0);
    ASSERT_OK(OFFLESS_WRAP(&to, target, 1, 3));
    ASSERT_OK(offless_copy(OFFLESS_REGION(to), OFFLESS_REGION(from), NULL));
    cr_assert_arr_eq(target, source, sizeof target);
}

Test(copy, a_refusal_names_its_cause_and_changes_nothing)
{
    arena a = arena_new(OFFLESS_HOST, 64);
    const offless_region to = DENSE(a.bytes, OFFLESS_INT32, 3, 2);
    void *const other = a.bytes + 32;
    const offless_region from = DENSE(other, OFFLESS_INT32, 3, 2);
    ASSERT_REFUSED(offless_copy(to, DENSE(other, OFFLESS_INT32, 2, 3), NULL), OFFLESS_ERROR_SHAPE,
                   "(0 .. 2, 0 .. 1) and (0 .. 1, 0 .. 2)");
    ASSERT_REFUSED(offless_copy(to, DENSE(other, OFFLESS_INT32, 6), NULL), OFFLESS_ERROR_RANK,
                   "2 and 1");
    ASSERT_REFUSED(offless_copy(to, DENSE(other, OFFLESS_FLOAT, 3, 2), NULL), OFFLESS_ERROR_TYPE,
                   "int32_t and float");
    ASSERT_REFUSED(offless_copy(to, DENSE(NULL, OFFLESS_INT32, 3, 2), NULL), OFFLESS_ERROR_NULL,
                   "`from`");
    offless_region bad = to;
    bad.read_only = true;
    ASSERT_REFUSED(offless_copy(bad, from, NULL), OFFLESS_ERROR_READ_ONLY, "`to`");
    bad = to;
    bad.dim[1].stride = 0;
    ASSERT_REFUSED(offless_copy(bad, from, NULL), OFFLESS_ERROR_STRIDE, "stride 0 (dimension 1)");
    bad.dim[1].stride = INT64_MAX / 2;
    ASSERT_REFUSED(offless_copy(bad, from, NULL), OFFLESS_ERROR_OVERFLOW, "overflows");
    ASSERT_REFUSED(offless_copy(from, bad, NULL), OFFLESS_ERROR_OVERFLOW, "`from`");
    bad = DENSE(other, OFFLESS_INT32, 1, 1, 1);
    for (int d = 0; d < 3; d++)
        bad.dim[d] = (offless_dim){0, 1 << 21, 1};
    ASSERT_REFUSED(offless_check_device(bad), OFFLESS_ERROR_OVERFLOW, "overflows");
    cr_assert(arena_matches(&a));
    arena_free(&a);
}

/* Where the element with the greatest offset lies in 4096 x 33 x 32768 bytes. */
#define LAST_OFFSET INT64_C(4429185023)

/* Only the pages of one line are touched. */
Test(copy, reaches_offsets_past_32_bits)
{
    void *const memory = mmap(NULL, LAST_OFFSET + 1, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        cr_skip_test("no room for 4 GiB of addresses");
    volume v;
    offless_region line;
    unsigned char values[] = {1, 2, 3, 4};
    ASSERT_OK(OFFLESS_WRAP(&v, memory, 0, 4095, 0, 32, 0, 32767));
    ASSERT_OK(offless_region_fix(&line, OFFLESS_REGION(v), 2, 32767));
    ASSERT_OK(offless_region_fix(&line, line, 1, 32));
    ASSERT_OK(offless_region_section(&line, line, 0, 0, 4095, 1365));
    ASSERT_OK(offless_copy(line, DENSE(values, OFFLESS_UINT8, 4), NULL));
    cr_assert_eq(v.data[LAST_OFFSET], 4);
    cr_assert_eq(OFFLESS_AT(v, 1365, 32, 32767), 2);
    cr_assert_eq(munmap(memory, LAST_OFFSET + 1), 0);
}

static unsigned char byte_at(const volume *v, int64_t offset)
{
    unsigned char byte = 0;
    move_bytes(&byte, v->data + offset, 1);
    return byte;
}

Test(large_device, copies_fills_and_compares_more_than_2_to_the_32_elements)
{
    require_gpu();
    volume a, b;
    if (OFFLESS_NEW(&a, OFFLESS_DEVICE, 0, 4095, 0, 32, 0, 32767) != OFFLESS_OK ||
        OFFLESS_NEW_LIKE(&b, OFFLESS_DEVICE, a) != OFFLESS_OK)
        cr_skip_test("%s", offless_last_error());
    const offless_region from = OFFLESS_REGION(a);
    offless_region reversed = OFFLESS_REGION(b);
    offless_region turned = reversed;
    turned.dim[0].stride = 1;
    turned.dim[1].stride = 4096;
    turned.dim[2].stride = INT64_C(4096) * 33;
    for (int d = 0; d < 3; d++)
        ASSERT_OK(
            offless_region_section(&reversed, reversed, d, reversed.dim[d].length - 1, 0, -1));

    ASSERT_OK(offless_fill(from, &(unsigned char){1}, NULL));
    move_bytes(a.data + LAST_OFFSET, &(unsigned char){200}, 1);
    const offless_region targets[] = {OFFLESS_REGION(b), reversed, turned};
    for (int k = 0; k < 3; k++) {
        uint64_t sum = 0;
        bool equal = false;
        ASSERT_OK(offless_fill(targets[k], &(unsigned char){0}, NULL));
        ASSERT_OK(offless_copy(targets[k], from, NULL));
        cr_assert_eq(byte_at(&b, k == 1 ? 0 : LAST_OFFSET), 200);
        ASSERT_OK(offless_sum(&sum, targets[k], NULL));
        cr_assert_eq(sum, LAST_OFFSET + 200);
        ASSERT_OK(offless_equal(&equal, OFFLESS_REGION(b), from, NULL));
        cr_assert_eq(equal, k != 1);
    }

    /* A fill that is no memset, and a halo with more than 2^31 ghost cells. */
    offless_region most;
    uint64_t sum = 0;
    ASSERT_OK(offless_region_slice(&most, from, 2, 1, 32767));
    ASSERT_OK(offless_fill(most, &(unsigned char){3}, NULL));
    ASSERT_OK(offless_sum(&sum, from, NULL));
    cr_assert_eq(sum, UINT64_C(4096) * 33 * (1 + 3 * 32767));
    ASSERT_OK(offless_fill(from, &(unsigned char){0}, NULL));
    ASSERT_OK(offless_region_fix(&most, from, 1, 16));
    ASSERT_OK(offless_fill(most, &(unsigned char){2}, NULL));
    ASSERT_OK(offless_halo(from, (const int[]){0, 16, 0}, OFFLESS_PERIODIC, NULL));
    ASSERT_OK(offless_sum(&sum, from, NULL));
    cr_assert_eq(sum, 2 * (LAST_OFFSET + 1));
    ASSERT_OK(OFFLESS_FREE(&a));
    ASSERT_OK(OFFLESS_FREE(&b));
}
