/* Finding a ghost cell that was never filled: on the GPU if there is one, or else on the host. */
#include <offless/liboffless.h>

#include <inttypes.h>
#include <stdlib.h>

OFFLESS_ARRAY(field, double, OFFLESS_ANY, OFFLESS_ANY);

int main(void)
{
    /* As if the shell had set it. */
    if (setenv("OFFLESS_POISON", "1", 1) != 0)
        return EXIT_FAILURE;
    OFFLESS_OR_EXIT(offless_explain_faults());

    field u = OFFLESS_EMPTY;
    if (OFFLESS_NEW(&u, OFFLESS_DEVICE, -1, 4, -1, 4) != OFFLESS_OK)
        OFFLESS_OR_EXIT(OFFLESS_NEW(&u, OFFLESS_HOST, -1, 4, -1, 4));

    /* The bug: this leaves out the last column. */
    field most = OFFLESS_EMPTY;
    const double zero = 0;
    OFFLESS_OR_EXIT(OFFLESS_SLICE(&most, u, -1, 4, -1, 3));
    OFFLESS_OR_EXIT(offless_fill(OFFLESS_REGION(most), &zero, NULL));

    offless_location at;
    OFFLESS_OR_EXIT(offless_find_not_finite(&at, OFFLESS_REGION(u), NULL));
    if (at.rank != 0)
        printf("u(%" PRId64 ", %" PRId64 ") is not finite\n", at.index[0], at.index[1]);

    OFFLESS_OR_EXIT(OFFLESS_FREE(&u));
    return at.rank == 2 && at.index[0] == -1 && at.index[1] == 4 ? EXIT_SUCCESS : EXIT_FAILURE;
}
