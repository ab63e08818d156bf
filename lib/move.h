/* Moving elements or records between any two spaces. */
#ifndef LIB_MOVE_H
#define LIB_MOVE_H

#include "plan/conversion.h"

#include <offless/runtime.h>

/* Copies the second operand to the first, on one back end or from one to the other. `to` and
 * `from` are the memory that they lie in. If they may overlap, the copy goes through scratch. */
offless_status offless_priv_move(const char *who, const offless_priv_conversion *c,
                                 const offless_region *to, const offless_region *from,
                                 bool may_overlap, offless_stream stream);

#endif
