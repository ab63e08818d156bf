/* One round of an exchange: what a rank does before its messages travel, those messages, and what
 * it does after. */
#ifndef LIB_GHOSTS_ROUND_H
#define LIB_GHOSTS_ROUND_H

#include "links.h"

#include <offless/private/ghosts/exchange.h>

enum { BEFORE, AFTER };

/* Zeroed, it has no fields. */
typedef struct offless_priv_round {
    offless_priv_growing drafts; /* The parcels so far, until the round is closed. */
    int parcel_count[2];
    offless_priv_parcel *parcels[2];
    int64_t *first_tile[2]; /* For each field, and one more. */
    int message_count;
    offless_priv_message *messages;
    int64_t *offsets; /* Of the messages in the buffer. */
    int64_t bytes;    /* Of the buffer. */
} offless_priv_round;

/* Adds the parcels of one field, which has a line for each of its axes. */
offless_status offless_priv_round_add(offless_priv_round *round, const offless_priv_team *team,
                                      int field, const offless_priv_elements *elements,
                                      const offless_priv_line *lines, bool adding);

/* Makes the messages and the lists, once all fields are in. */
offless_status offless_priv_round_close(offless_priv_round *round, int rank, int fields);

void offless_priv_round_free(offless_priv_round *round);

#endif
