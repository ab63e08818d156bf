/* Private: an initialiser that clears any struct. gcc asks for more braces round a `{0}` that
 * stands inside another initialiser, and -pedantic objects to `{}` unless a system header spells
 * it. */
#ifndef OFFLESS_PRIV_EMPTY_H
#define OFFLESS_PRIV_EMPTY_H

#if !defined(__cplusplus) && !defined(__clang__)
#pragma GCC system_header
#endif

/* clang-format off */
#if !defined(__cplusplus) && defined(__clang__)
#define OFFLESS_PRIV_ZERO {0}
#else
#define OFFLESS_PRIV_ZERO {}
#endif
/* clang-format on */

#endif
