/* Private: near.h for C++17 and nvcc. A body gets each array as a type derived from its own, which
 * also holds the point and the verified reach. Once the body is inlined, the distance from the
 * point to an index such as `i - 1` is a constant, and so is whether it lies within the reach. */
#ifndef OFFLESS_PRIV_KERNEL_NEAR_CXX_H
#define OFFLESS_PRIV_KERNEL_NEAR_CXX_H

#include "parameters.h"

extern "C++" {

/* Unoptimised, these types hold less, and so need other names for the linker. */
#ifdef OFFLESS_PRIV_UNOPTIMISED
inline namespace offless_priv_unoptimised
{
#endif

/* The reach is a value and not part of the type, so that `cond ? u : v` works on two parameters. */
template <class View, class Index, int rank> struct offless_priv_near : View {
    const char *offless_priv_name;
#ifndef OFFLESS_PRIV_UNOPTIMISED
    struct {
        Index point;
        int64_t exact;
        int low;
        uint32_t span; /* Of the reach, which starts at point + low; 0 if none is verified. */
        decltype(View::offless_priv_tag::index) anchor;
    } offless_priv_around[(size_t)rank];
    /* On the device an address is found in steps from an element near the tile's first point, the
     * anchor, which has this offset. Each step is a constant times a stride, so nvcc sees which
     * accesses of a tile's points are the same. A sum of terms it would regroup differently for
     * each point. */
    decltype(View::offless_priv_tag::index) offless_priv_anchor;
#endif
    OFFLESS_PRIV_CALL_OPERATORS(offless_priv_near, offless_priv_name)
};

template <class Tag> struct offless_priv_input_tag : Tag {
    const __typeof__(*((Tag *)nullptr)->offless_priv_record) *offless_priv_record;
};

/* The same, with elements that cannot be written. */
template <class View, class Index, int rank>
struct offless_priv_input : offless_priv_near<View, Index, rank> {
    typedef offless_priv_input_tag<typename View::offless_priv_tag> offless_priv_tag;
    typedef const __typeof__(*((View *)nullptr)->data) *offless_priv_pointer;
    OFFLESS_PRIV_CALL_OPERATORS(offless_priv_input, this->offless_priv_name)
};

#ifdef OFFLESS_PRIV_UNOPTIMISED
}
#endif

template <class View, class Index, int rank>
constexpr bool offless_priv_is_input<offless_priv_input<View, Index, rank>> = true;
template <class View, class Index, int rank>
constexpr bool offless_priv_is_parameter<offless_priv_input<View, Index, rank>> = true;
template <class View, class Index, int rank>
constexpr bool offless_priv_is_parameter<offless_priv_near<View, Index, rank>> = true;

template <class View, class Index, int rank, int role>
using offless_priv_in_body =
    typename offless_priv_choose<role == OFFLESS_PRIV_ROLE_IN,
                                 offless_priv_input<View, Index, rank>,
                                 offless_priv_near<View, Index, rank>>::type;

template <class View, class Index, int rank>
constexpr int offless_priv_indices<offless_priv_near<View, Index, rank>> = rank;
template <class View, class Index, int rank>
constexpr int offless_priv_indices<offless_priv_input<View, Index, rank>> = rank;

/* A reach as a type, and what it verifies of a view along index d. */
template <int count, int... values> struct offless_priv_reach_of {
    static constexpr offless_priv_stencil value = {count, {values...}};
};
template <class Near, class Reach, bool assumes, int d> struct offless_priv_trust {
    typedef offless_priv_axis<typename Near::offless_priv_tag, d> axis;
    static constexpr bool verified =
        d < offless_priv_verified(&axis::form, &Reach::value, offless_priv_indices<Near>, assumes);
    static constexpr int low = offless_priv_low(&Reach::value, d);
    static constexpr int high = offless_priv_high(&Reach::value, d);
    static constexpr uint32_t span = verified ? (uint32_t)high - (uint32_t)low + 1 : 0;
};

template <class Index> struct offless_priv_setting {
    const Index *anchor;  /* On the device: the tile's first point. */
    void *const *data;    /* On the device, in the version that assumes: each array's, by slot. */
    const int64_t *exact; /* On the host: the point again, as in view/here.h. */
};

template <class Reach, bool assumes, int d, class Near, class Index>
OFFLESS_PRIV_METHOD void offless_priv_surround(Near &near, const Index *point,
                                               const offless_priv_setting<Index> &setting)
{
    typedef offless_priv_trust<Near, Reach, assumes, d> trust;
    typedef decltype(Near::offless_priv_tag::index) Own;
    near.offless_priv_around[d].point = point[d];
    near.offless_priv_around[d].low = trust::low;
    near.offless_priv_around[d].span = trust::span;
    if constexpr (!offless_priv_sums<Near>::on_device)
        near.offless_priv_around[d].exact = setting.exact[d];
    else if constexpr (d < OFFLESS_PRIV_RANK(offless_priv_sums<Near>::code)) {
        typedef typename trust::axis axis;
        Own first = (Own)axis::first;
        Own stride = (Own)axis::stride;
        if constexpr (axis::loaded) {
            const offless_dim dim =
                offless_priv_descriptor_dim(offless_priv_sums<Near>::code, near.bounds, d);
            first = (Own)dim.first;
            stride = (Own)dim.stride;
        } else {
            if constexpr (axis::first_at >= 0)
                first = near.offless_priv_storage[axis::first_at];
            if constexpr (axis::stride_at >= 0)
                stride = near.offless_priv_storage[axis::stride_at];
        }
        constexpr int within = trust::low > 0 ? trust::low : trust::high < 0 ? trust::high : 0;
        near.offless_priv_around[d].anchor =
            trust::verified ? (Own)(setting.anchor[d] + within) : first;
        if constexpr (trust::verified)
            near.offless_priv_anchor += (near.offless_priv_around[d].anchor - first) * stride;
    }
    if constexpr (d + 1 < offless_priv_indices<Near>)
        offless_priv_surround<Reach, assumes, d + 1>(near, point, setting);
}

template <class Near, class Reach, bool assumes, int slot, class View, class Index>
OFFLESS_PRIV_METHOD Near
offless_priv_bring(const View &v, [[maybe_unused]] const void *pairs, const char *name,
                   [[maybe_unused]] const Index *point,
                   [[maybe_unused]] const offless_priv_setting<Index> &setting)
{
    Near near;
    static_cast<View &>(near) = v;
    if constexpr (offless_priv_sums<Near>::descriptor)
        near.bounds = (decltype(v.bounds))pairs;
    near.offless_priv_name = name;
#ifndef OFFLESS_PRIV_UNOPTIMISED
    if constexpr (assumes && offless_priv_sums<Near>::on_device)
        near.data = (decltype(v.data))setting.data[slot];
    near.offless_priv_anchor = 0;
    offless_priv_surround<Reach, assumes, 0>(near, point, setting);
#endif
    return near;
}

/* A struct goes by reference, or one that is indexed at run time would be copied for each point. */
template <class Value>
using offless_priv_value_in_body =
    typename offless_priv_choose<__is_class(Value), const Value &, Value>::type;
}

#define OFFLESS_PRIV_NEAR(k, type, role) \
    offless_priv_in_body<type, k##_offless_priv_index, k##_offless_priv_rank, role>
#define OFFLESS_PRIV_ARRAY_IN_BODY(k, type, role) const OFFLESS_PRIV_NEAR(k, type, role) &
#define OFFLESS_PRIV_VALUE_IN_BODY(type) offless_priv_value_in_body<type>
#define OFFLESS_PRIV_POINT_IN_BODY(k, indices) int

#define OFFLESS_PRIV_VERSIONED template <bool offless_priv_assumes, class offless_priv_held>
#define OFFLESS_PRIV_ARGUMENTS_FOR_POINT(k) offless_priv_held
#define OFFLESS_PRIV_VERSION(assumes) <assumes>
#define OFFLESS_PRIV_SETTING(k) const offless_priv_setting<k##_offless_priv_index> &
#define OFFLESS_PRIV_HOST_SETTING(k, setting) \
    OFFLESS_PRIV_SETTING(k) setting = {nullptr, nullptr, offless_priv_exact};
#define OFFLESS_PRIV_POINT_FOR_BODY(k, indices) 0
#define OFFLESS_PRIV_REACH_TYPE(reach) offless_priv_reach_of<OFFLESS_PRIV_SPREAD reach>
#define OFFLESS_PRIV_ARRAY_FOR_BODY(k, type, name, role, reach)                          \
    offless_priv_bring<OFFLESS_PRIV_NEAR(k, type, role), OFFLESS_PRIV_REACH_TYPE(reach), \
                       offless_priv_assumes, k##_offless_priv_slot_##name>(              \
        offless_priv_a->name, offless_priv_a->offless_priv_pairs_##name.words, #name,    \
        offless_priv_i, offless_priv_s)
#define OFFLESS_PRIV_KEEP_ARRAY(k, type, name, role, reach) \
    const auto offless_priv_kept_##name = OFFLESS_PRIV_ARRAY_FOR_BODY(k, type, name, role, reach);
#define OFFLESS_PRIV_KEPT(name) offless_priv_kept_##name
#define OFFLESS_PRIV_PREPARE(context, type, name, role, reach)

#endif
