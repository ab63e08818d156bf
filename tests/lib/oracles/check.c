/* Reads what another language made of some assignments, and checks that offless_assign agrees. Each
 * is three int32_t (the destination's type, the source's, and a count), the source, and the result.
 */
#include <offless/liboffless.h>

#include <string.h>

#define MOST 4096

static offless_region row(void *data, int32_t type, int32_t count)
{
    return (offless_region){.data = data,
                            .element_size = offless_type_size((offless_type)type),
                            .type = (offless_type)type,
                            .rank = 1,
                            .dim = {{0, count, 1}}};
}

int main(void)
{
    static char source[MOST * 16], expected[sizeof source], got[sizeof source];
    int pairs = 0;
    for (int32_t head[3]; fread(head, sizeof head, 1, stdin) == 1; pairs++) {
        const offless_region to = row(got, head[0], head[2]), from = row(source, head[1], head[2]);
        const size_t count = (size_t)head[2];
        if (count == 0 || count > MOST || fread(source, from.element_size, count, stdin) != count ||
            fread(expected, to.element_size, count, stdin) != count)
            return 2;
        OFFLESS_OR_EXIT(offless_assign(to, from, NULL));
        if (memcmp(got, expected, count * to.element_size) != 0) {
            printf("type %d to %d differs\n", head[1], head[0]);
            return 1;
        }
    }
    printf("%d pairs agree\n", pairs);
    return 0;
}
