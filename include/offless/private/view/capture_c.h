/* Private: capture.h for C11, with gcc's and clang's statement expressions. */
#ifndef OFFLESS_PRIV_CAPTURE_C_H
#define OFFLESS_PRIV_CAPTURE_C_H

#include "erased.h"
#include "here.h"

/* C has no array of length 0, so the words overlay `data` and start after it: a type that fixes
 * everything is then one pointer. They come first so that `= {0}` clears them all. */
#define OFFLESS_PRIV_DECLARE_ARRAY(name, element, code, more_tag, ...)              \
    typedef struct name {                                                           \
        union {                                                                     \
            OFFLESS_PRIV_PICK(code, int32_t, int64_t)                               \
            offless_priv_words[OFFLESS_PRIV_SKIP(code) + OFFLESS_PRIV_WORDS(code)]; \
            __typeof__(element) *data;                                              \
            struct {                                                                \
                OFFLESS_PRIV_TAG_BODY(code, __VA_ARGS__) more_tag                   \
            } * offless_priv_tag;                                                   \
        };                                                                          \
    } name

#define OFFLESS_PRIV_DECLARE_DESCRIPTOR(name, element, code)                             \
    typedef struct name {                                                                \
        union {                                                                          \
            __typeof__(element) *data;                                                   \
            struct {                                                                     \
                OFFLESS_PRIV_TAG_BODY(code, OFFLESS_PRIV_UNUSED)                         \
            } * offless_priv_tag;                                                        \
        };                                                                               \
        union {                                                                          \
            const OFFLESS_PRIV_PICK(code, offless_bounds, offless_wide_bounds) * bounds; \
            OFFLESS_PRIV_PICK(code, int32_t, int64_t) * offless_priv_words;              \
        };                                                                               \
    } name

#define OFFLESS_PRIV_SKIP(code)                          \
    (OFFLESS_PRIV_HAS(code, OFFLESS_PRIV_DESCRIPTOR) ? 0 \
     : OFFLESS_PRIV_HAS(code, OFFLESS_WIDE)          ? 1 \
                                                     : 2)
#define OFFLESS_PRIV_WORDS_OF(v) ((v).offless_priv_words + OFFLESS_PRIV_SKIP(OFFLESS_PRIV_CODE(v)))

/* clang-format off */
/* d if it is a constant, else 0: only a constant times 0 is a null pointer constant. */
#define OFFLESS_PRIV_IF_CONSTANT(d) \
    _Generic(1 ? (void *)(size_t)((d) * 0) : (int *)0, int *: (d), default: 0)
/* clang-format on */

/* clang's analyser loses track of `data` in the union, and takes it for null after a good store. */
#ifdef __clang_analyzer__
#define OFFLESS_PRIV_HAS_DATA(v) ((v).data != NULL ? (void)0 : __builtin_unreachable())
#else
#define OFFLESS_PRIV_HAS_DATA(v) (void)0
#endif

#define OFFLESS_PRIV_CHECK_DATA(v, site) \
    offless_priv_check_data(OFFLESS_PRIV_CODE(v), v.data, OFFLESS_PRIV_WORDS_OF(v), site)

/* The first way keeps a compound literal in `a` alive (see erased.h); the second is the usual one.
 */
#define OFFLESS_PRIV_ADDRESS(a, name, ...) \
    OFFLESS_PRIV_ADDRESS_AT(a, OFFLESS_PRIV_SITE(name), __VA_ARGS__)
#define OFFLESS_PRIV_ADDRESS_AT(a, site, ...)                                                     \
    __builtin_choose_expr(                                                                        \
        OFFLESS_PRIV_HAS_LITERAL(a),                                                              \
        (__typeof__(&*(a).data))offless_priv_element_of(OFFLESS_PRIV_ERASED(a),                   \
                                                        OFFLESS_PRIV_INDICES(__VA_ARGS__), site), \
        OFFLESS_PRIV_ADDRESS_AS(OFFLESS_PRIV_FRESH, a, site, OFFLESS_PRIV_COUNT(__VA_ARGS__),     \
                                __VA_ARGS__, 0, 0, 0, 0, 0, 0, ~))
#define OFFLESS_PRIV_ADDRESS_AS(v, a, site, count, ...)                                         \
    __extension__({                                                                             \
        const __auto_type v = (a);                                                              \
        _Static_assert(!OFFLESS_PRIV_IS_SPLIT(OFFLESS_PRIV_CODE(v)), OFFLESS_PRIV_NOT_WHOLE);   \
        _Static_assert(count == OFFLESS_PRIV_RANK(OFFLESS_PRIV_CODE(v)),                        \
                       OFFLESS_PRIV_WRONG_COUNT);                                               \
        OFFLESS_PRIV_CHECK_DATA(v, site);                                                       \
        OFFLESS_PRIV_HAS_DATA(v);                                                               \
        int64_t OFFLESS_PRIV_JOIN(v, _offset) = 0;                                              \
        OFFLESS_PRIV_JOIN(OFFLESS_PRIV_TERMS_, count)                                           \
        (v, site, __VA_ARGS__)(OFFLESS_PRIV_GUARDED(OFFLESS_PRIV_IS_INPUT(a), v.data)) v.data + \
            OFFLESS_PRIV_JOIN(v, _offset);                                                      \
    })
/* clang-format off */
#define OFFLESS_PRIV_TERM(v, site, d, x)                                                        \
    v##_offset += offless_priv_term_at(                                                         \
        OFFLESS_PRIV_HERE, OFFLESS_PRIV_CODE(v),                                                                   \
        offless_priv_dim(OFFLESS_PRIV_CODE(v), OFFLESS_PRIV_WORDS_OF(v), d,                     \
                         OFFLESS_PRIV_FIXED_IN(v.offless_priv_tag, d)),                         \
        d, OFFLESS_PRIV_INDEX(x), site);
#define OFFLESS_PRIV_TERMS_1(v, s, i, ...) OFFLESS_PRIV_TERM(v, s, 0, i)
#define OFFLESS_PRIV_TERMS_2(v, s, i, j, ...) \
    OFFLESS_PRIV_TERMS_1(v, s, i, ~) OFFLESS_PRIV_TERM(v, s, 1, j)
#define OFFLESS_PRIV_TERMS_3(v, s, i, j, k, ...) \
    OFFLESS_PRIV_TERMS_2(v, s, i, j, ~) OFFLESS_PRIV_TERM(v, s, 2, k)
#define OFFLESS_PRIV_TERMS_4(v, s, i, j, k, l, ...) \
    OFFLESS_PRIV_TERMS_3(v, s, i, j, k, ~) OFFLESS_PRIV_TERM(v, s, 3, l)
#define OFFLESS_PRIV_TERMS_5(v, s, i, j, k, l, m, ...) \
    OFFLESS_PRIV_TERMS_4(v, s, i, j, k, l, ~) OFFLESS_PRIV_TERM(v, s, 4, m)
#define OFFLESS_PRIV_TERMS_6(v, s, i, j, k, l, m, n, ...) \
    OFFLESS_PRIV_TERMS_5(v, s, i, j, k, l, m, ~) OFFLESS_PRIV_TERM(v, s, 5, n)
#define OFFLESS_PRIV_TERMS_7(v, s, i, j, k, l, m, n, o, ...) \
    OFFLESS_PRIV_TERMS_6(v, s, i, j, k, l, m, n, ~) OFFLESS_PRIV_TERM(v, s, 6, o)
/* clang-format on */

#define OFFLESS_PRIV_FORM(v) (&(const offless_priv_form)OFFLESS_PRIV_FORM_IN((v).offless_priv_tag))

#define OFFLESS_PRIV_DIM(a, d, site) OFFLESS_PRIV_DIM_AS(OFFLESS_PRIV_FRESH, a, d, site)
#define OFFLESS_PRIV_DIM_AS(v, a, d, site)                                    \
    __extension__({                                                           \
        const __auto_type v = (a);                                            \
        _Static_assert((uint64_t)OFFLESS_PRIV_IF_CONSTANT(d) <                \
                           (uint64_t)OFFLESS_PRIV_RANK(OFFLESS_PRIV_CODE(v)), \
                       OFFLESS_PRIV_WRONG_DIMENSION);                         \
        offless_priv_query(OFFLESS_PRIV_FORM(v), OFFLESS_PRIV_WORDS_OF(v),    \
                           OFFLESS_PRIV_INDEX(d).value, site);                \
    })

#define OFFLESS_PRIV_REGION(a) offless_priv_region_of(OFFLESS_PRIV_ERASED(a))
#define OFFLESS_PRIV_WHOLE(a) offless_priv_whole_of(OFFLESS_PRIV_ERASED(a))
#define OFFLESS_PRIV_STORE(out, bounds, result)                                              \
    (OFFLESS_PRIV_REQUIRE(!OFFLESS_PRIV_IS_CONST(out), "offless: the destination is const"), \
     offless_priv_store_in(out, OFFLESS_PRIV_FACTS(*(out)), bounds,                          \
                           (offless_priv_result[1]){result}))

#endif
