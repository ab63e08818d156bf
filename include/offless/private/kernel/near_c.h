/* Private: near.h for C11. The body's arrays have their declared types, and every access looks at
 * the body's first parameters, which say where the point is (see view/here.h). Before the loops
 * start, each verified reach is tested once more in the terms that the accesses use. The compiler
 * then knows how those tests come out, and drops them with the checks behind them. */
#ifndef OFFLESS_PRIV_KERNEL_NEAR_C_H
#define OFFLESS_PRIV_KERNEL_NEAR_C_H

#include "interface.h"

#define OFFLESS_PRIV_ARRAY_IN_BODY(k, type, role) OFFLESS_PRIV_JOIN(role, _CONST) type
#define OFFLESS_PRIV_ROLE_IN_CONST const
#define OFFLESS_PRIV_ROLE_OUT_CONST
#define OFFLESS_PRIV_VALUE_IN_BODY(type) type

/* clang-format off */
#ifdef OFFLESS_PRIV_UNOPTIMISED
#define OFFLESS_PRIV_POINT_IN_BODY(k, indices) OFFLESS_PRIV_SPARE int32_t offless_priv_point_0
#define OFFLESS_PRIV_POINT_FOR_BODY(k, indices) 0
#else
#define OFFLESS_PRIV_POINT_IN_BODY(k, indices)  \
    OFFLESS_PRIV_SPARE int offless_priv_nothing \
    OFFLESS_PRIV_FOR_INDICES(OFFLESS_PRIV_TAKE_POINT, k, indices)
#define OFFLESS_PRIV_POINT_FOR_BODY(k, indices) \
    0 OFFLESS_PRIV_FOR_INDICES(OFFLESS_PRIV_PASS_POINT, k, indices)
#endif
#define OFFLESS_PRIV_FOR_INDICES(f, k, indices)                                                  \
    OFFLESS_PRIV_WITH(OFFLESS_PRIV_JOIN(OFFLESS_PRIV_DIMS_, OFFLESS_PRIV_COUNT_DIMS indices), f, \
                      k, ~, ~, OFFLESS_PRIV_OPEN indices)
#define OFFLESS_PRIV_TAKE_POINT(k, no_view, no_text, d, name)          \
    , OFFLESS_PRIV_SPARE k##_offless_priv_index offless_priv_point_##d \
    , OFFLESS_PRIV_SPARE int64_t offless_priv_exact_##d                \
    , OFFLESS_PRIV_SPARE int64_t offless_priv_first_##d                \
    , OFFLESS_PRIV_SPARE int64_t offless_priv_length_##d
#define OFFLESS_PRIV_PASS_POINT(k, no_view, no_text, d, name) \
    , offless_priv_i[d], offless_priv_s[d], offless_priv_p->first[d], offless_priv_p->length[d]
/* clang-format on */

#define OFFLESS_PRIV_VERSIONED
#define OFFLESS_PRIV_ARGUMENTS_FOR_POINT(k) k##_offless_priv_arguments
#define OFFLESS_PRIV_VERSION(assumes)
#define OFFLESS_PRIV_SETTING(k) const int64_t *const
#define OFFLESS_PRIV_HOST_SETTING(k, setting) OFFLESS_PRIV_SETTING(k) setting = offless_priv_exact;
#define OFFLESS_PRIV_ARRAY_FOR_BODY(k, type, name, role, reach) offless_priv_a->name
#define OFFLESS_PRIV_KEEP_ARRAY(k, type, name, role, reach)
#define OFFLESS_PRIV_KEPT(name) offless_priv_a->name

/* A descriptor gets the copy of its bounds, which no store can change. */
#define OFFLESS_PRIV_PREPARE(k, type, name, role, reach)                                      \
    offless_priv_prepare(                                                                     \
        &offless_priv_a.name, offless_priv_a.offless_priv_pairs_##name.words,                 \
        &(const offless_priv_form)OFFLESS_PRIV_FORM_IN(offless_priv_a.name.offless_priv_tag), \
        &(const offless_priv_stencil)OFFLESS_PRIV_STENCIL reach, &offless_priv_p,             \
        OFFLESS_CHECKS ? k##_offless_priv_rank : 0, offless_priv_assumes);

/* clang does not carry what a branch has shown into a loop, and gcc drops a mere assumption. */
#ifdef __clang__
#define OFFLESS_PRIV_KNOWN(fact) __builtin_assume(fact)
#else
#define OFFLESS_PRIV_KNOWN(fact) ((fact) ? (void)0 : __builtin_trap())
#endif

OFFLESS_PRIV_INLINE void offless_priv_restate(const void *view, const offless_priv_form *form,
                                              const offless_priv_stencil *reach,
                                              const offless_priv_part *part, int verified, int d)
{
    if (d >= verified)
        return;
    const offless_dim dim =
        offless_priv_dim(form->code, offless_priv_words_of(view, form->code), d,
                         form->fixed[d].first, form->fixed[d].length, form->fixed[d].stride);
    const int64_t below = offless_priv_room_below(dim.first, part->first[d]);
    const int64_t above =
        offless_priv_room_above(dim.first, dim.length, part->first[d], part->length[d]);
    const int64_t low = offless_priv_low(reach, d);
    const int64_t high = offless_priv_high(reach, d);
    OFFLESS_PRIV_KNOWN(below >= -low);
    OFFLESS_PRIV_KNOWN(above >= high);
}

/* Not a loop, which clang would unroll only after it has looked for what is known. */
#define OFFLESS_PRIV_RESTATE(unused, after, d) \
    offless_priv_restate(view, form, reach, part, verified, d);
OFFLESS_PRIV_INLINE void offless_priv_prepare(void *view, const void *pairs,
                                              const offless_priv_form *form,
                                              const offless_priv_stencil *reach,
                                              const offless_priv_part *part, int rank, bool assumes)
{
    const void *const data = offless_priv_data_of(view);
    if (OFFLESS_PRIV_HAS(form->code, OFFLESS_PRIV_DESCRIPTOR))
        __builtin_memcpy((char *)view + sizeof(void *), &pairs, sizeof pairs);
    else if (OFFLESS_PRIV_STORED_LENGTHS(form->code) == 0)
        OFFLESS_PRIV_KNOWN(data != NULL);
    const int verified = offless_priv_verified(form, reach, rank, assumes);
    OFFLESS_PRIV_EACH(OFFLESS_PRIV_RESTATE, ~, 0, 1, 2, 3, 4, 5, 6)
}

#endif
