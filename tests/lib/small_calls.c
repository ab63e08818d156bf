/* 100 calls on 4 x 4 doubles, for tests/lib/cost.sh: small_calls copy|fill|sum|equal|new
 * dense|slice Only what runs inside `counted` counts, and the result is checked. */
#include <offless/liboffless.h>

#include <stdlib.h>
#include <string.h>

OFFLESS_ARRAY(grid, double, OFFLESS_FROM(0), OFFLESS_FROM(0));

typedef struct operands {
    grid a, b;
    double sum;
    bool equal;
} operands;

static offless_status copy(operands *x)
{
    return offless_copy(OFFLESS_REGION(x->a), OFFLESS_REGION(x->b), NULL);
}

static offless_status fill(operands *x)
{
    return offless_fill(OFFLESS_REGION(x->a), &(double){2}, NULL);
}

static offless_status sum(operands *x)
{
    return offless_sum(&x->sum, OFFLESS_REGION(x->b), NULL);
}

static offless_status equal(operands *x)
{
    return offless_equal(&x->equal, OFFLESS_REGION(x->b), OFFLESS_REGION(x->b), NULL);
}

static offless_status new_and_free(operands *x)
{
    const offless_status status = OFFLESS_NEW(&x->a, OFFLESS_HOST, 0, 3, 0, 3);
    return status != OFFLESS_OK ? status : OFFLESS_FREE(&x->a);
}

__attribute__((noinline)) static bool counted(offless_status (*call)(operands *), operands *x)
{
    return call(x) == OFFLESS_OK;
}

int main(int argc, char **argv)
{
    static double cells[2][36];
    operands x = {.sum = 0};
    const int last = argc == 3 && strcmp(argv[2], "slice") == 0 ? 5 : 3;
    for (int n = 0; n < 36; n++)
        cells[1][n] = 2;
    if (argc != 3 || OFFLESS_WRAP(&x.a, cells[0], 0, last, 0, last) ||
        OFFLESS_WRAP(&x.b, cells[1], 0, last, 0, last) || OFFLESS_SLICE(&x.a, x.a, 0, 3, 0, 3) ||
        OFFLESS_SLICE(&x.b, x.b, 0, 3, 0, 3))
        return 2;
    offless_status (*const call)(operands *) = strcmp(argv[1], "copy") == 0    ? copy
                                               : strcmp(argv[1], "fill") == 0  ? fill
                                               : strcmp(argv[1], "sum") == 0   ? sum
                                               : strcmp(argv[1], "equal") == 0 ? equal
                                                                               : new_and_free;
    /* The first call, which binds symbols and looks for the driver, is not counted. */
    bool right = call(&x) == OFFLESS_OK;
    for (int n = 0; n < 100; n++)
        right &= counted(call, &x);
    right &= call == sum            ? x.sum == 32
             : call == equal        ? x.equal
             : call == new_and_free ? x.a.data == NULL
                                    : OFFLESS_AT(x.a, 3, 3) == 2;
    return right ? 0 : 1;
}
