/* A stand-in for libcuda.so.1, for tests/lib/driver.sh. Once initialised, it takes `stub_memory`
 * for device memory. */
#include <stddef.h>
#include <stdint.h>

enum { NOT_INITIALISED = 3, NOT_SUPPORTED = 801 };
enum { MEMORY_TYPE = 2, DEVICE_POINTER = 3, DEVICE = 2 };

double stub_memory;
int stub_is_initialised;

/* The runtime starts with one of these calls. */
int stub_runtime_calls;
#define RUNTIME_CALL(name)    \
    int name(void);           \
    int name(void)            \
    {                         \
        stub_runtime_calls++; \
        return NOT_SUPPORTED; \
    }
RUNTIME_CALL(cuInit)
RUNTIME_CALL(cuDriverGetVersion)
RUNTIME_CALL(cuGetProcAddress)
RUNTIME_CALL(cuGetProcAddress_v2)
RUNTIME_CALL(cuCtxGetId)
RUNTIME_CALL(cuEventQuery)
RUNTIME_CALL(cuStreamIsCapturing)

int cuCtxGetCurrent(void **context)
{
    *context = NULL;
    return stub_is_initialised ? 0 : NOT_INITIALISED;
}

int cuPointerGetAttributes(unsigned count, const int *wanted, void **answers, uint64_t address)
{
    for (unsigned i = 0; i < count && address == (uintptr_t)&stub_memory; i++)
        if (wanted[i] == MEMORY_TYPE)
            *(unsigned *)answers[i] = DEVICE;
        else if (wanted[i] == DEVICE_POINTER)
            *(uint64_t *)answers[i] = address;
    return stub_is_initialised ? 0 : NOT_INITIALISED;
}
