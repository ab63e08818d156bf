/* Private: how an access in a kernel's body learns that it is near the point, and needs no check.
 * Both languages' headers define:
 *
 *   OFFLESS_PRIV_ARRAY_IN_BODY, _VALUE_IN_BODY   the types of the body's parameters
 *   OFFLESS_PRIV_POINT_IN_BODY                   its first parameters, which the user does not see
 *   OFFLESS_PRIV_VERSIONED, _VERSION             make the function for a point one for each version
 *   OFFLESS_PRIV_SETTING                         what else the loops tell the function for a point
 *   OFFLESS_PRIV_POINT_FOR_BODY, _ARRAY_FOR_BODY how that function calls the body
 *   OFFLESS_PRIV_KEEP_ARRAY, _KEPT               one array for a row's points, in a debug build
 *   OFFLESS_PRIV_PREPARE, _HOST_SETTING          what the CPU's loops do for it
 */
#ifndef OFFLESS_PRIV_KERNEL_NEAR_H
#define OFFLESS_PRIV_KERNEL_NEAR_H

#ifdef __cplusplus
#include "near_cxx.h"
#else
#include "near_c.h"
#endif

/* clang-format off */
#define OFFLESS_PRIV_STENCIL(count, ...) {count, {__VA_ARGS__}}
/* clang-format on */

#define OFFLESS_PRIV_FUNCTION OFFLESS_PRIV_INLINE

#endif
