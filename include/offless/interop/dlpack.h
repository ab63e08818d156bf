/* DLPack tensors, as NumPy, PyTorch, CuPy and JAX exchange them. No element is copied.
 *
 *     offless_dlpack_import held;
 *     if (offless_dlpack_take(&held, managed_tensor) == OFFLESS_OK) {
 *         status = OFFLESS_VIEW(&a, held.region);
 *         ...
 *         offless_dlpack_release(&held);
 *     }
 *
 * DLPack has no lower bounds: an import starts at 0 and an export forgets them. Nothing here waits
 * for a stream. Needs dlpack/dlpack.h 0.6 or later (1.0 for the versioned functions), but not
 * liboffless.
 */
#ifndef OFFLESS_INTEROP_DLPACK_H
#define OFFLESS_INTEROP_DLPACK_H

#include "private/bridge.h"

#include <dlpack/dlpack.h>
#include <stdlib.h>

/* A tensor that has been taken, and is kept alive until offless_dlpack_release. */
typedef struct offless_dlpack_import {
    offless_region region;
    DLDevice device; /* Where the elements are. */
    void *offless_priv_tensor;
    void (*offless_priv_delete)(void *tensor);
} offless_dlpack_import;

/* What keeps exported elements alive. Unless it is null, `release` is called with `context` once,
 * from whichever thread the consumer deletes the tensor on. */
typedef struct offless_dlpack_owner {
    void (*release)(void *context);
    void *context;
} offless_dlpack_owner;

/* Views a tensor that somebody else keeps alive. Refuses memory other than the host's and CUDA's
 * (UNREACHABLE), and elements that have no offless_type, such as float16 (TYPE). */
static inline offless_status offless_from_dlpack(offless_region *out, const DLTensor *tensor);

/* Views a tensor and takes over the duty to delete it. A refused tensor is deleted at once, so the
 * caller never does it. */
static inline offless_status offless_dlpack_take(offless_dlpack_import *out,
                                                 DLManagedTensor *tensor);

/* Deletes the tensor and leaves *held with no elements; a second call does nothing. */
static inline void offless_dlpack_release(offless_dlpack_import *held);

/* Makes a tensor for a consumer to delete. This form cannot say "read-only", so such a region is
 * refused. After a refusal the elements are still the caller's: `owner` has not been called. */
static inline offless_status offless_to_dlpack(DLManagedTensor **out, offless_region region,
                                               DLDevice device, offless_dlpack_owner owner);

#ifdef DLPACK_MAJOR_VERSION
/* The same two for DLPack 1's tensor, which carries a version and the read-only flag. */
static inline offless_status offless_dlpack_take_versioned(offless_dlpack_import *out,
                                                           DLManagedTensorVersioned *tensor);
static inline offless_status offless_to_dlpack_versioned(DLManagedTensorVersioned **out,
                                                         offless_region region, DLDevice device,
                                                         offless_dlpack_owner owner);
#endif

/* ---- Private from here on. ---- */

/* No lanes where DLPack has no such type. */
static inline DLDataType offless_priv_dlpack_type(offless_type type)
{
    DLDataType dtype = {kDLFloat, (uint8_t)(8 * offless_type_size(type)), 1};
    switch (type) {
    case OFFLESS_BOOL: dtype.code = 6; break; /* kDLBool, which headers before 0.8 do not name. */
    case OFFLESS_INT8:
    case OFFLESS_INT16:
    case OFFLESS_INT32:
    case OFFLESS_INT64: dtype.code = kDLInt; break;
    case OFFLESS_UINT8:
    case OFFLESS_UINT16:
    case OFFLESS_UINT32:
    case OFFLESS_UINT64: dtype.code = kDLUInt; break;
    case OFFLESS_FLOAT:
    case OFFLESS_DOUBLE: break;
    case OFFLESS_COMPLEX_FLOAT:
    case OFFLESS_COMPLEX_DOUBLE: dtype.code = kDLComplex; break;
    case OFFLESS_VEC2:
    case OFFLESS_VEC4:
        dtype.lanes = dtype.bits / 32;
        dtype.bits = 32;
        break;
    default: dtype.lanes = 0;
    }
    return dtype;
}

/* The way back; OFFLESS_OPAQUE where offless has no such type. */
static inline offless_type offless_priv_dlpack_element(DLDataType dtype)
{
    for (int type = OFFLESS_BOOL; type <= OFFLESS_VEC4; type++) {
        const DLDataType known = offless_priv_dlpack_type((offless_type)type);
        if (known.code == dtype.code && known.bits == dtype.bits && known.lanes == dtype.lanes)
            return (offless_type)type;
    }
    return OFFLESS_OPAQUE;
}

static inline bool offless_priv_dlpack_reaches(DLDevice device)
{
    return device.device_type == kDLCPU || device.device_type == kDLCUDA ||
           device.device_type == kDLCUDAHost || device.device_type == kDLCUDAManaged;
}

static inline offless_status offless_from_dlpack(offless_region *out, const DLTensor *tensor)
{
    if (out == NULL || tensor == NULL)
        return OFFLESS_ERROR_NULL;
    if (!offless_priv_dlpack_reaches(tensor->device))
        return OFFLESS_ERROR_UNREACHABLE;
    if (tensor->ndim < 1 || tensor->ndim > OFFLESS_MAX_RANK)
        return OFFLESS_ERROR_RANK;
    if (tensor->shape == NULL)
        return OFFLESS_ERROR_NULL;
    const offless_type type = offless_priv_dlpack_element(tensor->dtype);
    offless_region region = offless_priv_blank(offless_type_size(type), type, false, tensor->ndim);
    /* Should this wrap, the count has overflowed too and the region is refused. */
    uint64_t dense = 1;
    for (int d = region.rank - 1; d >= 0; d--) {
        region.dim[d].length = tensor->shape[d];
        region.dim[d].stride = tensor->strides != NULL ? tensor->strides[d] : (int64_t)dense;
        dense *= (uint64_t)tensor->shape[d];
    }
    if (tensor->data != NULL)
        region.data = (char *)tensor->data + tensor->byte_offset;
    return offless_priv_deliver(out, region);
}

static inline void offless_dlpack_release(offless_dlpack_import *held)
{
    if (held == NULL || held->offless_priv_tensor == NULL)
        return;
    void *const tensor = held->offless_priv_tensor;
    held->offless_priv_tensor = NULL;
    held->region.data = NULL;
    for (int d = 0; d < OFFLESS_MAX_RANK; d++)
        held->region.dim[d].length = 0;
    held->offless_priv_delete(tensor);
}

/* Ends either form of taking: `managed` holds `tensor`, and `erase` deletes it. */
static inline offless_status offless_priv_dlpack_take(offless_dlpack_import *out,
                                                      const DLTensor *tensor, bool read_only,
                                                      void *managed, void (*erase)(void *))
{
    const offless_status status =
        out == NULL ? OFFLESS_ERROR_NULL : offless_from_dlpack(&out->region, tensor);
    if (status != OFFLESS_OK) {
        erase(managed);
        return status;
    }
    out->region.read_only = read_only;
    out->device = tensor->device;
    out->offless_priv_tensor = managed;
    out->offless_priv_delete = erase;
    return OFFLESS_OK;
}

/* An export is one allocation: the managed tensor, then what it points at. */
typedef struct offless_priv_dlpack_export {
    union {
        DLManagedTensor plain;
#ifdef DLPACK_MAJOR_VERSION
        DLManagedTensorVersioned versioned;
#endif
    } managed;
    offless_dlpack_owner owner;
    int64_t shape[OFFLESS_MAX_RANK], strides[OFFLESS_MAX_RANK];
} offless_priv_dlpack_export;

/* Makes an export and the tensor for it, and leaves `managed` to the caller. */
static inline offless_status offless_priv_dlpack_start(offless_priv_dlpack_export **out,
                                                       DLTensor *tensor, offless_region region,
                                                       DLDevice device, offless_dlpack_owner owner)
{
    const offless_status status = offless_region_check(region);
    if (status != OFFLESS_OK)
        return status;
    const DLDataType dtype = offless_priv_dlpack_type(region.type);
    if (dtype.lanes == 0)
        return OFFLESS_ERROR_TYPE;
    if (!offless_priv_dlpack_reaches(device))
        return OFFLESS_ERROR_UNREACHABLE;
    offless_priv_dlpack_export *const made = (offless_priv_dlpack_export *)malloc(sizeof *made);
    if (made == NULL)
        return OFFLESS_ERROR_MEMORY;
    made->owner = owner;
    for (int d = 0; d < region.rank; d++) {
        made->shape[d] = region.dim[d].length;
        made->strides[d] = region.dim[d].stride;
    }
    void *const data = offless_priv_is_empty(&region, region.rank) ? NULL : region.data;
    const DLTensor described = {data, device, region.rank, dtype, made->shape, made->strides, 0};
    *tensor = described;
    *out = made;
    return OFFLESS_OK;
}

static inline void offless_priv_dlpack_end(void *context)
{
    const offless_dlpack_owner owner = ((offless_priv_dlpack_export *)context)->owner;
    free(context);
    if (owner.release != NULL)
        owner.release(owner.context);
}

static inline void offless_priv_dlpack_delete(void *taken)
{
    DLManagedTensor *const tensor = (DLManagedTensor *)taken;
    if (tensor->deleter != NULL)
        tensor->deleter(tensor);
}

static inline void offless_priv_dlpack_deleter(DLManagedTensor *self)
{
    offless_priv_dlpack_end(self->manager_ctx);
}

static inline offless_status offless_dlpack_take(offless_dlpack_import *out,
                                                 DLManagedTensor *tensor)
{
    if (tensor == NULL)
        return OFFLESS_ERROR_NULL;
    return offless_priv_dlpack_take(out, &tensor->dl_tensor, false, tensor,
                                    offless_priv_dlpack_delete);
}

static inline offless_status offless_to_dlpack(DLManagedTensor **out, offless_region region,
                                               DLDevice device, offless_dlpack_owner owner)
{
    if (out == NULL)
        return OFFLESS_ERROR_NULL;
    if (region.read_only)
        return OFFLESS_ERROR_READ_ONLY;
    offless_priv_dlpack_export *made = NULL;
    DLTensor tensor;
    const offless_status status = offless_priv_dlpack_start(&made, &tensor, region, device, owner);
    if (status != OFFLESS_OK)
        return status;
    const DLManagedTensor managed = {tensor, made, offless_priv_dlpack_deleter};
    made->managed.plain = managed;
    *out = &made->managed.plain;
    return OFFLESS_OK;
}

#ifdef DLPACK_MAJOR_VERSION

static inline void offless_priv_dlpack_delete_versioned(void *taken)
{
    DLManagedTensorVersioned *const tensor = (DLManagedTensorVersioned *)taken;
    if (tensor->deleter != NULL)
        tensor->deleter(tensor);
}

static inline void offless_priv_dlpack_deleter_versioned(DLManagedTensorVersioned *self)
{
    offless_priv_dlpack_end(self->manager_ctx);
}

static inline offless_status offless_dlpack_take_versioned(offless_dlpack_import *out,
                                                           DLManagedTensorVersioned *tensor)
{
    if (tensor == NULL)
        return OFFLESS_ERROR_NULL;
    /* Of another major version, only the deleter is known to be where it is here. */
    if (tensor->version.major != DLPACK_MAJOR_VERSION) {
        offless_priv_dlpack_delete_versioned(tensor);
        return OFFLESS_ERROR_VERSION;
    }
    return offless_priv_dlpack_take(out, &tensor->dl_tensor,
                                    (tensor->flags & DLPACK_FLAG_BITMASK_READ_ONLY) != 0, tensor,
                                    offless_priv_dlpack_delete_versioned);
}

static inline offless_status offless_to_dlpack_versioned(DLManagedTensorVersioned **out,
                                                         offless_region region, DLDevice device,
                                                         offless_dlpack_owner owner)
{
    if (out == NULL)
        return OFFLESS_ERROR_NULL;
    offless_priv_dlpack_export *made = NULL;
    DLTensor tensor;
    const offless_status status = offless_priv_dlpack_start(&made, &tensor, region, device, owner);
    if (status != OFFLESS_OK)
        return status;
    const DLManagedTensorVersioned managed = {{DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION},
                                              made,
                                              offless_priv_dlpack_deleter_versioned,
                                              region.read_only ? DLPACK_FLAG_BITMASK_READ_ONLY : 0,
                                              tensor};
    made->managed.versioned = managed;
    *out = &made->managed.versioned;
    return OFFLESS_OK;
}

#endif
#endif
