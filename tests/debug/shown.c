/* The arrays that gdb.sh looks at. It compiles as C, as C++ and as CUDA. */
#include <offless/kernel.h>
#include <offless/record.h>

OFFLESS_ARRAY(field, double, OFFLESS_ANY, OFFLESS_ANY);
OFFLESS_ARRAY(line, int, OFFLESS_ANY);
OFFLESS_ARRAY(fixed, const int, OFFLESS_RANGE(-2, -1), OFFLESS_RANGE(7, 9));
OFFLESS_ARRAY_WITH(columns, int, OFFLESS_COLUMN_MAJOR, OFFLESS_FROM(-1), OFFLESS_RANGE(1, 2),
                   OFFLESS_ANY);
OFFLESS_ARRAY_WITH(far, int, OFFLESS_WIDE | OFFLESS_STRIDED, OFFLESS_FROM(-5000000000));
OFFLESS_ARRAY(halves, offless_half, OFFLESS_FROM(0));
OFFLESS_DESCRIPTOR(reference, int, 2);
OFFLESS_RECORD(body, (float, mass), (char, mark), (double, speed));
OFFLESS_RECORD_ARRAY(as_aos, body, OFFLESS_AOS, OFFLESS_ANY);
OFFLESS_RECORD_ARRAY(as_soa, body, OFFLESS_SOA, OFFLESS_ANY);
OFFLESS_RECORD_ARRAY(as_blocks, body, OFFLESS_AOSOA(2), OFFLESS_ANY);

#define MUST(call)            \
    if ((call) != OFFLESS_OK) \
    return 1

#define SET_BODIES(a)                         \
    OFFLESS_FOR (i, a, 0) {                   \
        OFFLESS_FIELD(a, mass, i) = (float)i; \
        OFFLESS_FIELD(a, mark, i) = 'a';      \
        OFFLESS_FIELD(a, speed, i) = 0.5 * i; \
    }

OFFLESS_KERNEL(twice, (i, j), OFFLESS_OUT(field, to), OFFLESS_IN(field, from))
{
    const double value = OFFLESS_AT(from, i, j); /* In a kernel. */
    OFFLESS_AT(to, i, j) = 2 * value;
}

static int numbers[12] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};

/* With any argument, the kernel runs on the GPU. */
int main(int argc, char **argv)
{
    const offless_space space = argc > 1 && argv[1] != NULL ? OFFLESS_MANAGED : OFFLESS_HOST;
    field u, v, part;
    const offless_status status = OFFLESS_NEW(&u, space, -1, 0, 2, 4);
    if (status != OFFLESS_OK)
        return status == OFFLESS_ERROR_NO_DEVICE ? 77 : 1;
    MUST(OFFLESS_NEW_PADDED(&v, space, 1, -1, 0, 2, 4));
    OFFLESS_FOR (i, u, 0)
        OFFLESS_FOR (j, u, 1)
            OFFLESS_AT(u, i, j) = 10 * i + j;
    MUST(twice(OFFLESS_OVER_ARRAY(u), v, u, NULL));
    MUST(offless_synchronize(NULL));
    MUST(OFFLESS_SLICE(&part, u, 0, 0, 3, 4));

    OFFLESS_ARRAY(local, int, OFFLESS_FROM(3));
    local inner;
    fixed dense;
    columns cube;
    line all, lost, none = OFFLESS_EMPTY;
    MUST(OFFLESS_WRAP(&inner, numbers, 3, 4));
    MUST(OFFLESS_WRAP(&dense, numbers, -2, -1, 7, 9));
    MUST(OFFLESS_WRAP(&cube, numbers, -1, 0, 1, 2, 5, 6));
    MUST(OFFLESS_WRAP(&all, numbers, 1, 12));
    MUST(OFFLESS_WRAP(&lost, (int *)64, 1, 3));
    const offless_bounds pairs[2] = {{1, 2}, {-3, -2}};
    reference described = OFFLESS_EMPTY, unset = OFFLESS_EMPTY;
    described.data = numbers;
    described.bounds = pairs;

    offless_region region = OFFLESS_REGION(u), backwards = OFFLESS_REGION(all);
    backwards.data = &numbers[8];
    backwards.dim[0].length = 3;
    backwards.dim[0].stride = -4;
    far distant;
    MUST(OFFLESS_VIEW(&distant, backwards));
    uint16_t bits[3] = {0x3e00, 0xfc00, 0xc000};
    halves small;
    MUST(OFFLESS_WRAP(&small, (void *)bits, 0, 2));
    offless_region small_region = OFFLESS_REGION(small);

    as_aos aos;
    as_soa soa, soa_part;
    as_blocks blocks, blocks_part;
    MUST(OFFLESS_NEW(&aos, OFFLESS_HOST, 2, 3));
    MUST(OFFLESS_NEW(&soa, OFFLESS_HOST, 1, 5));
    MUST(OFFLESS_NEW(&blocks, OFFLESS_HOST, 1, 5));
    SET_BODIES(aos)
    SET_BODIES(soa)
    SET_BODIES(blocks)
    MUST(OFFLESS_SLICE(&soa_part, soa, 2, 3));
    MUST(OFFLESS_SLICE(&blocks_part, blocks, 2, 3));

    (void)region, (void)small_region, (void)none, (void)unset;
    double sum = OFFLESS_AT(u, 0, 2); /* All is ready. */
    sum += OFFLESS_AT(dense, -1, 8) + OFFLESS_AT(described, 1, -2);
    sum += (double)OFFLESS_FIELD(soa, mass, 2);
    return sum == 9 ? 0 : 1;
}
