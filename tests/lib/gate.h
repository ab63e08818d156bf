/* A host function that holds a stream up, to show what returns without waiting for it. */
#ifndef TESTS_LIB_GATE_H
#define TESTS_LIB_GATE_H

#include <stdatomic.h>
#include <time.h>

enum { SHUT, OPENED, GAVE_UP };

/* Returns when the gate, an atomic_int, is opened, or after ten seconds. */
static inline void wait_at_gate(void *argument)
{
    atomic_int *const gate = argument;
    for (int waited = 0; waited < 10000 && *gate == SHUT; waited++)
        (void)nanosleep(&(struct timespec){0, 1000000}, NULL);
    (void)atomic_compare_exchange_strong(gate, &(int){SHUT}, GAVE_UP);
}

#endif
