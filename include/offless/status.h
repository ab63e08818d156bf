/* What an operation that can fail returns.
 *
 *     const offless_status status = OFFLESS_WRAP(&a, pointer, 0, n - 1);
 *     if (status != OFFLESS_OK)
 *         fprintf(stderr, "%s\n", offless_status_text(status));
 */
#ifndef OFFLESS_STATUS_H
#define OFFLESS_STATUS_H

#include "private/base/compiler.h"

/* A refusal leaves the operation's output as it was. Later releases may add values. */
typedef enum offless_status {
    OFFLESS_OK = 0,
    OFFLESS_ERROR_BOUND = 1,
    OFFLESS_ERROR_RANGE = 2,
    OFFLESS_ERROR_SHAPE = 3,
    OFFLESS_ERROR_OVERFLOW = 4,
    OFFLESS_ERROR_STRIDE = 5,
    OFFLESS_ERROR_ALIGNMENT = 6,
    OFFLESS_ERROR_TYPE = 7,
    OFFLESS_ERROR_RANK = 8,
    OFFLESS_ERROR_READ_ONLY = 9,
    OFFLESS_ERROR_NULL = 10,
    OFFLESS_ERROR_ARGUMENT = 11,
    OFFLESS_ERROR_MEMORY = 12,
    OFFLESS_ERROR_NO_DEVICE = 13,
    OFFLESS_ERROR_CUDA = 14,
    OFFLESS_ERROR_UNREACHABLE = 15,
    OFFLESS_ERROR_NOT_OWNER = 16,
    OFFLESS_ERROR_IO = 17,
    OFFLESS_ERROR_VERSION = 18,
    OFFLESS_ERROR_MPI = 19
} offless_status;

/* The cause in words. The text is static. */
OFFLESS_PRIV_PUBLIC const char *offless_status_text(offless_status status)
{
    switch (status) {
    case OFFLESS_OK: return "success";
    case OFFLESS_ERROR_BOUND: return "a first bound contradicts the one that the type fixes";
    case OFFLESS_ERROR_RANGE: return "an index or range lies outside the array's bounds";
    case OFFLESS_ERROR_SHAPE: return "the lengths do not match";
    case OFFLESS_ERROR_OVERFLOW: return "a bound, offset or size overflows its type";
    case OFFLESS_ERROR_STRIDE: return "the destination cannot represent the strides";
    case OFFLESS_ERROR_ALIGNMENT: return "the address lacks the element type's alignment";
    case OFFLESS_ERROR_TYPE: return "the element type does not match or is not supported";
    case OFFLESS_ERROR_RANK: return "the rank or the dimension is wrong";
    case OFFLESS_ERROR_READ_ONLY: return "the elements are read-only";
    case OFFLESS_ERROR_NULL: return "a pointer is null";
    case OFFLESS_ERROR_ARGUMENT: return "an argument has a value that is not allowed";
    case OFFLESS_ERROR_MEMORY: return "out of memory";
    case OFFLESS_ERROR_NO_DEVICE: return "no CUDA device or driver is available";
    case OFFLESS_ERROR_CUDA: return "a CUDA call failed";
    case OFFLESS_ERROR_UNREACHABLE: return "the memory cannot be reached from where it is needed";
    case OFFLESS_ERROR_NOT_OWNER: return "the array is not a whole allocation made by offless";
    case OFFLESS_ERROR_IO: return "writing failed";
    case OFFLESS_ERROR_VERSION: return "the other side's format version is not supported";
    case OFFLESS_ERROR_MPI: return "an MPI call failed";
    }
    return "unknown status";
}

#endif
