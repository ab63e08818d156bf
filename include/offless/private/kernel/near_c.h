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
#define OFFLESS_PRIV_FOR_INDICES(f, k, indices) \
    OFFLESS_PRIV_EACH_INDEX(OFFLESS_PRIV_COUNT_DIMS indices, f, k, ~, ~, OFFLESS_PRIV_OPEN indices)
#define OFFLESS_PRIV_EACH_INDEX(count, ...) \
    OFFLESS_PRIV_JOIN(OFFLESS_PRIV_DIMS_, count)(__VA_ARGS__)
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

/* A descriptor gets the copy of its bounds, which no store can change. The bounds are read as
 * at_c.h reads them: a function for any type would be compiled again for each array and dimension.
 */
/* clang-format off */
#define OFFLESS_PRIV_PREPARE(context, type, name, role, reach) \
    OFFLESS_PRIV_WITH(OFFLESS_PRIV_PREPARE_AS, offless_priv_v, OFFLESS_PRIV_OPEN context, name)
#define OFFLESS_PRIV_PREPARE_AS(v, k, indices, name)                                         \
    {                                                                                        \
        enum {                                                                               \
            v##_code = (int)(sizeof *offless_priv_a.name.offless_priv_tag->code & 0x7fffff), \
            v##_described = v##_code & OFFLESS_PRIV_DESCRIPTOR,                              \
            v##_named = 0                                                                    \
        };                                                                                   \
        if (v##_described)                                                                   \
            offless_priv_point_at(&offless_priv_a.name,                                      \
                                  offless_priv_a.offless_priv_pairs_##name.words);           \
        else if (!(v##_code >> 16 & 127))                                                    \
            OFFLESS_PRIV_KNOWN(offless_priv_a.name.data != NULL);                            \
        const __typeof__(offless_priv_a.name) v = offless_priv_a.name;                       \
        const offless_priv_array_parameter *const v##_is =                                   \
            &k##_offless_priv_described[k##_offless_priv_slot_##name];                       \
        const int v##_verified = !OFFLESS_CHECKS ? 0 : offless_priv_verified(                \
            &v##_is->form, &v##_is->reach, k##_offless_priv_rank, offless_priv_assumes);     \
        offless_dim v##_dim;                                                                 \
        OFFLESS_PRIV_FOR_INDICES(OFFLESS_PRIV_RESTATE, v, indices)                           \
    }
#define OFFLESS_PRIV_RESTATE(v, no_view, no_text, d, name)                                       \
    if (d < v##_verified) {                                                                      \
        if (v##_described)                                                                       \
            v##_dim = offless_priv_descriptor_dim((uint32_t)v##_code, v.offless_priv_words, d);  \
        offless_priv_restate(                                                                    \
            OFFLESS_PRIV_VALUE_OF(v, v, first, d, OFFLESS_PRIV_FIRST_IN(v.offless_priv_tag, d)), \
            OFFLESS_PRIV_VALUE_OF(v, v, length, d, sizeof *v.offless_priv_tag->length##d - 1),   \
            &v##_is->reach, &offless_priv_p, d);                                                 \
    }
/* clang-format on */

/* clang does not carry what a branch has shown into a loop, and gcc drops a mere assumption. */
#ifdef __clang__
#define OFFLESS_PRIV_KNOWN(fact) __builtin_assume(fact)
#else
#define OFFLESS_PRIV_KNOWN(fact) ((fact) ? (void)0 : __builtin_trap())
#endif

OFFLESS_PRIV_INLINE void offless_priv_point_at(void *descriptor, const void *pairs)
{
    __builtin_memcpy((char *)descriptor + sizeof(void *), &pairs, sizeof pairs);
}

OFFLESS_PRIV_INLINE void offless_priv_restate(int64_t first, int64_t length,
                                              const offless_priv_stencil *reach,
                                              const offless_priv_part *part, int d)
{
    const int64_t below = offless_priv_room_below(first, part->first[d]);
    const int64_t above = offless_priv_room_above(first, length, part->first[d], part->length[d]);
    const int64_t low = offless_priv_low(reach, d);
    const int64_t high = offless_priv_high(reach, d);
    OFFLESS_PRIV_KNOWN(below >= -low);
    OFFLESS_PRIV_KNOWN(above >= high);
}

#endif
