/* Private, for C++: converting an array to its twin, a type that differs from it only in that its
 * elements are const. */
#ifndef OFFLESS_PRIV_TWIN_H
#define OFFLESS_PRIV_TWIN_H

#include "tag.h"

extern "C++" {

template <class One, class Other> OFFLESS_PRIV_METHOD constexpr bool offless_priv_same_form()
{
    const offless_priv_form one = OFFLESS_PRIV_FORM_IN((One *)nullptr);
    const offless_priv_form other = OFFLESS_PRIV_FORM_IN((Other *)nullptr);
    bool same = one.code == other.code;
    for (int d = 0; d < OFFLESS_MAX_RANK; d++)
        same = same && one.fixed[d].first == other.fixed[d].first &&
               one.fixed[d].length == other.fixed[d].length;
    return same;
}

/* The type exists only if Twin is the twin of View, whose elements are not const. */
template <class Twin, class View, class Element>
using offless_priv_if_twin =
    typename offless_priv_only_if<!offless_priv_same<Element, const Element> &&
                                  offless_priv_same<decltype(Twin::data), const Element *> &&
                                  offless_priv_same<typename Twin::offless_priv_self, Twin> &&
                                  offless_priv_same_form<typename Twin::offless_priv_tag,
                                                         typename View::offless_priv_tag>()>::type;
}

/* The members of a base of View that convert it; `copy` sets all of `twin` but its `data`. They are
 * not in View itself, because a struct declared in a function can have no member template. */
#define OFFLESS_PRIV_CONVERT_TO_TWIN(View, Element, copy)                                   \
    typedef View offless_priv_self;                                                         \
    template <class Twin, class Self = View, offless_priv_if_twin<Twin, Self, Element> = 0> \
    OFFLESS_PRIV_METHOD operator Twin() const                                               \
    {                                                                                       \
        Twin twin = {};                                                                     \
        twin.data = data;                                                                   \
        copy;                                                                               \
        return twin;                                                                        \
    }

#endif
