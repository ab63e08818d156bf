/* Regions, and the checked way back from them. */
#include "types.h"

BOTH(region, holds_everything_about_a_view)
{
    int memory[5 * 6 * 4];
    state s = OFFLESS_EMPTY, back = OFFLESS_EMPTY;
    EXPECT_OK(OFFLESS_WRAP(&s, memory, -1, 3, -1, 4, 1, 4));
    const offless_region r = OFFLESS_REGION(s);
    EXPECT(r.data == memory && r.element_size == 4 && r.type == OFFLESS_INT32 && r.rank == 3 &&
           !r.read_only);
    EXPECT(r.dim[1].first == -1 && r.dim[1].length == 6 && r.dim[1].stride == 5);
    EXPECT_EQ(offless_region_count(r), 120);
    EXPECT_OK(OFFLESS_VIEW(&back, r));
    EXPECT(&OFFLESS_AT(back, 3, 4, 4) == memory + 119);
}

BOTH(region, knows_the_element_type)
{
#define EXPECT_TYPE(element, expected, constant)                    \
    {                                                               \
        OFFLESS_ARRAY(probe, element, OFFLESS_ANY);                 \
        const probe a = OFFLESS_EMPTY;                              \
        const offless_region r = OFFLESS_REGION(a);                 \
        EXPECT(r.type == (expected) && r.read_only == (constant) && \
               r.element_size == sizeof(element));                  \
        EXPECT_OK(offless_region_check(r));                         \
    }
    typedef float triple[3];
    enum sign { NEGATIVE = -1 };
    EXPECT_TYPE(bool, OFFLESS_BOOL, false)
    EXPECT_TYPE(uint8_t, OFFLESS_UINT8, false)
    EXPECT_TYPE(const int16_t, OFFLESS_INT16, true)
    EXPECT_TYPE(long long, OFFLESS_INT64, false)
    EXPECT_TYPE(size_t, OFFLESS_UINT64, false)
    EXPECT_TYPE(const double, OFFLESS_DOUBLE, true)
    EXPECT_TYPE(enum sign, OFFLESS_INT32, false)
    EXPECT_TYPE(const offless_bounds, OFFLESS_OPAQUE, true)
    EXPECT_TYPE(const triple, OFFLESS_OPAQUE, true)
    EXPECT_TYPE(const char *, OFFLESS_OPAQUE, false)
}

BOTH(region, the_way_back_is_checked)
{
    OFFLESS_ARRAY(floats, float, OFFLESS_ANY);
    int memory[4];
    any1 a = OFFLESS_EMPTY, back = OFFLESS_EMPTY;
    any2 plane = OFFLESS_EMPTY;
    floats f = OFFLESS_EMPTY;
    const_any view = OFFLESS_EMPTY;
    EXPECT_OK(OFFLESS_WRAP(&a, memory, 1, 4));
    EXPECT_EQ(OFFLESS_VIEW(&plane, OFFLESS_REGION(a)), OFFLESS_ERROR_RANK);
    EXPECT_EQ(OFFLESS_VIEW(&f, OFFLESS_REGION(a)), OFFLESS_ERROR_TYPE);
    EXPECT_OK(OFFLESS_VIEW(&view, OFFLESS_REGION(a)));
    EXPECT_EQ(OFFLESS_VIEW(&back, OFFLESS_REGION(view)), OFFLESS_ERROR_READ_ONLY);
    offless_region r = OFFLESS_REGION(a);
    r.dim[0].stride = 2;
    EXPECT_EQ(OFFLESS_VIEW(&back, r), OFFLESS_ERROR_STRIDE);
    r.data = (char *)memory + 2;
    EXPECT_EQ(OFFLESS_VIEW(&back, r), OFFLESS_ERROR_ALIGNMENT);
    EXPECT(back.data == NULL);
}

BOTH(region, a_malformed_one_is_named)
{
    int memory[4];
    any1 a = OFFLESS_EMPTY;
    EXPECT_OK(OFFLESS_WRAP(&a, memory, 1, 4));
#define EXPECT_CAUSE(change, cause)                \
    {                                              \
        offless_region r = OFFLESS_REGION(a);      \
        r.change;                                  \
        EXPECT_EQ(offless_region_check(r), cause); \
    }
    EXPECT_CAUSE(rank = 0, OFFLESS_ERROR_RANK)
    EXPECT_CAUSE(rank = 8, OFFLESS_ERROR_RANK)
    EXPECT_CAUSE(element_size = 8, OFFLESS_ERROR_TYPE)
    EXPECT_CAUSE(data = NULL, OFFLESS_ERROR_NULL)
    EXPECT_CAUSE(dim[0].length = -1, OFFLESS_ERROR_SHAPE)
    EXPECT_CAUSE(dim[0].first = INT64_MAX - 2, OFFLESS_ERROR_OVERFLOW)
    EXPECT_CAUSE(dim[0].stride = INT64_MIN, OFFLESS_ERROR_OVERFLOW)
}

BOTH(region, is_cut_without_a_type)
{
    int memory[20];
    any2 a = OFFLESS_EMPTY;
    strided line = OFFLESS_EMPTY;
    EXPECT_OK(OFFLESS_WRAP(&a, memory, 1, 4, -2, 2));
    offless_region r = OFFLESS_REGION(a);
    EXPECT_OK(offless_region_slice(&r, r, 1, 0, 2));
    EXPECT_OK(offless_region_section(&r, r, 0, 4, 1, -2));
    EXPECT_EQ(offless_region_fix(&r, r, 1, -1), OFFLESS_ERROR_RANGE);
    EXPECT_EQ(offless_region_slice(&r, r, 2, 0, 0), OFFLESS_ERROR_RANK);
    EXPECT_OK(offless_region_fix(&r, r, 1, 1));
    EXPECT_EQ(offless_region_fix(&r, r, 0, 2), OFFLESS_ERROR_RANK);
    EXPECT_OK(OFFLESS_VIEW(&line, r));
    EXPECT(&OFFLESS_AT(line, 2) == &OFFLESS_AT(a, 4, 1) &&
           &OFFLESS_AT(line, 3) == &OFFLESS_AT(a, 2, 1));
}

BOTH(region, a_part_has_the_bounds_of_a_range)
{
    int memory[20];
    any2 a = OFFLESS_EMPTY, part = OFFLESS_EMPTY;
    EXPECT_OK(OFFLESS_WRAP(&a, memory, 1, 4, -2, 2));
    offless_region r = OFFLESS_REGION(a);
    EXPECT_EQ(offless_region_part(&r, r, OFFLESS_OVER(2, 3, 0, 3)), OFFLESS_ERROR_RANGE);
    EXPECT_EQ(offless_region_part(&r, r, OFFLESS_OVER(2, 3)), OFFLESS_ERROR_RANK);
    EXPECT_EQ(offless_region_count(r), 20);
    EXPECT_OK(offless_region_part(&r, r, OFFLESS_OVER(2, 3, -1, 2)));
    EXPECT_OK(OFFLESS_VIEW(&part, r));
    EXPECT_BOUNDS(part, 0, 2, 3);
    EXPECT_BOUNDS(part, 1, -1, 2);
    EXPECT(&OFFLESS_AT(part, 3, 2) == &OFFLESS_AT(a, 3, 2));
    EXPECT_OK(offless_region_part(&r, r, OFFLESS_OVER(9, 0, 0, 0)));
    EXPECT_EQ(offless_region_count(r), 0);
}

BOTH(region, the_interior_leaves_out_the_ghosts)
{
    int memory[20];
    any2 a = OFFLESS_EMPTY, inner = OFFLESS_EMPTY;
    const int ghosts[] = {1, 2}, all[] = {2, 0}, too_many[] = {0, 3}, negative[] = {0, -1};
    EXPECT_OK(OFFLESS_WRAP(&a, memory, 1, 4, -2, 2));
    offless_region r = OFFLESS_REGION(a);
    EXPECT_EQ(offless_region_interior(&r, r, too_many), OFFLESS_ERROR_RANGE);
    EXPECT_EQ(offless_region_interior(&r, r, negative), OFFLESS_ERROR_ARGUMENT);
    EXPECT_OK(offless_region_interior(&r, r, ghosts));
    EXPECT_OK(OFFLESS_VIEW(&inner, r));
    EXPECT_BOUNDS(inner, 0, 2, 3);
    EXPECT_BOUNDS(inner, 1, 0, 0);
    EXPECT(&OFFLESS_AT(inner, 3, 0) == &OFFLESS_AT(a, 3, 0));
    EXPECT_OK(offless_region_interior(&r, OFFLESS_REGION(a), all));
    EXPECT_EQ(offless_region_count(r), 0);
}
