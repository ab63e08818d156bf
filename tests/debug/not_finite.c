/* offless_find_not_finite. */
#include "tests/lib/arena.h"

#include <float.h>
#include <math.h>

/* A type, and as its parts the greatest finite numbers, the infinities and a NaN. */
typedef struct kind {
    offless_type type;
    size_t part;
    const void *values;
} kind;
enum { FINITE = 3, VALUES = 7 };

static const float floats[VALUES] = {FLT_MAX, -FLT_MAX, 0, INFINITY, -INFINITY, NAN, -NAN};
static const double doubles[VALUES] = {DBL_MAX,   -DBL_MAX,    0,           HUGE_VAL,
                                       -HUGE_VAL, (double)NAN, -(double)NAN};
static const long double longs[VALUES] = {
    LDBL_MAX, -LDBL_MAX, 0, HUGE_VALL, -HUGE_VALL, (long double)NAN, -(long double)NAN};
static const uint16_t halves[VALUES] = {0x7bff, 0xfbff, 0, 0x7c00, 0xfc00, 0x7c01, 0xffff};
static const uint16_t bfloats[VALUES] = {0x7f7f, 0xff7f, 0, 0x7f80, 0xff80, 0x7f81, 0xffff};
static const kind kinds[] = {
    {OFFLESS_FLOAT, 4, floats},         {OFFLESS_DOUBLE, 8, doubles},
    {OFFLESS_COMPLEX_FLOAT, 4, floats}, {OFFLESS_COMPLEX_DOUBLE, 8, doubles},
    {OFFLESS_VEC2, 4, floats},          {OFFLESS_VEC4, 4, floats},
    {OFFLESS_LONG_DOUBLE, 16, longs},   {OFFLESS_HALF, 2, halves},
    {OFFLESS_BFLOAT16, 2, bfloats}};
#define KINDS ((int)(sizeof kinds / sizeof *kinds))

static int64_t below(uint64_t *seed, int64_t limit)
{
    return (int64_t)((uint64_t)random_next(seed) * (uint64_t)limit >> 32);
}

static void set_part(void *element, const kind *k, size_t offset, int64_t value)
{
    memcpy((char *)element + offset, (const char *)k->values + (size_t)value * k->part, k->part);
}

/* Among finite elements with NaNs in their gaps, plants a few bad parts and looks for the first. */
static void try_shape(uint64_t *seed, const arena *memory, const kind *k, offless_region shape)
{
    shape.type = k->type;
    const offless_region a = random_layout(seed, memory, shape, k->part);
    int64_t count = 1;
    for (int d = 0; d < a.rank; d++)
        count *= a.dim[d].length;
    memset(memory->model, 0xff, memory->size);
    for (int64_t n = 0; n < count; n++) {
        void *const element = arena_element(memory, a, n);
        for (size_t offset = 0; offset < a.element_size; offset += k->part)
            set_part(element, k, offset, below(seed, FINITE));
    }
    int64_t first = count;
    for (int64_t planted = count == 0 ? 0 : below(seed, 4); planted > 0; planted--) {
        const int64_t n = below(seed, count);
        const size_t part = (size_t)below(seed, (int64_t)offless_priv_type_parts(k->type));
        set_part(arena_element(memory, a, n), k, part * k->part,
                 FINITE + below(seed, VALUES - FINITE));
        first = n < first ? n : first;
    }
    arena_upload(memory);

    offless_location at = {.rank = -1};
    ASSERT_OK(offless_find_not_finite(&at, a, NULL));
    cr_assert_eq(at.rank, first < count ? a.rank : 0, "type %d", k->type);
    for (int d = at.rank - 1; d >= 0; first /= a.dim[d--].length)
        cr_assert_eq(at.index[d], a.dim[d].first + first % a.dim[d].length, "type %d", k->type);
}

HOST_AND_DEVICE(not_finite, is_the_first_in_index_order_in_any_layout)
{
    uint64_t seed = 1;
    arena memory = arena_new(space, (size_t)4 * 600 * 16);
    for (int round = 0; round < rounds_of(100 * KINDS); round++) {
        const kind *const k = &kinds[round % KINDS];
        try_shape(&seed, &memory, k, random_shape(&seed, k->type, offless_type_size(k->type), 600));
    }
    arena_free(&memory);
}

HOST_AND_GPU(not_finite, is_found_in_large_arrays)
{
    uint64_t seed = 2;
    arena memory = arena_new(space, 4 * LARGE_SHAPE * 16);
    for (const kind *k = kinds; k < kinds + KINDS; k++)
        try_shape(&seed, &memory, k, random_large_shape(&seed, offless_type_size(k->type)));
    arena_free(&memory);
}

HOST_AND_DEVICE(not_finite, gives_its_location_to_any_space)
{
    const double values[] = {1, 2, 3, 4, HUGE_VAL, (double)NAN};
    arena memory = arena_new(space, sizeof values);
    arena result = arena_new(space, sizeof(offless_location));
    offless_location *const there = (offless_location *)(void *)result.bytes;
    offless_location at;
    move_bytes(memory.bytes, values, sizeof values);
    ASSERT_OK(offless_find_not_finite(there, DENSE(memory.bytes, OFFLESS_DOUBLE, 2, 3), NULL));
    move_bytes(&at, there, sizeof at);
    cr_assert(at.rank == 2 && at.index[0] == 1 && at.index[1] == 1);
    for (int64_t length = 0; length <= 4; length += 4) {
        ASSERT_OK(
            offless_find_not_finite(there, DENSE(memory.bytes, OFFLESS_DOUBLE, length), NULL));
        move_bytes(&at, there, sizeof at);
        cr_assert_eq(at.rank, 0);
    }
    arena_free(&memory);
    arena_free(&result);
}

Test(not_finite_fake, can_be_captured_unless_the_host_must_wait, .init = fake_install)
{
    offless_location here = {.rank = -1};
    offless_location *const pinned = fake_allocate(OFFLESS_PINNED, sizeof *pinned);
    float *const data = fake_allocate(OFFLESS_DEVICE, sizeof floats);
    const offless_stream stream = (offless_stream)(void *)&here;
    fake_move(data, floats, sizeof floats);
    fake_capture(stream);
    ASSERT_REFUSED(offless_find_not_finite(&here, DENSE(data, OFFLESS_FLOAT, VALUES), stream),
                   OFFLESS_ERROR_UNREACHABLE, "graph");
    ASSERT_OK(offless_find_not_finite(pinned, DENSE(data, OFFLESS_FLOAT, VALUES), stream));
    fake_capture(NULL);
    ASSERT_OK(offless_synchronize(stream));
    cr_assert(here.rank == -1 && pinned->rank == 1 && pinned->index[0] == FINITE);
}

Test(not_finite, refuses_what_is_not_floating_point)
{
    offless_location at = {.rank = -1};
    int32_t number = 0;
    ASSERT_REFUSED(offless_find_not_finite(&at, DENSE(&number, OFFLESS_INT32, 1), NULL),
                   OFFLESS_ERROR_TYPE, "int32_t, not a floating-point type");
    ASSERT_REFUSED(offless_find_not_finite(NULL, DENSE(&number, OFFLESS_FLOAT, 1), NULL),
                   OFFLESS_ERROR_NULL, "`at`");
    ASSERT_REFUSED(offless_find_not_finite(&at, DENSE(NULL, OFFLESS_FLOAT, 1), NULL),
                   OFFLESS_ERROR_NULL, "`a`");
    cr_assert_eq(at.rank, -1);
}
