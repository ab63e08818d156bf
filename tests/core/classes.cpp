/* What only C++ can write, for languages.sh. It exits with the line of the first failure. */
#include <offless/offless.h>

#include <array>
#include <atomic>
#include <complex>
#include <string>
#include <type_traits>
#include <utility>
#ifdef __CUDACC__
#include <cuComplex.h>
#include <cuda/std/complex>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif

#define MUST(condition) \
    if (!(condition))   \
    return __LINE__

OFFLESS_ARRAY(ints, int, OFFLESS_FROM(1));
OFFLESS_ARRAY(other_ints, int, OFFLESS_FROM(1));
OFFLESS_ARRAY(const_ints, const int, OFFLESS_FROM(1));
OFFLESS_ARRAY(const_from0, const int, OFFLESS_FROM(0));
OFFLESS_DESCRIPTOR(ref, int, 1);
OFFLESS_DESCRIPTOR(const_ref, const int, 1);
static_assert(std::is_convertible_v<ints, const_ints> && std::is_convertible_v<ref, const_ref>);
static_assert(!std::is_convertible_v<const_ints, ints> && !std::is_convertible_v<ints, other_ints>);
static_assert(!std::is_convertible_v<ints, const_from0> && !std::is_convertible_v<ref, const_ints>);
static_assert(std::is_aggregate_v<ints> && std::is_trivial_v<ints> && sizeof(ints) == 16);

OFFLESS_ARRAY(pairs, std::pair<int, float>, OFFLESS_ANY);
OFFLESS_ARRAY(enclosed, (std::pair<int, float>), OFFLESS_ANY);
OFFLESS_ARRAY_WITH(nested, const std::pair<int, std::array<int, 3>>, (OFFLESS_WIDE), OFFLESS_ANY,
                   OFFLESS_RANGE(1, 2));
OFFLESS_DESCRIPTOR(pairs_ref, std::pair<int, float>, 2);
OFFLESS_DESCRIPTOR_WITH(wide_pairs_ref, std::pair<int, float>, OFFLESS_WIDE, 3);
OFFLESS_RECORD(atom, (std::array<float, 3>, place), (int, id));
static_assert(std::is_same_v<decltype(enclosed::data), decltype(wide_pairs_ref::data)>);
static_assert(OFFLESS_RANK(nested()) == 2 && OFFLESS_RANK(pairs_ref()) == 2 && sizeof(atom) == 16);

enum class axis : unsigned char { x = 1, y, z };
OFFLESS_ARRAY(by_axis, int, OFFLESS_RANGE(axis::x, axis::z));
OFFLESS_ARRAY(const_by_axis, const int, OFFLESS_RANGE(1, 3));

static int last_of(const_ints a)
{
    return OFFLESS_AT(a, OFFLESS_LAST(a, 0));
}

static int indices_and_twins()
{
    int memory[3] = {4, 5, 6};
    std::atomic<int> count{3};
    ints a = OFFLESS_EMPTY;
    MUST(OFFLESS_WRAP(&a, memory, axis::x, count) == OFFLESS_OK);
    MUST(OFFLESS_AT(a, axis::y) == 5 && last_of(a) == 6);
    const by_axis fixed = {{memory}};
    const const_by_axis twin = fixed;
    MUST(OFFLESS_AT(twin, axis::z) == 6);
    return 0;
}

static int objects_are_indexed_sliced_and_walked()
{
    OFFLESS_ARRAY(words, std::string, OFFLESS_ANY);
    std::string memory[3] = {"a", "b", "c"}, joined;
    words all = OFFLESS_EMPTY, part = OFFLESS_EMPTY;
    MUST(OFFLESS_WRAP(&all, memory, 1, 3) == OFFLESS_OK);
    MUST(OFFLESS_SLICE(&part, all, 2, 3) == OFFLESS_OK);
    OFFLESS_GRID_FOR (part, i)
        joined += OFFLESS_AT(part, i);
    MUST(joined == "bc");
    MUST(offless_region_count(OFFLESS_REGION(pairs())) == 0);
    return 0;
}

/* Whether a region of `type` and `size`, as C would make it, can be viewed as Element. */
template <class Element> static bool views(offless_type type, size_t size)
{
    OFFLESS_ARRAY(line, Element, OFFLESS_ANY);
    alignas(16) char memory[16];
    const offless_region region = {memory, size, type, 1, false, {{0, 1, 1}}};
    line a;
    return OFFLESS_VIEW(&a, region) == OFFLESS_OK;
}

template <class Element> static offless_type type_of()
{
    OFFLESS_ARRAY(line, Element, OFFLESS_ANY);
    return OFFLESS_REGION(line()).type;
}

__extension__ typedef _Complex double c_complex;

static int complex_numbers_and_vectors_have_one_meaning()
{
    MUST(type_of<c_complex>() == OFFLESS_COMPLEX_DOUBLE);
    MUST(type_of<const std::complex<float>>() == OFFLESS_COMPLEX_FLOAT);
    MUST(type_of<std::complex<long double>>() == OFFLESS_OPAQUE);
    MUST(views<std::complex<double>>(OFFLESS_COMPLEX_DOUBLE, 16));
    MUST(views<std::complex<double>>(OFFLESS_OPAQUE, 16));
    MUST(!views<std::complex<double>>(OFFLESS_VEC4, 16) && !views<double>(OFFLESS_OPAQUE, 8));
    MUST(!views<std::complex<float>>(OFFLESS_DOUBLE, 8));
#ifdef __CUDACC__
    MUST(type_of<cuda::std::complex<double>>() == OFFLESS_COMPLEX_DOUBLE);
    MUST(views<float4>(OFFLESS_OPAQUE, 16) && views<float4>(OFFLESS_VEC4, 16));
    MUST(views<cuComplex>(OFFLESS_COMPLEX_FLOAT, 8));
    MUST(type_of<cuDoubleComplex>() == OFFLESS_COMPLEX_DOUBLE);
    MUST(views<cuDoubleComplex>(OFFLESS_OPAQUE, 16));
    MUST(type_of<__half>() == OFFLESS_HALF && type_of<__nv_bfloat16>() == OFFLESS_BFLOAT16);
    MUST(views<__half>(OFFLESS_OPAQUE, 2) && !views<__half>(OFFLESS_BFLOAT16, 2));
#endif
    return 0;
}

int main()
{
    for (const int line : {indices_and_twins(), objects_are_indexed_sliced_and_walked(),
                           complex_numbers_and_vectors_have_one_meaning()})
        if (line != 0)
            return line;
    return 0;
}
