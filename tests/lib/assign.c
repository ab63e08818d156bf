/* offless_assign, against arithmetic in long double, which holds every value of every type. */
#include "arena.h"

#include <float.h>
#include <math.h>

/* A type as its values: `digits` bits of them, times a power of two up to `top` if it has one. */
typedef struct format {
    offless_type type;
    int digits, top;
    bool is_signed, is_complex;
} format;

static const format formats[] = {{OFFLESS_BOOL, 1, 0, false, false},
                                 {OFFLESS_INT8, 7, 0, true, false},
                                 {OFFLESS_UINT8, 8, 0, false, false},
                                 {OFFLESS_INT16, 15, 0, true, false},
                                 {OFFLESS_UINT16, 16, 0, false, false},
                                 {OFFLESS_INT32, 31, 0, true, false},
                                 {OFFLESS_UINT32, 32, 0, false, false},
                                 {OFFLESS_INT64, 63, 0, true, false},
                                 {OFFLESS_UINT64, 64, 0, false, false},
                                 {OFFLESS_HALF, 11, 16, true, false},
                                 {OFFLESS_BFLOAT16, 8, 128, true, false},
                                 {OFFLESS_FLOAT, 24, 128, true, false},
                                 {OFFLESS_DOUBLE, 53, 1024, true, false},
                                 {OFFLESS_COMPLEX_FLOAT, 24, 128, true, true},
                                 {OFFLESS_COMPLEX_DOUBLE, 53, 1024, true, true},
                                 {OFFLESS_LONG_DOUBLE, LDBL_MANT_DIG, LDBL_MAX_EXP, true, false}};
enum { FORMATS = sizeof formats / sizeof *formats, EXTENDED = FORMATS - 1 };

static size_t part_size(const format *f)
{
    return offless_type_size(f->type) / (f->is_complex ? 2 : 1);
}

static long double decode(const format *f, const void *part)
{
    long double x = 0;
    uint64_t bits = 0;
    if (f->type == OFFLESS_LONG_DOUBLE)
        return memcpy(&x, part, sizeof x), x;
    memcpy(&bits, part, part_size(f));
    const bool negative = f->is_signed && bits >> (8 * part_size(f) - 1) != 0;
    if (f->top == 0)
        return f->type == OFFLESS_BOOL ? bits != 0 : bits - (negative ? ldexpl(2, f->digits) : 0);
    const uint64_t one = (uint64_t)1 << (f->digits - 1), fraction = bits % one;
    const int exponent = (int)(bits / one % (uint64_t)(2 * f->top));
    x = exponent == 2 * f->top - 1 ? (fraction == 0 ? INFINITY : NAN)
                                   : ldexpl(fraction + (exponent > 0) * one,
                                            exponent + (exponent == 0) - f->top - f->digits + 2);
    return negative ? -x : x;
}

static uint64_t floating_bits(const format *f, long double x)
{
    const uint64_t one = (uint64_t)1 << (f->digits - 1), sign = one * 2 * (uint64_t)f->top;
    if (isnan(x))
        return sign - 1;
    uint64_t bits = sign - one;
    if (fabsl(x) < ldexpl(1, f->top)) {
        const int exponent = x == 0 || ilogbl(x) < 2 - f->top ? 2 - f->top : ilogbl(x);
        bits = (uint64_t)rintl(ldexpl(fabsl(x), f->digits - 1 - exponent)) +
               (uint64_t)(exponent + f->top - 2) * one;
    }
    return bits | (signbit(x) ? sign : 0);
}

static void encode(const format *f, void *part, long double x)
{
    if (f->type == OFFLESS_LONG_DOUBLE) {
        x = isnan(x) ? NAN : x;
        memcpy(memset(part, 0, sizeof x), &x, LDBL_MANT_DIG == 64 ? 10 : sizeof x);
        return;
    }
    uint64_t bits = x != 0;
    if (f->top != 0) {
        bits = floating_bits(f, x);
    } else if (f->type != OFFLESS_BOOL) {
        const long double limit = ldexpl(1, f->digits);
        x = isnan(x) ? 0 : fminl(fmaxl(truncl(x), f->is_signed ? -limit : 0), limit - 1);
        bits = x < 0 ? (uint64_t)(int64_t)x : (uint64_t)x;
    }
    memcpy(part, &bits, part_size(f));
}

/* Mostly at the limit of some type or halfway between two of its values, or just beside that. */
static long double hard_value(uint64_t *seed)
{
    static const long double special[] = {0, -0.0L, NAN, -NAN, INFINITY, -INFINITY, 0.5L, 65520};
    const format *const f = &formats[random_in(seed, 0, EXTENDED - 1)];
    if (random_in(seed, 0, 9) == 0)
        return special[random_in(seed, 0, 7)];
    const int exponents[] = {f->digits, random_in(seed, -3, 64), f->top, f->top - 1,
                             2 - f->top - random_in(seed, 0, f->digits + 1)};
    long double x = 1 + ldexpl(random_in(seed, -2, 5), -f->digits);
    x += ldexpl(random_in(seed, -1, 1), -random_in(seed, 1, 63));
    return ldexpl(random_in(seed, 0, 1) ? x : -x, exponents[random_in(seed, 0, 4)]);
}

static bool converts(const format *to, const format *from)
{
    return to != from && (to->is_complex || !from->is_complex);
}

static bool assigns_as_a_loop_does(const arena *target, offless_region to, const format *t,
                                   const arena *source, offless_region from, const format *f,
                                   uint64_t *seed)
{
    const int64_t count = offless_region_count(to);
    const size_t parts = f->is_complex ? 2 : 1;
    /* A large array repeats its first values, which are slow to make. */
    enum { fresh = 2003 };
    long double values[fresh][2] = {{0}};
    for (int64_t n = 0; n < count; n++) {
        char *const element = arena_element(source, from, n);
        if (n >= fresh)
            memcpy(element, arena_element(source, from, n % fresh), from.element_size);
        for (size_t p = 0; p < parts && n < fresh; p++) {
            encode(f, element + p * part_size(f), hard_value(seed));
            /* Any bits at all, for NaNs of every kind. */
            for (size_t i = 0; n % 4 == 3 && f->type != OFFLESS_LONG_DOUBLE && i < part_size(f);
                 i++)
                element[p * part_size(f) + i] = (char)(random_next(seed) | (n % 8 == 3 ? 0x77 : 0));
            values[n][p] = decode(f, element + p * part_size(f));
        }
    }
    arena_upload(source);
    for (int64_t n = 0; n < count; n++) {
        char *const element = arena_element(target, to, n);
        if (n >= fresh)
            memcpy(element, arena_element(target, to, n % fresh), to.element_size);
        for (size_t p = 0; p < (t->is_complex ? 2U : 1U) && n < fresh; p++)
            encode(t, element + p * part_size(t), values[n][p]);
    }
    ASSERT_OK(offless_assign(to, from, NULL));
    return arena_matches(target) && arena_matches(source);
}

HOST_AND_GPU(assign, follows_the_rules_for_every_pair_of_types)
{
    arena target = arena_new(space, (size_t)2003 * 16),
          source = arena_new(space, (size_t)2003 * 16);
    const int count = space == OFFLESS_HOST ? FORMATS : EXTENDED;
    uint64_t seed = 1;
    for (const format *t = formats; t < formats + count; t++)
        for (const format *f = formats; f < formats + count; f++)
            for (int length = 2000; length <= 2003 && converts(t, f); length += 3)
                cr_assert(assigns_as_a_loop_does(&target, DENSE(target.bytes, t->type, length), t,
                                                 &source, DENSE(source.bytes, f->type, length), f,
                                                 &seed),
                          "type %d to %d", f->type, t->type);
    arena_free(&target);
    arena_free(&source);
}

/* The two may be the same arena. Up to `most` elements, or a large shape for 0. */
static void assign_at_random(const arena *target, const arena *source, int most, int rounds)
{
    uint64_t seed = 4 * target->space + source->space;
    for (int round = 0; round < rounds; round++) {
        const format *t, *f;
        do {
            t = &formats[random_in(&seed, 0, EXTENDED - (target->space != OFFLESS_HOST))];
            f = &formats[random_in(&seed, 0, EXTENDED - (source->space != OFFLESS_HOST))];
        } while (!converts(t, f));
        offless_region shape =
            most != 0 ? random_shape(&seed, t->type, 1, most) : random_large_shape(&seed, 1);
        shape.element_size = offless_type_size(shape.type = t->type);
        const offless_region to = random_layout(&seed, target, shape, part_size(t));
        shape.element_size = offless_type_size(shape.type = f->type);
        const offless_region from = random_layout(&seed, source, shape, part_size(f));
        cr_assert(assigns_as_a_loop_does(target, to, t, source, from, f, &seed),
                  "round %d, space %d to %d", round, source->space, target->space);
    }
}

HOST_AND_DEVICE(assign, acts_as_if_buffered_for_any_layouts_and_overlap)
{
    arena a = arena_new(space, (size_t)1 << 16);
    assign_at_random(&a, &a, 1000, rounds_of(600));
    arena_free(&a);
}

FAKE_AND_GPU(assign, agrees_with_a_loop_between_any_two_spaces)
{
    for (offless_space to = OFFLESS_HOST; to <= OFFLESS_MANAGED; to++)
        for (offless_space from = OFFLESS_HOST; from <= OFFLESS_MANAGED; from++) {
            arena target = arena_new(to, (size_t)1 << 16), source = arena_new(from, target.size);
            assign_at_random(&target, &source, 1000,
                             to == OFFLESS_HOST || from == OFFLESS_HOST ? 60 : 8);
            arena_free(&target);
            arena_free(&source);
        }
}

HOST_AND_GPU(assign, agrees_with_a_loop_for_large_regions_and_on_several_threads)
{
    ASSERT_OK(offless_set_threads(3));
    arena target = arena_new(space, LARGE_SHAPE * 32), source = arena_new(space, target.size);
    assign_at_random(&target, &source, 0, space == OFFLESS_HOST ? 6 : 30);
    uint64_t seed = 5;
    cr_assert(assigns_as_a_loop_does(
        &target, DENSE(target.bytes, OFFLESS_HALF, 299999), &formats[9], &source,
        DENSE(source.bytes, OFFLESS_FLOAT, 299999), &formats[11], &seed));
    arena_free(&target);
    arena_free(&source);
}

Test(assign, gives_the_values_that_the_manual_states)
{
    const double reals[] = {2.9, -2.9, 1e10, -1e10, NAN, 1 + 0x1p-11 + 0x1p-40, 65520};
    const offless_region from = DENSE((void *)reals, OFFLESS_DOUBLE, 7);
    int16_t whole[7];
    ASSERT_OK(offless_assign(DENSE(whole, OFFLESS_INT16, 7), from, NULL));
    cr_assert_arr_eq(whole, ((int16_t[]){2, -2, 32767, -32768, 0, 1, 32767}), sizeof whole);
    /* By way of a float, the sixth would be a tie, and round down. */
    uint16_t halves[7];
    ASSERT_OK(offless_assign(DENSE(halves, OFFLESS_HALF, 7), from, NULL));
    cr_assert_arr_eq(halves, ((uint16_t[]){0x41cd, 0xc1cd, 0x7c00, 0xfc00, 0x7fff, 0x3c01, 0x7c00}),
                     sizeof halves);
    bool truths[3];
    ASSERT_OK(offless_assign(DENSE(truths, OFFLESS_BOOL, 3),
                             DENSE(((float[]){-0.0F, 0.25F, NAN}), OFFLESS_FLOAT, 3), NULL));
    cr_assert(!truths[0] && truths[1] && truths[2]);
    ASSERT_OK(offless_assign(DENSE(whole, OFFLESS_INT16, 1),
                             DENSE(&(uint8_t){200}, OFFLESS_BOOL, 1), NULL));
    cr_assert_eq(whole[0], 1);
}

Test(assign, copies_like_types_as_they_are)
{
    const uint32_t signalling[] = {0xff800001, 7, 8};
    uint32_t got[3] = {0};
    ASSERT_OK(offless_assign(DENSE(got, OFFLESS_FLOAT, 1),
                             DENSE((void *)signalling, OFFLESS_FLOAT, 1), NULL));
    cr_assert_eq(got[0], signalling[0]);
    ASSERT_OK(offless_assign(dense(got, OFFLESS_OPAQUE, 12, 1, &(int64_t){1}),
                             dense((void *)signalling, OFFLESS_OPAQUE, 12, 1, &(int64_t){1}),
                             NULL));
    cr_assert_arr_eq(got, signalling, sizeof got);
}

HOST_AND_DEVICE(assign, a_refusal_names_its_cause_and_changes_nothing)
{
    arena a = arena_new(space, 256);
    offless_region to = DENSE(a.bytes, OFFLESS_FLOAT, 4);
    void *const other = a.bytes + 128;
    ASSERT_REFUSED(offless_assign(to, DENSE(other, OFFLESS_COMPLEX_FLOAT, 4), NULL),
                   OFFLESS_ERROR_TYPE, "complex float to float would drop");
    ASSERT_REFUSED(offless_assign(to, DENSE(other, OFFLESS_VEC4, 4), NULL), OFFLESS_ERROR_TYPE,
                   "float and vec4");
    ASSERT_REFUSED(offless_assign(to, DENSE(other, OFFLESS_DOUBLE, 5), NULL), OFFLESS_ERROR_SHAPE,
                   "offless_assign: the lengths differ");
    ASSERT_REFUSED(offless_assign(to, DENSE(other, OFFLESS_DOUBLE, 2, 2), NULL), OFFLESS_ERROR_RANK,
                   "1 and 2");
    if (space == OFFLESS_DEVICE) {
        ASSERT_REFUSED(offless_assign(to, DENSE(other, OFFLESS_LONG_DOUBLE, 4), NULL),
                       OFFLESS_ERROR_TYPE, "long double");
        ASSERT_REFUSED(offless_assign(to, DENSE(a.bytes + 129, OFFLESS_DOUBLE, 4), NULL),
                       OFFLESS_ERROR_ALIGNMENT, "8 bytes");
    }
    ASSERT_OK(offless_assign(DENSE(a.bytes, OFFLESS_FLOAT, 0), DENSE(NULL, OFFLESS_INT8, 0), NULL));
    to.dim[0].stride = 0;
    ASSERT_REFUSED(offless_assign(to, DENSE(other, OFFLESS_DOUBLE, 4), NULL), OFFLESS_ERROR_STRIDE,
                   "stride 0");
    to.read_only = true;
    ASSERT_REFUSED(offless_assign(to, DENSE(other, OFFLESS_DOUBLE, 4), NULL),
                   OFFLESS_ERROR_READ_ONLY, "`to`");
    cr_assert(arena_matches(&a));
    arena_free(&a);
}

/* More than one piece each way, where the buffer stays at the size of one. */
FAKE_AND_GPU(assign, widens_and_narrows_in_place_and_on_the_way_to_the_host)
{
    enum { COUNT = 4500000 };
    int32_t *const values = malloc(COUNT * sizeof *values), *const back = calloc(COUNT, 4);
    for (int32_t i = 0; i < COUNT; i++)
        values[i] = i - 7;
    offless_region wide;
    ASSERT_OK(offless_new(&wide, OFFLESS_DEVICE, DENSE(values, OFFLESS_DOUBLE, COUNT), 0));
    const offless_region narrow = DENSE(wide.data, OFFLESS_FLOAT, COUNT);
    ASSERT_OK(offless_assign(wide, DENSE(values, OFFLESS_INT32, COUNT), NULL));
    ASSERT_OK(offless_assign(narrow, wide, NULL));
    ASSERT_OK(offless_assign(wide, narrow, NULL));
    ASSERT_OK(offless_assign(DENSE(back, OFFLESS_INT32, COUNT), wide, NULL));
    cr_assert_eq(memcmp(back, values, COUNT * sizeof *values), 0);
    cr_assert_leq(fake_largest_loan(), (size_t)32 << 20);
    ASSERT_OK(offless_free(&wide));
    free(values);
    free(back);
}
