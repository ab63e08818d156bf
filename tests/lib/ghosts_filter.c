/* Fills the ghosts of the dense row-major fields of doubles that ghosts_numpy.py sends.
 *
 * A field is 64-bit words: its rank; for each dimension the length, on_nodes, and each side's
 * width, kind and whole value; and then the elements. These are written back, filled. */
#include <offless/liboffless.h>

#include <stdlib.h>

static int next_number(void)
{
    int64_t word = 0;
    return fread(&word, sizeof word, 1, stdin) == 1 ? (int)word : 0;
}

int main(void)
{
    for (int rank = next_number(); rank != 0; rank = next_number()) {
        offless_ghosts field = {
            .array = {NULL, sizeof(double), OFFLESS_DOUBLE, rank, false, {{0}}}};
        for (int d = 0; d < rank && d < OFFLESS_MAX_RANK; d++) {
            field.array.dim[d].length = next_number();
            field.on_nodes[d] = next_number() != 0;
            for (int end = 0; end < 2; end++) {
                field.side[d][end].width = next_number();
                field.side[d][end].kind = (offless_boundary)next_number();
                field.side[d][end].value = next_number();
            }
        }
        OFFLESS_OR_EXIT(offless_new(&field.array, OFFLESS_HOST, field.array, OFFLESS_ROW_MAJOR));
        const size_t count = (size_t)offless_region_count(field.array);
        if (fread(field.array.data, sizeof(double), count, stdin) != count)
            return EXIT_FAILURE;
        OFFLESS_OR_EXIT(offless_fill_ghosts(&field, 1, NULL));
        if (fwrite(field.array.data, sizeof(double), count, stdout) != count)
            return EXIT_FAILURE;
        OFFLESS_OR_EXIT(offless_free(&field.array));
    }
    return EXIT_SUCCESS;
}
