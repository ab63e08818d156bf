/* Private: walking a kernel's lists.
 *
 * A parameter is (kind, type, name, role, reach). Its kind is offless_array, offless_value,
 * offless_total, or offless_placed for a total with a location: words that no user's macro has.
 * OFFLESS_PRIV_FOR_ARRAYS(f, kernel, parameters) expands f(kernel, type, name, role, reach) for
 * each array, and OFFLESS_PRIV_FOR_TOTALS for each reduction. OFFLESS_PRIV_FOR_ALL does so for
 * every parameter, with its kind pasted to the end of `f`.
 */
#ifndef OFFLESS_PRIV_KERNEL_PARAMETERS_H
#define OFFLESS_PRIV_KERNEL_PARAMETERS_H

#include "interface.h"

#define OFFLESS_PRIV_ARRAY_PARAMETER(role, type, ...) \
    OFFLESS_PRIV_ARRAY_PARAMETER_AS(role, type, __VA_ARGS__, (0, 0), ~)
#define OFFLESS_PRIV_ARRAY_PARAMETER_AS(role, type, name, reach, ...) \
    (offless_array, OFFLESS_PRIV_VIEW_TYPE(type), name, role, reach)

#define OFFLESS_PRIV_REACH_COUNT(count, ...) count

#define OFFLESS_PRIV_SPREAD(...) __VA_ARGS__
#define OFFLESS_PRIV_NOTHING(...)

/* clang-format off */
#define OFFLESS_PRIV_COUNT_PARAMETERS(...)                                                       \
    OFFLESS_PRIV_37TH(__VA_ARGS__, 99, 99, 99, 99, 32, 31, 30, 29, 28,                           \
                      27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, \
                      8, 7, 6, 5, 4, 3, 2, 1, ~)
#define OFFLESS_PRIV_37TH(a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16, \
                          a17, a18, a19, a20, a21, a22, a23, a24, a25, a26, a27, a28, a29, a30,  \
                          a31, a32, a33, a34, a35, a36, n, ...) n
/* clang-format on */
/* With too many, one is taken, so that the assertion against them is the only error. */
#define OFFLESS_PRIV_EACH_99(f, c, first, ...) f(c, 0, first)

#define OFFLESS_PRIV_VISIT(way, step, kernel, ...)                                    \
    OFFLESS_PRIV_JOIN(OFFLESS_PRIV_EACH_, OFFLESS_PRIV_COUNT_PARAMETERS(__VA_ARGS__)) \
    (OFFLESS_PRIV_VISIT_ONE, (way, step, kernel), __VA_ARGS__)
#define OFFLESS_PRIV_VISIT_ONE(context, unused, parameter) \
    OFFLESS_PRIV_VISIT_SPREAD(OFFLESS_PRIV_SPREAD context, OFFLESS_PRIV_SPREAD parameter)
#define OFFLESS_PRIV_VISIT_SPREAD(...) OFFLESS_PRIV_VISIT_NOW(__VA_ARGS__)
#define OFFLESS_PRIV_VISIT_NOW(way, step, kernel, kind, type, name, role, reach) \
    way##kind(step, kind)(kernel, type, name, role, reach)

#define OFFLESS_PRIV_FOR_ALL(...) OFFLESS_PRIV_VISIT(OFFLESS_PRIV_ALL_, __VA_ARGS__)
#define OFFLESS_PRIV_ALL_offless_array(step, kind) step##kind
#define OFFLESS_PRIV_ALL_offless_value OFFLESS_PRIV_ALL_offless_array
#define OFFLESS_PRIV_ALL_offless_total OFFLESS_PRIV_ALL_offless_array
#define OFFLESS_PRIV_ALL_offless_placed OFFLESS_PRIV_ALL_offless_array

#define OFFLESS_PRIV_TAKE(step, kind) step
#define OFFLESS_PRIV_LEAVE(step, kind) OFFLESS_PRIV_NOTHING

#define OFFLESS_PRIV_FOR_ARRAYS(...) OFFLESS_PRIV_VISIT(OFFLESS_PRIV_ARRAYS_, __VA_ARGS__)
#define OFFLESS_PRIV_ARRAYS_offless_array OFFLESS_PRIV_TAKE
#define OFFLESS_PRIV_ARRAYS_offless_value OFFLESS_PRIV_LEAVE
#define OFFLESS_PRIV_ARRAYS_offless_total OFFLESS_PRIV_LEAVE
#define OFFLESS_PRIV_ARRAYS_offless_placed OFFLESS_PRIV_LEAVE

#define OFFLESS_PRIV_FOR_TOTALS(...) OFFLESS_PRIV_VISIT(OFFLESS_PRIV_TOTALS_, __VA_ARGS__)
#define OFFLESS_PRIV_TOTALS_offless_array OFFLESS_PRIV_LEAVE
#define OFFLESS_PRIV_TOTALS_offless_value OFFLESS_PRIV_LEAVE
#define OFFLESS_PRIV_TOTALS_offless_total OFFLESS_PRIV_TAKE
#define OFFLESS_PRIV_TOTALS_offless_placed OFFLESS_PRIV_TAKE

#endif
