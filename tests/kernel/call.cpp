/* a(i, j) outside kernels, for checks.sh: call host CASE. Case 0 exits 0 if every access finds the
 * element that OFFLESS_AT does; the others make one bad access. */
#undef NDEBUG
#include <offless/offless.h>

#include <cstddef>
#include <cstdlib>
#include <type_traits>

OFFLESS_ARRAY(line, int, OFFLESS_FROM(-2));
OFFLESS_ARRAY(plane, int, OFFLESS_FROM(1), OFFLESS_ANY);
OFFLESS_ARRAY(table, const int, OFFLESS_RANGE(1, 3));
OFFLESS_DESCRIPTOR(line_ref, int, 1);

/* The sizes are those that C gives, which has no operators. */
template <class View, size_t size>
constexpr bool is_plain = std::is_trivially_copyable_v<View> &&std::is_aggregate_v<View> &&
                              std::is_standard_layout_v<View> &&
                          sizeof(View) == size &&offsetof(View, data) == 0;
static_assert(is_plain<line, 16> && is_plain<plane, 32> && is_plain<table, 8> &&
              is_plain<line_ref, 16>);

/* As with a pointer, a const view's elements can be written, and const elements cannot. */
static_assert(std::is_same_v<decltype(std::declval<const line &>()(0)), int &>);
static_assert(std::is_same_v<decltype(std::declval<const line_ref &>()(0)), int &>);
static_assert(std::is_same_v<decltype(std::declval<table &>()(1)), const int &>);

static int memory[1 << 14];

#define SPREAD(...) __VA_ARGS__

/* Its types are declared inside a function. */
#define AGREES(rank, indices, bounds, ...)                                             \
    static bool agrees_in_rank_##rank()                                                \
    {                                                                                  \
        OFFLESS_ARRAY(array, int, __VA_ARGS__);                                        \
        OFFLESS_DESCRIPTOR(descriptor, int, rank);                                     \
        offless_bounds pairs[rank];                                                    \
        array a = OFFLESS_EMPTY;                                                       \
        descriptor d = OFFLESS_EMPTY;                                                  \
        if (OFFLESS_WRAP(&a, memory, SPREAD bounds) || OFFLESS_DESCRIBE(&d, pairs, a)) \
            return false;                                                              \
        const array constant = a;                                                      \
        a indices = rank;                                                              \
        const int *const wanted = &OFFLESS_AT(a, SPREAD indices);                      \
        return *wanted == rank && &constant indices == wanted && &d indices == wanted; \
    }

#define ANY OFFLESS_ANY
#define ONE OFFLESS_FROM(1)
AGREES(1, (-1), (-2, 1), ANY)
AGREES(2, (-1, 2U), (-2, 1, 1, 3), ANY, ONE)
AGREES(3, (0, 3, 6L), (-2, 1, 1, 3, 5, 7), ANY, ONE, OFFLESS_RANGE(5, 7))
AGREES(4, (1, 2, 3, 1), (1, 2, 1, 3, 1, 4, 0, 1), ONE, ONE, ONE, ANY)
AGREES(5, (2, 1, 3, 0, 2), (1, 2, 1, 3, 1, 4, 0, 1, 1, 3), ONE, ONE, ONE, ANY, ONE)
AGREES(6, (2, 1, 3, 0, 2, -4), (1, 2, 1, 3, 1, 4, 0, 1, 1, 3, -5, -3), ONE, ONE, ONE, ANY, ONE, ANY)
AGREES(7, (2, 1, 3, 0, 2, -4, 2), (1, 2, 1, 3, 1, 4, 0, 1, 1, 3, -5, -3, 1, 2), ONE, ONE, ONE, ANY,
       ONE, ANY, ONE)

int main(int argc, char **argv)
{
    offless_bounds pairs[1];
    line flux = OFFLESS_EMPTY;
    plane pressure = OFFLESS_EMPTY;
    line_ref ref = OFFLESS_EMPTY, no_ref = OFFLESS_EMPTY;
    const table freed = OFFLESS_EMPTY;
    if (argc != 3 || OFFLESS_WRAP(&flux, memory, -2, 2) ||
        OFFLESS_WRAP(&pressure, memory, 1, 4, -2, 5) || OFFLESS_DESCRIBE(&ref, pairs, flux))
        return 2;
    switch (std::strtol(argv[2], nullptr, 10)) {
    case 1: return pressure(1, 6);
    case 2: return flux((1LL << 32) + 1);
    case 3: return ref(3);
    case 4: return freed(2);
    case 5: return no_ref(0);
    default:
        return !(agrees_in_rank_1() && agrees_in_rank_2() && agrees_in_rank_3() &&
                 agrees_in_rank_4() && agrees_in_rank_5() && agrees_in_rank_6() &&
                 agrees_in_rank_7());
    }
}
