/* Private: the few things that C and C++ must do differently. Each captures a type, evaluates its
 * arguments once, and calls the shared arithmetic. Both headers define:
 *
 *   OFFLESS_PRIV_DECLARE_ARRAY, _DESCRIPTOR  the types, with the same layout in both languages
 *   OFFLESS_PRIV_PICK(code, narrow, wide)    one of two types, by OFFLESS_WIDE
 *   OFFLESS_PRIV_TAG(a)                      an unevaluated pointer to a's tag
 *   OFFLESS_PRIV_REQUIRE(condition, text)    a static assertion that is an expression
 *   OFFLESS_PRIV_CONSTANT(condition)         1, as a constant, or the error NOT_CONSTANT
 *   OFFLESS_PRIV_ACCEPTS(to, from)           whether one element pointer may view the other's
 *   OFFLESS_PRIV_IS_RAW(to, from)            the same, where `from` points at void
 *   OFFLESS_PRIV_TYPE(p), _IS_CONST(p)       of what a pointer points at
 *   OFFLESS_PRIV_INDEX(x), _INDICES(...)     an offless_priv_index; a pointer to several
 *   OFFLESS_PRIV_ADDRESS(a, site, ...)       an element's address
 *   OFFLESS_PRIV_DIM(a, d, site)             an offless_dim
 *   OFFLESS_PRIV_BLANK(a)                    a region with unevaluated a's element type and rank
 *   OFFLESS_PRIV_REGION(a)                   the array as a region
 *   OFFLESS_PRIV_WHOLE(a)                    the array as an offless_priv_result
 *   OFFLESS_PRIV_STORE(out, bounds, result)  sets *out; a descriptor's pairs go to `bounds`
 */
#ifndef OFFLESS_PRIV_CAPTURE_H
#define OFFLESS_PRIV_CAPTURE_H

#include "store.h"

#define OFFLESS_PRIV_WRONG_COUNT "offless: the number of indices must equal the array's rank"
#define OFFLESS_PRIV_WRONG_INDEX "offless: an index or bound must be an integer of at most 64 bits"
#define OFFLESS_PRIV_WRONG_DIMENSION "offless: the dimension must be in 0 .. rank - 1"
#define OFFLESS_PRIV_NOT_CONSTANT \
    "offless: only a dense type of OFFLESS_RANGE bounds has a constant size"
#define OFFLESS_PRIV_NOT_WHOLE \
    "offless: SoA and AoSoA have no whole elements: use the macros in record.h"

#define OFFLESS_PRIV_LIST_INDEX(unused, k, x) OFFLESS_PRIV_INDEX(x),

/* A region's `data` is not const; its `read_only` keeps the promise. */
OFFLESS_PRIV_INLINE void *offless_priv_unconst(const volatile void *pointer)
{
#ifdef __cplusplus
    return const_cast<void *>(pointer);
#else
    /* Not through a union, whose other member clang's analyser takes for null. */
    void *result = NULL;
    __builtin_memcpy(&result, &pointer, sizeof result);
    return result;
#endif
}

#ifdef __cplusplus
#include "capture_cxx.h"
#else
#include "capture_c.h"
#endif

/* What every operation asks of the arrays it is given. */
#define OFFLESS_PRIV_REQUIRE_ARRAY(out)                                        \
    OFFLESS_PRIV_REQUIRE(                                                      \
        !OFFLESS_PRIV_HAS(OFFLESS_PRIV_CODE(*(out)), OFFLESS_PRIV_DESCRIPTOR), \
        "offless: a descriptor needs a place for its bounds: use OFFLESS_DESCRIBE")
#define OFFLESS_PRIV_REQUIRE_WHOLE(a) \
    OFFLESS_PRIV_REQUIRE(!OFFLESS_PRIV_IS_SPLIT(OFFLESS_PRIV_CODE(a)), OFFLESS_PRIV_NOT_WHOLE)
#define OFFLESS_PRIV_REQUIRE_ELEMENTS(out, a)                                                    \
    (OFFLESS_PRIV_REQUIRE(OFFLESS_PRIV_LANES(OFFLESS_PRIV_CODE(*(out))) ==                       \
                              OFFLESS_PRIV_LANES(OFFLESS_PRIV_CODE(a)),                          \
                          "offless: a view cannot change the layout: use OFFLESS_COPY_RECORDS"), \
     OFFLESS_PRIV_REQUIRE(                                                                       \
         OFFLESS_PRIV_ACCEPTS((out)->data, (a).data),                                            \
         "offless: the element types must match, and a const one cannot become writable"))
#define OFFLESS_PRIV_REQUIRE_RANK(out, a) \
    OFFLESS_PRIV_REQUIRE(OFFLESS_RANK(*(out)) == OFFLESS_RANK(a), "offless: the ranks must match")
#define OFFLESS_PRIV_REQUIRE_PAIRS(a, ...)                                       \
    OFFLESS_PRIV_REQUIRE(OFFLESS_PRIV_COUNT(__VA_ARGS__) == 2 * OFFLESS_RANK(a), \
                         "offless: give a first and a last bound for each dimension")

#endif
