/* Assignment between arrays of different numeric types, as Fortran's `a = b`.
 *
 *     status = offless_assign(OFFLESS_REGION(floats), OFFLESS_REGION(doubles), stream);
 */
#ifndef OFFLESS_ASSIGN_H
#define OFFLESS_ASSIGN_H

#include "region.h"
#include "runtime.h"

/* offless_copy, but it converts among bool, the integers, half, bfloat16, float, double, complex
 * and, in ordinary host memory, long double. The CPU and the GPU give the same bits.
 *   - To a floating-point type, a value is rounded once, to the nearest and ties to even. It may
 *     overflow to an infinity. Every NaN becomes the same quiet NaN.
 *   - To an integer, a fraction is dropped, a value out of range becomes the nearest in range, and
 *     a NaN becomes 0.
 *   - To bool, all but zero is true. From bool, true is 1.
 *   - To complex, a real number gets an imaginary part of 0. From complex to any other type is
 *     refused with OFFLESS_ERROR_TYPE, since it would drop a part.
 * Elements of one type, numbers or not, are copied as they are. */
OFFLESS_API offless_status offless_assign(offless_region to, offless_region from,
                                          offless_stream stream);

#endif
