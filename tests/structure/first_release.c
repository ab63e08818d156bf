/* A client as the headers of 1.0.0 compiled it. It includes none of today's: the declarations and
 * numbers here are frozen, so never change them to make a test pass. */
#include <criterion/criterion.h>

#include <stdint.h>
#include <stdio.h>

typedef struct dim {
    int64_t first, length, stride;
} dim;

typedef struct region {
    void *data;
    size_t element_size;
    int type, rank;
    bool read_only;
    dim dim[7];
} region;

typedef struct bound {
    int64_t value;
    int32_t low;
    int kind;
} bound;

typedef struct kind {
    uint32_t code;
    dim fixed[7];
    size_t element_size, alignment;
} kind;

typedef struct records {
    int status;
    bool slides, small, narrow;
    region region;
    bool split;
    void *base;
    int64_t capacity;
} records;

typedef struct slots {
    uint64_t slot[32];
} slots;

int offless_check_device(region a);
int offless_copy(region to, region from, void *stream);
int offless_dot(void *result, region a, region b, void *stream);
int offless_equal(bool *result, region a, region b, void *stream);
int offless_fill(region to, const void *value, void *stream);
int offless_free(region *a);
int offless_halo(region a, const int *widths, int boundary, void *stream);
const char *offless_last_error(void);
int offless_max(void *result, region a, void *stream);
int offless_min(void *result, region a, void *stream);
int offless_new(region *out, int space, region like, unsigned order);
int offless_print(FILE *file, const char *name, region a);
int offless_priv_copy_records(records to, uint32_t to_lanes, records from, uint32_t from_lanes,
                              slots fields, void *stream);
int offless_priv_free(void *view, kind type);
int offless_priv_new(void *view, kind type, int space, bool padded, int64_t ghosts,
                     const bound *bounds);
int offless_priv_new_like(void *view, kind type, int space, region like);
void offless_priv_set_error(const char *format, ...);
int offless_space_of(int *space, region a);
int offless_sum(void *result, region a, void *stream);
int offless_synchronize(void *stream);

enum { OK = 0, BOUND = 1, SHAPE = 3, NOT_OWNER = 16, HOST = 0, OPAQUE = 0, DOUBLE = 11 };

/* What a type's tag says of a dimension that stores its bounds, or that it does not have. */
/* clang-format off */
#define STORED {0, 1, 1}
#define ALL_STORED {STORED, STORED, STORED, STORED, STORED, STORED, STORED}
#define INT(value) {value, value, 0}
/* clang-format on */

/* OFFLESS_ARRAY(mixed, double, OFFLESS_ANY, OFFLESS_FROM(-1), OFFLESS_RANGE(1, 4)) */
static const kind mixed_kind = {
    0x30130, {{0, 1, 4}, {-1, 1, 4}, {1, 4, 1}, STORED, STORED, STORED, STORED}, 8, 8};
typedef struct mixed {
    double *data;
    int32_t words[6];
} mixed;

Test(first_release, allocates_and_frees_an_array)
{
    const bound bounds[] = {INT(5), INT(6), INT(-1), INT(1), INT(1), INT(4)};
    mixed a;
    cr_assert_eq(offless_priv_new(&a, mixed_kind, HOST, false, 0, bounds), OK);
    cr_expect_arr_eq(a.words, ((int32_t[]){4, 12, 57, 2, 3, 5}), sizeof a.words);
    cr_expect_eq((uintptr_t)a.data % 128, 0);
    mixed part = a;
    part.words[3] = 1;
    cr_expect_eq(offless_priv_free(&part, mixed_kind), NOT_OWNER);
    cr_expect_eq(offless_priv_free(&a, mixed_kind), OK);
    cr_expect_null(a.data);

    cr_assert_eq(offless_priv_new(&a, mixed_kind, HOST, true, 1, bounds), OK);
    cr_expect_arr_eq(a.words, ((int32_t[]){16, 48, 225, 2, 3, 5}), sizeof a.words);
    cr_expect_eq((uintptr_t)(a.data + 1) % 128, 0);
    cr_expect_eq(offless_priv_free(&a, mixed_kind), OK);

    const bound wrong[] = {INT(5), INT(6), INT(0), INT(1), INT(1), INT(4)};
    cr_expect_eq(offless_priv_new(&a, mixed_kind, HOST, false, 0, wrong), BOUND);
}

Test(first_release, allocates_a_wide_array_and_a_descriptor_like_a_region)
{
    const region like = {&(double[6]){0}, 8, DOUBLE, 2, false, {{5, 2, 3}, {7, 3, 1}}};
    const kind wide_kind = {0x30327, ALL_STORED, 8, 8};
    struct {
        double *data;
        int64_t words[7];
    } wide;
    cr_assert_eq(offless_priv_new_like(&wide, wide_kind, HOST, like), OK);
    cr_expect_arr_eq(wide.words, ((int64_t[]){1, 2, 0x180000013, 2, 3, 5, 7}), sizeof wide.words);
    cr_expect_eq(offless_priv_free(&wide, wide_kind), OK);

    const kind descriptor_kind = {0x30329, ALL_STORED, 8, 8};
    struct {
        double *data;
        const int32_t *pairs;
    } descriptor;
    cr_assert_eq(offless_priv_new_like(&descriptor, descriptor_kind, HOST, like), OK);
    cr_expect_arr_eq(descriptor.pairs, ((int32_t[]){7, 9, 5, 6}), 4 * sizeof(int32_t));
    cr_expect_eq(offless_priv_free(&descriptor, descriptor_kind), OK);
}

Test(first_release, copies_records_into_a_slice_of_each_split_layout)
{
    struct particle {
        double x;
        int id;
    } plain[] = {{1.5, 11}, {2.5, 12}, {3.5, 13}};
    const records from = {
        .slides = true, .small = true, .region = {plain, 16, OPAQUE, 1, false, {{0, 3, 1}}}};
    const struct {
        uint32_t code, lanes;
        int capacity, last_x, last_id; /* The two offsets are in bytes. */
    } layouts[] = {{0xff810110, 511, 32, 32, 272}, {0x02010110, 4, 0, 64, 96}};
    for (int k = 0; k < 2; k++) {
        const kind type = {layouts[k].code, ALL_STORED, 16, 8};
        struct {
            char *data;
            int32_t words[4];
        } a = {0};
        cr_assert_eq(offless_priv_new(&a, type, HOST, false, 0, (bound[]){INT(5), INT(36)}), OK);
        cr_expect_arr_eq(a.words, ((int32_t[]){32, 5, 0, layouts[k].capacity}), sizeof a.words);
        const region slice = {a.data + 32, 16, OPAQUE, 1, false, {{7, 3, 1}}};
        const records to = {OK, true, true, false, slice, true, a.data, layouts[k].capacity};
        cr_assert_eq(
            offless_priv_copy_records(to, layouts[k].lanes, from, 0, (slots){{8, 0x8000004}}, NULL),
            OK);
        cr_expect_arr_eq(a.data + layouts[k].last_x, &plain[2].x, sizeof(double));
        cr_expect_arr_eq(a.data + layouts[k].last_id, &plain[2].id, sizeof(int));
        cr_expect_eq(offless_priv_free(&a, type), OK);
    }
}

Test(first_release, works_on_regions)
{
    double cells[] = {0, 3, 2, 4, 0}, sum = 0, dot = 0, least = 0, most = 0;
    const region a = {cells, 8, DOUBLE, 1, false, {{-1, 5, 1}}};
    region b;
    bool equal = false;
    int space = -1;
    cr_assert_eq(offless_halo(a, (int[]){1}, 1, NULL), OK);
    cr_assert_eq(offless_new(&b, HOST, a, 1), OK);
    cr_assert_eq(offless_copy(b, a, NULL), OK);
    cr_expect_arr_eq(b.data, ((double[]){3, 3, 2, 4, 4}), sizeof cells);
    cr_expect(offless_equal(&equal, a, b, NULL) == OK && equal);
    cr_assert_eq(offless_fill(b, &(double){2}, NULL), OK);
    cr_expect(offless_sum(&sum, a, NULL) == OK && sum == 16);
    cr_expect(offless_dot(&dot, a, b, NULL) == OK && dot == 32);
    cr_expect(offless_min(&least, a, NULL) == OK && least == 2);
    cr_expect(offless_max(&most, a, NULL) == OK && most == 4);
    cr_expect(offless_space_of(&space, b) == OK && space == HOST);
    cr_expect_eq(offless_check_device((region){NULL, 8, DOUBLE, 1, false, {{0, 0, 1}}}), OK);
    cr_expect_eq(offless_synchronize(NULL), OK);
    cr_expect(offless_free(&b) == OK && b.data == NULL);

    char text[64] = "";
    FILE *const file = fmemopen(text, sizeof text, "w");
    cr_expect(offless_print(file, "a", a) == OK && fclose(file) == 0);
    cr_expect_str_eq(text, "a(-1 .. 3) = 3 3 2 4 4\n");
}

Test(first_release, reads_the_cause_of_a_failure)
{
    double cells[5] = {0};
    const region two = {cells, 8, DOUBLE, 1, false, {{0, 2, 1}}};
    const region three = {cells + 2, 8, DOUBLE, 1, false, {{0, 3, 1}}};
    cr_expect_eq(offless_copy(two, three, NULL), SHAPE);
    cr_expect_str_not_empty(offless_last_error());
    offless_priv_set_error("rank %d", 2);
    cr_expect_str_eq(offless_last_error(), "rank 2");
}
