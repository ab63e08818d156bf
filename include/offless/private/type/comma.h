/* Private: types that hold a comma, such as `std::pair<int, float>`, as a macro's argument. The
 * preprocessor splits them, so a declaration counts the pieces and joins them again. */
#ifndef OFFLESS_PRIV_COMMA_H
#define OFFLESS_PRIV_COMMA_H

#include "../base/macro.h"
#include "traits.h"

/* The arguments, with the first `pieces` of them (1 to 8) made one type. A type of one piece may
 * stand in parentheses. */
#define OFFLESS_PRIV_REJOIN(pieces, ...) \
    OFFLESS_PRIV_JOIN(OFFLESS_PRIV_REJOIN_, pieces)(__VA_ARGS__)
#define OFFLESS_PRIV_REJOIN_1(a, ...) \
    OFFLESS_PRIV_PROBE(OFFLESS_PRIV_IF_ENCLOSED a, OFFLESS_PRIV_OPEN)(a), __VA_ARGS__
#define OFFLESS_PRIV_REJOIN_2(a, b, ...) OFFLESS_PRIV_NAMED(a, b), __VA_ARGS__
#define OFFLESS_PRIV_REJOIN_3(a, b, c, ...) OFFLESS_PRIV_NAMED(a, b, c), __VA_ARGS__
#define OFFLESS_PRIV_REJOIN_4(a, b, c, d, ...) OFFLESS_PRIV_NAMED(a, b, c, d), __VA_ARGS__
#define OFFLESS_PRIV_REJOIN_5(a, b, c, d, e, ...) OFFLESS_PRIV_NAMED(a, b, c, d, e), __VA_ARGS__
#define OFFLESS_PRIV_REJOIN_6(a, b, c, d, e, f, ...) \
    OFFLESS_PRIV_NAMED(a, b, c, d, e, f), __VA_ARGS__
#define OFFLESS_PRIV_REJOIN_7(a, b, c, d, e, f, g, ...) \
    OFFLESS_PRIV_NAMED(a, b, c, d, e, f, g), __VA_ARGS__
#define OFFLESS_PRIV_REJOIN_8(a, b, c, d, e, f, g, h, ...) \
    OFFLESS_PRIV_NAMED(a, b, c, d, e, f, g, h), __VA_ARGS__
#define OFFLESS_PRIV_IF_ENCLOSED(...) ~, OFFLESS_PRIV_DISCLOSE
#define OFFLESS_PRIV_DISCLOSE(type) OFFLESS_PRIV_NAMED type

/* A `~` for the first argument, and for each other one that is not a dimension: three values in
 * parentheses. */
#define OFFLESS_PRIV_BEFORE_DIMS(first, ...) \
    ~OFFLESS_PRIV_EACH(OFFLESS_PRIV_UNLESS_DIM, ~, __VA_ARGS__)
#define OFFLESS_PRIV_UNLESS_DIM(unused, k, x) \
    OFFLESS_PRIV_PROBE(OFFLESS_PRIV_IF_DIM x, OFFLESS_PRIV_ONE_MORE)()
#define OFFLESS_PRIV_IF_DIM(...) \
    OFFLESS_PRIV_JOIN(OFFLESS_PRIV_IF_DIM_, OFFLESS_PRIV_COUNT(__VA_ARGS__))
#define OFFLESS_PRIV_IF_DIM_3 ~, OFFLESS_PRIV_NO_MORE
#define OFFLESS_PRIV_ONE_MORE() , ~
#define OFFLESS_PRIV_NO_MORE()

/* f(name, element, ...), given the number of pieces that the element's type came in. */
#define OFFLESS_PRIV_DECLARE(f, pieces, name, ...) \
    OFFLESS_PRIV_DECLARE_NOW(f, name, OFFLESS_PRIV_REJOIN(pieces, __VA_ARGS__))
#define OFFLESS_PRIV_DECLARE_NOW(f, ...) f(__VA_ARGS__)

#endif
