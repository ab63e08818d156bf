/* One array, seen by C++ code as an mdspan and by a stencil under its own bounds. */
#include <offless/interop/mdspan.h>

#include <stdio.h>

OFFLESS_ARRAY(field, float, OFFLESS_FROM(-1), OFFLESS_FROM(-1));

using matrix = cuda::std::mdspan<float, cuda::std::dextents<int, 2>>;
using window = cuda::std::mdspan<float, cuda::std::dextents<int, 2>, cuda::std::layout_stride>;

int main()
{
    float storage[4 * 5] = {};
    const matrix whole(storage, 4, 5);

    offless_region region;
    field u, inner;
    window interior;
    OFFLESS_OR_EXIT(offless_from_mdspan(&region, whole));
    OFFLESS_OR_EXIT(OFFLESS_VIEW(&u, region)); /* u(-1 .. 2, -1 .. 3) */
    OFFLESS_OR_EXIT(OFFLESS_SLICE(&inner, u, 0, 1, 0, 2));
    OFFLESS_OR_EXIT(offless_to_mdspan(&interior, OFFLESS_REGION(inner)));

    interior(1, 2) = 7;
    printf("%g %g\n", OFFLESS_AT(u, 1, 2), whole(2, 3));
    return OFFLESS_AT(u, 1, 2) == 7 && whole(2, 3) == 7 ? 0 : 1;
}
