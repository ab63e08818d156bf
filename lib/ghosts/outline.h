/* What the ranks tell each other of their fields, and the lines of blocks that follow from it. */
#ifndef LIB_GHOSTS_OUTLINE_H
#define LIB_GHOSTS_OUTLINE_H

#include "field.h"
#include "links.h"

#include <offless/private/ghosts/exchange.h>

/* One field's outlines: rank r's is first[r * step]. */
typedef struct offless_priv_outlines {
    const offless_priv_team *team;
    const offless_priv_outline *first;
    size_t step;
} offless_priv_outlines;

/* The order of the field's dimensions in messages, which is the same on all ranks. */
void offless_priv_message_order(uint8_t order[OFFLESS_MAX_RANK], offless_priv_outlines all);

/* The line of an axis of this rank's field. Refuses blocks that do not fit together. Free
 * out->blocks, whatever the status. */
offless_status offless_priv_line_of(offless_priv_asker asker, offless_priv_line *out,
                                    offless_priv_outlines all, const offless_priv_ghost_axis *axis);

#endif
