/* Private: capture.h for C++17, nvcc and NVRTC, with templates. NVRTC has no <type_traits>. */
#ifndef OFFLESS_PRIV_CAPTURE_CXX_H
#define OFFLESS_PRIV_CAPTURE_CXX_H

#include "../type/twin.h"
#include "store.h"

/* The user may include this inside extern "C". */
extern "C++" {

/* `data` stays out of any union, and no member has length 0: nvcc would lose OFFLESS_RESTRICT. */
template <class View, class Element, class Index, int count> struct offless_priv_array {
    Element *data;
    Index offless_priv_storage[(size_t)count];
    OFFLESS_PRIV_CONVERT_TO_TWIN(View, Element,
                                 for (int k = 0; k < count; k++)
                                     twin.offless_priv_storage[k] = offless_priv_storage[k])
    OFFLESS_PRIV_METHOD const void *offless_priv_words() const
    {
        return offless_priv_storage;
    }
};
template <class View, class Element, class Index>
struct offless_priv_array<View, Element, Index, 0> {
    Element *data;
    OFFLESS_PRIV_CONVERT_TO_TWIN(View, Element, (void)0)
    OFFLESS_PRIV_METHOD const void *offless_priv_words() const
    {
        return nullptr;
    }
};
template <class View, class Element, class Bounds> struct offless_priv_descriptor {
    Element *data;
    const Bounds *bounds;
    OFFLESS_PRIV_CONVERT_TO_TWIN(View, Element, twin.bounds = bounds)
    OFFLESS_PRIV_METHOD const void *offless_priv_words() const
    {
        return bounds;
    }
};

#define OFFLESS_PRIV_DECLARE_ARRAY(name, element, code, more_tag, ...)                         \
    struct name : offless_priv_array<name, element, OFFLESS_PRIV_PICK(code, int32_t, int64_t), \
                                     OFFLESS_PRIV_WORDS(code)> {                               \
        struct offless_priv_tag {                                                              \
            OFFLESS_PRIV_TAG_BODY(code, __VA_ARGS__) more_tag                                  \
        };                                                                                     \
    }

#define OFFLESS_PRIV_DECLARE_DESCRIPTOR(name, element, code)                                      \
    struct name                                                                                   \
        : offless_priv_descriptor<name, element,                                                  \
                                  OFFLESS_PRIV_PICK(code, offless_bounds, offless_wide_bounds)> { \
        struct offless_priv_tag {                                                                 \
            OFFLESS_PRIV_TAG_BODY(code, OFFLESS_PRIV_UNUSED)                                      \
        };                                                                                        \
    }

template <int d, class Tag> OFFLESS_PRIV_METHOD constexpr offless_dim offless_priv_fixed()
{
    return offless_priv_form OFFLESS_PRIV_FORM_IN((Tag *)nullptr).fixed[d];
}

/* offless_priv_dim, with the places found at compile time even where nothing is optimised. */
template <int d, class View> OFFLESS_PRIV_METHOD offless_dim offless_priv_dim_at(const View &v)
{
    constexpr uint32_t code = OFFLESS_PRIV_CODE(v);
    if constexpr (OFFLESS_PRIV_HAS(code, OFFLESS_PRIV_DESCRIPTOR)) {
        return offless_priv_descriptor_dim(code, v.bounds, d);
    } else {
        constexpr offless_priv_places at = offless_priv_places_of(code, d);
        constexpr offless_dim fixed = offless_priv_fixed<d, typename View::offless_priv_tag>();
        offless_dim dim = fixed;
        if constexpr (at.first >= 0)
            dim.first = v.offless_priv_storage[at.first];
        if constexpr (at.length >= 0)
            dim.length = v.offless_priv_storage[at.length];
        if constexpr (at.stride >= 0)
            dim.stride = v.offless_priv_storage[at.stride];
        return dim;
    }
}

/* Dimension d's part of an offset; an unsigned `Sum` says that the origin will be subtracted. */
template <int d, class Sum, class View>
OFFLESS_PRIV_METHOD Sum offless_priv_term_of(const View &v, offless_priv_site site,
                                             offless_priv_index index)
{
    constexpr uint32_t code = OFFLESS_PRIV_CODE(v);
    if constexpr (offless_priv_same<Sum, int32_t>)
        return offless_priv_term32(code, offless_priv_dim_at<d>(v), d, index, site);
    else if constexpr (offless_priv_same<Sum, int64_t>)
        return offless_priv_term64(code, offless_priv_dim_at<d>(v), d, index, site);
    else if constexpr (offless_priv_same<Sum, uint32_t>)
        return offless_priv_part32(code, offless_priv_dim_at<d>(v), d, index, site);
    else
        return offless_priv_part64(code, offless_priv_dim_at<d>(v), d, index, site);
}

/* `sum` plus the terms from dimension d on. Going from the fastest dimension outwards makes each
 * further term one multiply-add. */
template <int d, class View, class Sum, class Given, class... Rest>
OFFLESS_PRIV_METHOD Sum offless_priv_add_terms(const View &v, offless_priv_site site, Sum sum,
                                               Given x, Rest... rest)
{
    if constexpr (sizeof...(rest) != 0 &&
                  !OFFLESS_PRIV_HAS(OFFLESS_PRIV_CODE(v), OFFLESS_COLUMN_MAJOR))
        sum = offless_priv_add_terms<d + 1>(v, site, sum, rest...);
    sum += offless_priv_term_of<d, Sum>(v, site, OFFLESS_PRIV_INDEX(x));
    if constexpr (sizeof...(rest) != 0 &&
                  OFFLESS_PRIV_HAS(OFFLESS_PRIV_CODE(v), OFFLESS_COLUMN_MAJOR))
        sum = offless_priv_add_terms<d + 1>(v, site, sum, rest...);
    return sum;
}

template <class View, class... Given>
OFFLESS_PRIV_METHOD auto offless_priv_offset(const View &v, offless_priv_site site, Given... x)
{
    constexpr uint32_t code = OFFLESS_PRIV_CODE(v);
    if constexpr (OFFLESS_PRIV_STORED_LENGTHS(code) == 0 ||
                  OFFLESS_PRIV_HAS(code, OFFLESS_PRIV_DESCRIPTOR))
        offless_priv_check_data(code, v.data, v.offless_priv_words(), site);
#ifdef OFFLESS_PRIV_DEVICE
    typedef OFFLESS_PRIV_INDEX_TYPE(v) Offset;
    if constexpr (OFFLESS_PRIV_HAS_ORIGIN(code)) {
        typedef OFFLESS_PRIV_PICK(code, uint32_t, uint64_t) Sum;
        const Sum origin = (Sum)v.offless_priv_storage[OFFLESS_PRIV_STRIDE_WORDS(code)];
        return (Offset)(offless_priv_add_terms<0>(v, site, (Sum)0, x...) - origin);
    } else {
        return offless_priv_add_terms<0>(v, site, (Offset)0, x...);
    }
#else
    return offless_priv_add_terms<0>(v, site, (int64_t)0, x...);
#endif
}

/* By reference: copying a view out of a large parameter keeps nvcc from hoisting work on the rest.
 */
template <class View, class... Given>
OFFLESS_PRIV_METHOD auto offless_priv_address(const View &v, offless_priv_site site, Given... x)
{
    static_assert(!OFFLESS_PRIV_IS_SPLIT(OFFLESS_PRIV_CODE(v)), OFFLESS_PRIV_NOT_WHOLE);
    static_assert(sizeof...(x) == OFFLESS_PRIV_RANK(OFFLESS_PRIV_CODE(v)),
                  OFFLESS_PRIV_WRONG_COUNT);
    return v.data + offless_priv_offset(v, site, x...);
}
#define OFFLESS_PRIV_ADDRESS(a, site, ...) offless_priv_address(a, site, __VA_ARGS__)

template <int64_t constant, class View>
OFFLESS_PRIV_METHOD offless_dim offless_priv_dim_of(const View &v, offless_priv_index d,
                                                    offless_priv_site site)
{
    static_assert(constant >= 0 && constant < OFFLESS_PRIV_RANK(OFFLESS_PRIV_CODE(v)),
                  OFFLESS_PRIV_WRONG_DIMENSION);
    const offless_priv_form form = OFFLESS_PRIV_FORM_IN(OFFLESS_PRIV_TAG(v));
    return offless_priv_query(&form, v.offless_priv_words(), d.value, site);
}
#ifdef __CUDACC_RTC__
#define OFFLESS_PRIV_IF_CONSTANT(d) 0
#else
#define OFFLESS_PRIV_IF_CONSTANT(d) (__builtin_constant_p(d) ? (int64_t)(d) : 0)
#endif
#define OFFLESS_PRIV_DIM(a, d, site) \
    offless_priv_dim_of<OFFLESS_PRIV_IF_CONSTANT(d)>(a, OFFLESS_PRIV_INDEX(d), site)

template <class Element>
OFFLESS_PRIV_METHOD offless_region offless_priv_blank_of(Element *, int rank)
{
    return offless_priv_blank(sizeof(Element), offless_priv_type<Element>,
                              offless_priv_same<Element, const Element>, rank);
}
#define OFFLESS_PRIV_BLANK(a)                                                \
    offless_priv_blank_of((decltype(offless_priv_pointer((a).data)))nullptr, \
                          OFFLESS_PRIV_RANK(OFFLESS_PRIV_CODE(a)))

template <class View> OFFLESS_PRIV_METHOD offless_region offless_priv_region_of(const View &v)
{
    const offless_priv_form form = OFFLESS_PRIV_FORM_IN(OFFLESS_PRIV_TAG(v));
    return offless_priv_to_region(&form, offless_priv_unconst(v.data), v.offless_priv_words(),
                                  OFFLESS_PRIV_BLANK(v));
}
#define OFFLESS_PRIV_REGION(a) offless_priv_region_of(a)

template <class View> OFFLESS_PRIV_METHOD offless_priv_result offless_priv_whole_of(const View &v)
{
    return offless_priv_whole(offless_priv_region_of(v), OFFLESS_PRIV_CODE(v),
                              v.offless_priv_words());
}
#define OFFLESS_PRIV_WHOLE(a) offless_priv_whole_of(a)

template <class View>
OFFLESS_PRIV_METHOD offless_status offless_priv_store_in(View *out, void *pairs,
                                                         offless_priv_result result)
{
    const offless_priv_form form = OFFLESS_PRIV_FORM_IN(OFFLESS_PRIV_TAG(*out));
    constexpr bool indirect = OFFLESS_PRIV_HAS(OFFLESS_PRIV_CODE(*out), OFFLESS_PRIV_DESCRIPTOR);
    const offless_status status = offless_priv_store(
        &form, indirect ? pairs : offless_priv_unconst(out->offless_priv_words()), &result);
    if (status == OFFLESS_OK) {
        out->data = (decltype(out->data))result.region.data;
        if constexpr (indirect)
            out->bounds = (decltype(out->bounds))pairs;
    }
    return status;
}
#define OFFLESS_PRIV_STORE(out, bounds, result) offless_priv_store_in(out, bounds, result)
}

#endif
