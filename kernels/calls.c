#include "calls.h"

#include <stdio.h>

static offless_status status_of(cudaError_t error)
{
    switch (error) {
    case cudaErrorMemoryAllocation: return OFFLESS_ERROR_MEMORY;
    case cudaErrorNoDevice:
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary:
    case cudaErrorSystemDriverMismatch: return OFFLESS_ERROR_NO_DEVICE;
    default: return OFFLESS_ERROR_CUDA;
    }
}

offless_status offless_priv_cuda(cudaError_t error, const char *call)
{
    if (error == cudaSuccess)
        return OFFLESS_OK;
    /* Reported here, so the caller's own next check must not find it again. */
    (void)cudaGetLastError();
    const offless_status status = status_of(error);
    return REFUSE(status, "%s: %s: %s (%s)", call, offless_status_text(status),
                  cudaGetErrorName(error), cudaGetErrorString(error));
}

offless_status offless_priv_cuda_or_gone(cudaError_t error, const char *call)
{
    return offless_priv_cuda(error == cudaErrorCudartUnloading ? cudaSuccess : error, call);
}

offless_status offless_priv_cuda_allocated(cudaError_t error, size_t bytes, const char *kind)
{
    if (error == cudaSuccess)
        return OFFLESS_OK;
    char call[80];
    (void)snprintf(call, sizeof call, "allocating %zu bytes of %s memory", bytes, kind);
    return offless_priv_cuda(error, call);
}

offless_status offless_priv_cuda_attach(void)
{
    int device = 0;
    TRY(CUDA(cudaGetDevice, &device));
    return CUDA(cudaSetDevice, device);
}

/* These fail only where the runtime cannot work at all, which the call between them reports. */
enum cudaStreamCaptureMode offless_priv_cuda_relax(void)
{
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    (void)cudaThreadExchangeStreamCaptureMode(&mode);
    return mode;
}

void offless_priv_cuda_restore(enum cudaStreamCaptureMode mode)
{
    if (mode != cudaStreamCaptureModeRelaxed)
        (void)cudaThreadExchangeStreamCaptureMode(&mode);
}

offless_status offless_priv_cuda_capture(cudaGraph_t *graph, unsigned long long *number,
                                         offless_stream stream)
{
    enum cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    *graph = NULL;
    if (stream == NULL)
        return OFFLESS_OK;
#if CUDART_VERSION >= 13000
    TRY(CUDA(cudaStreamGetCaptureInfo, stream, &status, number, graph, NULL, NULL, NULL));
#else
    TRY(CUDA(cudaStreamGetCaptureInfo, stream, &status, number, graph, NULL, NULL));
#endif
    if (status == cudaStreamCaptureStatusInvalidated)
        return offless_priv_cuda(cudaErrorStreamCaptureInvalidated, "capturing a graph");
    if (status == cudaStreamCaptureStatusNone)
        *graph = NULL;
    return OFFLESS_OK;
}
