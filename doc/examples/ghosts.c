/* The walls of a channel on a staggered grid, and charge that is deposited across a periodic end.
 */
#include <offless/liboffless.h>

OFFLESS_ARRAY(line, double, OFFLESS_ANY);

int main(void)
{
    double on_cells[] = {0, 0, 1, 2, 4, 0, 0}, on_nodes[] = {0, 0, 0, 3, 5, 6, 0};
    line density, velocity;
    OFFLESS_OR_EXIT(OFFLESS_WRAP(&density, on_cells, -1, 5));
    OFFLESS_OR_EXIT(OFFLESS_WRAP(&velocity, on_nodes, -1, 5));

    offless_ghosts fields[2] = {{.array = OFFLESS_REGION(density)},
                                {.array = OFFLESS_REGION(velocity), .on_nodes = {true}}};
    fields[0].side[0][OFFLESS_LOW] = (offless_side){.width = 2, .kind = OFFLESS_MIRRORED};
    fields[0].side[0][OFFLESS_HIGH] = (offless_side){.width = 2, .kind = OFFLESS_NEAREST};
    fields[1].side[0][OFFLESS_LOW] = (offless_side){.width = 2, .kind = OFFLESS_FLIPPED};
    fields[1].side[0][OFFLESS_HIGH] = (offless_side){1, OFFLESS_CONSTANT, 1.5};
    OFFLESS_OR_EXIT(offless_fill_ghosts(fields, 2, NULL));

    OFFLESS_OR_EXIT(offless_print(stdout, "density", fields[0].array));
    OFFLESS_OR_EXIT(offless_print(stdout, "velocity", fields[1].array));

    double deposits[] = {10, 1, 2, 3, 4, 20};
    line charge;
    OFFLESS_OR_EXIT(OFFLESS_WRAP(&charge, deposits, 0, 5));
    const offless_side wrap = {.width = 1, .kind = OFFLESS_PERIODIC};
    const offless_ghosts ring = {.array = OFFLESS_REGION(charge), .side = {{wrap, wrap}}};
    OFFLESS_OR_EXIT(offless_add_ghosts(&ring, 1, NULL));
    OFFLESS_OR_EXIT(offless_print(stdout, "charge", ring.array));

    return on_cells[0] != 2 || on_nodes[0] != -5 || deposits[1] != 21;
}
