/* Extremes with their indices. */
#include "numbers.h"

#include <float.h>
#include <math.h>

#define MOST 80000

enum { MIN, MAX, MAGNITUDE, DIFFERENCE, QUESTS };

typedef struct answer {
    long double value;
    offless_location at;
} answer;

static answer ask(int quest, offless_region a, offless_region b)
{
    union {
        uint64_t integer;
        double real;
    } room = {0};
    offless_location at = {-1, {0}};
    ASSERT_OK(quest == MIN         ? offless_min_at(&room, &at, a, NULL)
              : quest == MAX       ? offless_max_at(&room, &at, a, NULL)
              : quest == MAGNITUDE ? offless_max_magnitude(&room, &at, a, NULL)
                                   : offless_max_difference(&room, &at, a, b, NULL));
    const offless_type distance = is_integer_type(a.type) ? OFFLESS_UINT64 : OFFLESS_DOUBLE;
    return (answer){number_at(&room, quest <= MAX ? a.type : distance).re, at};
}

/* Which element that is in row-major order; -1 if the rank is wrong or an index out of bounds. */
static int64_t position_of(offless_location at, offless_region a)
{
    int64_t n = 0;
    for (int d = 0; d < a.rank; d++) {
        if (at.index[d] < a.dim[d].first || at.index[d] - a.dim[d].first >= a.dim[d].length)
            return -1;
        n = n * a.dim[d].length + at.index[d] - a.dim[d].first;
    }
    return at.rank == a.rank ? n : -1;
}

static long double distance_of(number x, number y, offless_type type)
{
    const double re = (double)(x.re - y.re), im = (double)(x.im - y.im);
    return is_complex_type(type) ? sqrt(re * re + im * im) : fabsl(x.re - y.re);
}

static void check_against_a_loop(const arena *memory, offless_region a, offless_region b)
{
    long double best[QUESTS] = {0};
    int64_t where[QUESTS] = {0};
    const int64_t count = offless_region_count(a);
    for (int64_t n = 0; n < count; n++) {
        const number x = number_at(arena_element(memory, a, n), a.type);
        const number y = number_at(arena_element(memory, b, n), a.type);
        const long double scores[] = {-x.re, x.re, distance_of(x, (number){0, 0}, a.type),
                                      distance_of(x, y, a.type)};
        for (int q = 0; q < QUESTS; q++)
            if (n == 0 || scores[q] > best[q]) {
                best[q] = scores[q];
                where[q] = n;
            }
    }
    for (int q = is_complex_type(a.type) ? MAGNITUDE : MIN; q < QUESTS; q++) {
        const answer got = ask(q, a, b);
        if (got.value != (q == MIN ? -best[q] : best[q]) || position_of(got.at, a) != where[q])
            cr_assert_fail("type %d, quest %d, %lld elements: %Lg at %lld, not %Lg at %lld", a.type,
                           q, (long long)count, got.value, (long long)position_of(got.at, a),
                           best[q], (long long)where[q]);
    }
}

HOST_AND_GPU(search, finds_the_first_in_index_order_for_any_type_and_layout)
{
    uint64_t seed = 6;
    for (int t = 0; t < NUMERIC_TYPES; t++) {
        const offless_type type = numeric_types[t];
        const size_t size = offless_type_size(type);
        arena memory = arena_new(space, size * 2 * MOST);
        for (int round = 0; round < 36; round++) {
            if (round % 12 == 0)
                randomise(&seed, &memory, type, (const int[]){0, 2, 300}[round / 12]);
            const offless_region shape = varied_shape(&seed, type, round, MOST);
            const offless_region a = random_layout(&seed, &memory, shape, size);
            check_against_a_loop(&memory, a,
                                 round % 5 == 0 ? a : random_layout(&seed, &memory, shape, size));
        }
        arena_free(&memory);
    }
}

/* Large enough for threads, and for a second launch. */
HOST_AND_GPU(search, lets_the_first_nan_win_and_orders_zeros)
{
    enum { SIDE = 1104 };
    for (int t = 0; t < NUMERIC_TYPES; t++) {
        const offless_type type = numeric_types[t];
        if (is_integer_type(type) || type == OFFLESS_COMPLEX_DOUBLE)
            continue;
        arena memory = arena_new(space, offless_type_size(type) * SIDE * SIDE);
        offless_region a = DENSE(memory.bytes, type, SIDE, SIDE);
        a.dim[0].stride = 1;
        a.dim[1].stride = SIDE;
        memset(memory.model, 0, memory.size);
        set_number(arena_element(&memory, a, 7), type, (number){-0.0, 0});
        arena_upload(&memory);
        const int first_quest = is_complex_type(type) ? MAGNITUDE : MIN;
        for (int q = first_quest; q < QUESTS; q++)
            cr_expect_eq(position_of(ask(q, a, a).at, a), q == MIN ? 7 : 0, "type %d", type);
        /* The first in index order is the last in memory, and their bits differ. */
        set_number(arena_element(&memory, a, 9 * SIDE - 1), type, (number){NAN, 0});
        memset(arena_element(&memory, a, INT64_C(9) * SIDE), 255, a.element_size);
        set_number(arena_element(&memory, a, 20 * SIDE + 5), type, (number){-NAN, 0});
        arena_upload(&memory);
        for (int q = first_quest; q < QUESTS; q++) {
            const answer got = ask(q, a, a);
            cr_expect(isnan(got.value) && position_of(got.at, a) == 9 * SIDE - 1, "type %d", type);
        }
        arena_free(&memory);
    }
}

HOST_AND_DEVICE(search, a_magnitude_or_difference_does_not_overflow)
{
    const struct {
        offless_type type;
        number a, b;
        long double magnitude, difference;
    } cases[] = {
        {OFFLESS_INT8, {-128, 0}, {127, 0}, 128, 255},
        {OFFLESS_INT32, {INT32_MIN, 0}, {INT32_MAX, 0}, 0x1p31L, UINT32_MAX},
        {OFFLESS_INT64, {INT64_MIN, 0}, {INT64_MAX, 0}, 0x1p63L, UINT64_MAX},
        {OFFLESS_HALF, {-65504, 0}, {65504, 0}, 65504, 131008},
        {OFFLESS_FLOAT, {-FLT_MAX, 0}, {FLT_MAX, 0}, FLT_MAX, 2.0L * FLT_MAX},
        {OFFLESS_COMPLEX_DOUBLE, {0x3p1000, 0x4p1000}, {0x3p1000, 0}, 0x5p1000, 0x4p1000},
        {OFFLESS_COMPLEX_DOUBLE, {0x3p-1070, 0x4p-1070}, {0, 0x4p-1070}, 0x5p-1070, 0x3p-1070}};
    arena memory = arena_new(space, 32);
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        set_number(memory.model, cases[k].type, cases[k].a);
        set_number(memory.model + 16, cases[k].type, cases[k].b);
        arena_upload(&memory);
        const offless_region a = DENSE(memory.bytes, cases[k].type, 1);
        const offless_region b = DENSE(memory.bytes + 16, cases[k].type, 1);
        cr_expect(ask(MAGNITUDE, a, b).value == cases[k].magnitude, "case %zu", k);
        cr_expect(ask(DIFFERENCE, a, b).value == cases[k].difference, "case %zu", k);
    }
    arena_free(&memory);
}

HOST_AND_DEVICE(search, of_nothing_gives_the_identity_and_rank_0)
{
    arena memory = arena_new(space, 8);
    const offless_region none = DENSE(memory.bytes, OFFLESS_FLOAT, 3, 0);
    for (int q = 0; q < QUESTS; q++) {
        const answer got = ask(q, none, none);
        cr_expect(got.at.rank == 0 && got.value == (q == MIN   ? INFINITY
                                                    : q == MAX ? -INFINITY
                                                               : 0));
    }
    arena_free(&memory);
}

FAKE_AND_GPU(search, sends_its_outputs_from_any_space_to_any_others)
{
    for (int n = 0; n < 64; n++) {
        arena memory = arena_new((offless_space)(n % 4), 3);
        arena result = arena_new((offless_space)(n / 4 % 4), 8);
        arena at = arena_new((offless_space)(n / 16), sizeof(offless_location));
        memcpy(memory.model, (uint8_t[]){1, 9, 9}, 3);
        arena_upload(&memory);
        offless_region a = DENSE(memory.bytes, OFFLESS_UINT8, 3);
        a.dim[0].first = -5;
        ASSERT_OK(offless_max_at(result.bytes + 1, (offless_location *)at.bytes, a, NULL));
        ASSERT_OK(offless_min_at(result.bytes + 2, NULL, a, NULL));
        memcpy(result.model + 1, (uint8_t[]){9, 1}, 2);
        offless_location place;
        move_bytes(&place, at.bytes, sizeof place);
        cr_assert(arena_matches(&result) && place.rank == 1 && place.index[0] == -4, "case %d", n);
        arena_free(&memory);
        arena_free(&result);
        arena_free(&at);
    }
}

Test(search, converts_its_result_or_refuses_and_leaves_both_outputs)
{
    const offless_region a = DENSE(((float[]){1, -2.5F, 2}), OFFLESS_FLOAT, 3);
    offless_location at = {0, {0}};
    int whole = 0;
    float real = 0;
    ASSERT_OK(offless_max_magnitude(&real, &at, a, NULL));
    cr_expect(real == 2.5F && at.index[0] == 1);
    ASSERT_OK(offless_max_at(&whole, &at, a, NULL));
    ASSERT_REFUSED(offless_min_at(&whole, &at, a, NULL), OFFLESS_ERROR_OVERFLOW, "-2.5");
    ASSERT_REFUSED(offless_min_at(NULL, &at, a, NULL), OFFLESS_ERROR_NULL, "`result`");
    ASSERT_REFUSED(offless_min_at(&real, &at, DENSE(a.data, OFFLESS_COMPLEX_FLOAT, 1), NULL),
                   OFFLESS_ERROR_TYPE, "complex float, which have no order");
    ASSERT_REFUSED(offless_max_difference(&real, &at, a, DENSE(a.data, OFFLESS_FLOAT, 2), NULL),
                   OFFLESS_ERROR_SHAPE, "lengths differ");
    cr_expect(whole == 2 && at.rank == 1 && at.index[0] == 2);
}
