/* Private, for C: finding an element.
 *
 * An access is one statement expression, which calls no function unless a check fails. The tag says
 * where each value is, so even a compiler that optimises nothing sees a constant or a single load.
 * Every token here is compiled once for each access in a program, so there are few.
 */
#ifndef OFFLESS_PRIV_AT_C_H
#define OFFLESS_PRIV_AT_C_H

#include "erased.h"
#include "here.h"

/* clang's analyser loses track of `data` in the union, and takes it for null after a good store. */
#ifdef __clang_analyzer__
#define OFFLESS_PRIV_HAS_DATA(v) (v.data != NULL ? (void)0 : __builtin_unreachable());
#else
#define OFFLESS_PRIV_HAS_DATA(v)
#endif

/* Whether an expression's text is a variable's name, or a member of one: a constant. To read that
 * several times costs nothing, and a debug build is spared the copy. clang folds no strpbrk. */
#if !defined(__clang__)
#define OFFLESS_PRIV_SHOWS_NAME(text) \
    (__builtin_constant_p(1) ? !__builtin_strpbrk(text, "([=+-*?") : 0)
#elif defined(OFFLESS_PRIV_UNOPTIMISED)
#define OFFLESS_PRIV_SHOWS_NAME(text)                                                              \
    (__builtin_constant_p(1) ? !__builtin_strchr(text, '(') && !__builtin_strchr(text, '[') &&     \
                                   !__builtin_strchr(text, '=') && !__builtin_strchr(text, '+') && \
                                   !__builtin_strchr(text, '-') && !__builtin_strchr(text, '*') && \
                                   !__builtin_strchr(text, '?')                                    \
                             : 0)
#else
#define OFFLESS_PRIV_SHOWS_NAME(text) 0
#endif

/* clang-format off */
/* f(v, a, t, d, x) for each index x. The count is 8 for any that is too many. */
#define OFFLESS_PRIV_COUNT_DIMS(...) \
    OFFLESS_PRIV_22ND(__VA_ARGS__, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 7, 6, 5, 4, 3, 2, 1, ~)
#define OFFLESS_PRIV_DIMS_1(f, v, a, t, i) f(v, a, t, 0, i)
#define OFFLESS_PRIV_DIMS_2(f, v, a, t, i, j) f(v, a, t, 0, i) f(v, a, t, 1, j)
#define OFFLESS_PRIV_DIMS_3(f, v, a, t, i, j, k) f(v, a, t, 0, i) f(v, a, t, 1, j) f(v, a, t, 2, k)
#define OFFLESS_PRIV_DIMS_4(f, v, a, t, i, j, k, l) \
    OFFLESS_PRIV_DIMS_3(f, v, a, t, i, j, k) f(v, a, t, 3, l)
#define OFFLESS_PRIV_DIMS_5(f, v, a, t, i, j, k, l, m) \
    OFFLESS_PRIV_DIMS_4(f, v, a, t, i, j, k, l) f(v, a, t, 4, m)
#define OFFLESS_PRIV_DIMS_6(f, v, a, t, i, j, k, l, m, n) \
    OFFLESS_PRIV_DIMS_5(f, v, a, t, i, j, k, l, m) f(v, a, t, 5, n)
#define OFFLESS_PRIV_DIMS_7(f, v, a, t, i, j, k, l, m, n, o) \
    OFFLESS_PRIV_DIMS_6(f, v, a, t, i, j, k, l, m, n) f(v, a, t, 6, o)
#define OFFLESS_PRIV_DIMS_8(f, v, a, t, i, ...) f(v, a, t, 0, i)

/* The first way is the usual one. The second keeps a compound literal alive: see erased.h. */
#define OFFLESS_PRIV_ADDRESS(a, name, ...)                                                 \
    OFFLESS_PRIV_ADDRESS_WITH(OFFLESS_PRIV_FRESH, OFFLESS_PRIV_COUNT_DIMS(__VA_ARGS__), a, \
                              OFFLESS_PRIV_SITE_TEXT(name), __VA_ARGS__)
#define OFFLESS_PRIV_ADDRESS_WITH(v, count, a, text, ...) \
    OFFLESS_PRIV_ADDRESS_AS(v, count, a, text, __VA_ARGS__)
#define OFFLESS_PRIV_ADDRESS_AS(v, count, a, text, ...)                                           \
    __extension__ __builtin_choose_expr(                                                          \
        !OFFLESS_PRIV_SHOWS_LITERAL(#a),                                                          \
        ({                                                                                        \
            OFFLESS_PRIV_FIND_OFFSET(v, count, a, OFFLESS_PRIV_SHOWS_NAME(#a), text, __VA_ARGS__) \
            _Static_assert(!OFFLESS_PRIV_IS_SPLIT(OFFLESS_PRIV_CODE(v)),                          \
                           OFFLESS_PRIV_NOT_WHOLE);                                               \
            (OFFLESS_PRIV_GUARDED(OFFLESS_PRIV_IS_INPUT(a), v.data))                              \
                OFFLESS_PRIV_SOURCE(v, a).data + v##_offset;                                      \
        }),                                                                                       \
        (__typeof__(OFFLESS_PRIV_VIEW(a).data))offless_priv_element_of(                           \
            (__typeof__((void)0, a)[1]){a},                                                       \
            ({                                                                                    \
                typedef __typeof__(*OFFLESS_PRIV_VIEW(a).offless_priv_tag) *v;                    \
                static const offless_priv_facts v##_facts = {                                     \
                    {sizeof *((v)0)->code,                                                        \
                     {OFFLESS_PRIV_DIMS_##count(OFFLESS_PRIV_LIST_FIXED, v, ~, ~, __VA_ARGS__)}}, \
                    sizeof *OFFLESS_PRIV_VIEW(a).data, OFFLESS_OPAQUE, 0};                        \
                &v##_facts;                                                                       \
            }),                                                                                   \
            (const offless_priv_index[]){                                                         \
                OFFLESS_PRIV_DIMS_##count(OFFLESS_PRIV_LIST_GIVEN, v, ~, ~, __VA_ARGS__)},        \
            offless_priv_make_site(text, OFFLESS_CHECKS)))
#define OFFLESS_PRIV_LIST_FIXED(v, a, text, d, x) {OFFLESS_PRIV_FIXED_IN((v)0, d)},
#define OFFLESS_PRIV_LIST_GIVEN(v, a, text, d, x) \
    {(int64_t)+(x), 0, _Generic(+(x), unsigned: OFFLESS_PRIV_UNSIGNED32, default: 0)},

/* Declares v, of the view's type, and v##_offset, from its `data` to the element. An array that is
 * `named` is read where it is; any other view is evaluated once, into v. */
#define OFFLESS_PRIV_FIND_OFFSET(v, count, a, named, text, ...)                              \
    _Static_assert(OFFLESS_PRIV_IS_VIEW(a), OFFLESS_PRIV_NOT_VIEW);                          \
    __typeof__((void)0, OFFLESS_PRIV_VIEW(a)) v;                                             \
    enum {                                                                                   \
        v##_code = (int)(sizeof *v.offless_priv_tag->code & 0x7fffff),                       \
        v##_described = v##_code & OFFLESS_PRIV_DESCRIPTOR,                                  \
        v##_mistaken = v##_code == OFFLESS_PRIV_MISTAKEN_CODE,                               \
        v##_named = !v##_described && !v##_mistaken && named                                 \
    };                                                                                       \
    _Static_assert(count == (v##_code >> 4 & 15) || v##_mistaken, OFFLESS_PRIV_WRONG_COUNT); \
    offless_dim v##_dim;                                                                     \
    register int64_t v##_offset = 0;                                                         \
    if (!v##_named)                                                                          \
        v = __builtin_choose_expr(v##_mistaken, v, a);                                       \
    if (OFFLESS_CHECKS && (v##_described ? !(const void *){v.offless_priv_words}             \
                           : !(v##_code >> 16 & 127) && !OFFLESS_PRIV_SOURCE(v, a).data))    \
        offless_priv_fail_because(text, OFFLESS_PRIV_NO_DATA);                               \
    OFFLESS_PRIV_HAS_DATA(OFFLESS_PRIV_SOURCE(v, a))                                         \
    OFFLESS_PRIV_DIMS_##count(OFFLESS_PRIV_ADD_TERM, v, a, text, __VA_ARGS__)
#define OFFLESS_PRIV_SOURCE(v, a) __builtin_choose_expr(v##_named, a, v)

/* The first, length or stride of dimension d: a descriptor's, a word, or else the constant. */
#define OFFLESS_PRIV_VALUE_OF(v, a, which, d, fixed)                             \
    (v##_described ? v##_dim.which                                               \
     : sizeof v.offless_priv_tag->which##_at##d > 1                              \
         ? OFFLESS_PRIV_SOURCE(v, a)                                             \
               .offless_priv_words[sizeof v.offless_priv_tag->which##_at##d - 1] \
         : (int64_t)(fixed))

/* Checks index d, and adds its term. That arithmetic is signed, as hand-written indexing is, which
 * lets the compiler fold `i + 1` into the address. */
#define OFFLESS_PRIV_ADD_TERM(v, a, text, d, x)                                                   \
    {                                                                                             \
        register const __auto_type v##_given = +(x);                                              \
        _Static_assert(__builtin_classify_type(v##_given) == 1 && sizeof v##_given <= 8,          \
                       OFFLESS_PRIV_WRONG_INDEX);                                                 \
        if (v##_described)                                                                        \
            v##_dim = offless_priv_descriptor_dim((uint32_t)v##_code, v.offless_priv_words, d);   \
        register const int64_t v##_first =                                                        \
            OFFLESS_PRIV_VALUE_OF(v, a, first, d, OFFLESS_PRIV_FIRST_IN(v.offless_priv_tag, d));  \
        OFFLESS_PRIV_CHECK_AND_ADD(                                                               \
            v, text, d,                                                                           \
            _Generic(v##_given, default: (int64_t)v##_given, unsigned:                            \
                offless_priv_unsigned_index((uint32_t)v##_given, (uint32_t)v##_code, v##_first)), \
            OFFLESS_PRIV_VALUE_OF(v, a, length, d, sizeof *v.offless_priv_tag->length##d - 1),    \
            OFFLESS_PRIV_VALUE_OF(v, a, stride, d, sizeof *v.offless_priv_tag->stride##d - 1))    \
    }

/* Unoptimised, a variable costs more than finding its value again. */
#ifdef OFFLESS_PRIV_UNOPTIMISED
#define OFFLESS_PRIV_CHECK_AND_ADD(v, text, d, index, length, stride)        \
    if (OFFLESS_CHECKS && OFFLESS_PRIV_IS_OUTSIDE(index, v##_first, length)) \
        offless_priv_fail64(text, index, v##_first, length, d);              \
    v##_offset += (index - v##_first) * stride;
#else
#define OFFLESS_PRIV_CHECK_AND_ADD(v, text, d, index, length, stride)                          \
    const int64_t v##_length = length;                                                         \
    int64_t v##_index = index;                                                                 \
    if (OFFLESS_PRIV_POINT_BITS(d))                                                            \
        v##_index = offless_priv_index_at(                                                     \
            v##_index,                                                                         \
            _Generic(v##_given, int: OFFLESS_PRIV_POINT_BITS(d) == 32, default: 0)             \
                ? (int32_t)((uint32_t)v##_given - (uint32_t)(int64_t)offless_priv_point_##d)   \
                : (int64_t)((uint64_t)v##_index - (uint64_t)offless_priv_point_##d),           \
            (int64_t)offless_priv_exact_##d, (int64_t)offless_priv_first_##d,                  \
            (int64_t)offless_priv_length_##d, v##_first, v##_length, d, OFFLESS_CHECKS, text); \
    else if (OFFLESS_CHECKS && OFFLESS_PRIV_IS_OUTSIDE(v##_index, v##_first, v##_length))      \
        offless_priv_fail64(text, v##_index, v##_first, v##_length, d);                        \
    v##_offset += (v##_index - v##_first) * stride;
#endif
/* clang-format on */

#endif
