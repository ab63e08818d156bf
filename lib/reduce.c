/* Sum, dot, minimum, maximum and equality: what each computes, and where its result goes. */
#include "admit.h"
#include "route.h"

#include <offless/ops.h>

#include <string.h>

#define FLOAT_INFINITY UINT64_C(0x7f800000)
#define DOUBLE_INFINITY UINT64_C(0x7ff0000000000000)

static offless_status deliver_total(const char *who, void *result,
                                    const offless_priv_reduction *reduction, uint64_t total,
                                    offless_stream stream)
{
    unsigned char value[sizeof total];
    offless_priv_conclude(value, reduction, total);
    return offless_priv_hand_over(who, result, value, reduction->result_size, 0, stream);
}

/* A result for ordinary host memory lands in pinned scratch. */
static offless_status reduce_on_device(const char *who, void *result,
                                       const offless_priv_reduction *reduction,
                                       const offless_priv_plan *plan, offless_stream stream)
{
    const offless_priv_backend *const device = offless_priv_device;
    if (offless_priv_type_family(reduction->type) == OFFLESS_PRIV_EXTENDED)
        return REFUSE(OFFLESS_ERROR_TYPE, "%s: a kernel cannot compare long double", who);
    for (int k = 0; k < 2; k++)
        if ((uintptr_t)plan->data[k] % (uintptr_t)plan->unit != 0)
            return REFUSE(OFFLESS_ERROR_ALIGNMENT, "%s: %p is not aligned to %d bytes", who,
                          (void *)plan->data[k], (int)plan->unit);
    offless_priv_spaces spaces = 0;
    TRY(offless_priv_locate_bytes(who, &spaces, result, reduction->result_size, stream));
    if ((spaces & IN_HOST) == 0)
        return device->reduce(result, reduction, plan, stream);

    TRY(offless_priv_not_capturing(who, stream));
    offless_priv_scratch landing;
    TRY(device->borrow(&landing, OFFLESS_PINNED, reduction->result_size, stream));
    offless_status status = device->reduce(landing.memory, reduction, plan, stream);
    if (status == OFFLESS_OK)
        status = device->wait(stream);
    if (status == OFFLESS_OK)
        memcpy(result, landing.memory, reduction->result_size);
    return device->give_back(landing, status, stream);
}

static offless_status reduce(const char *who, void *result, const offless_priv_reduction *reduction,
                             const offless_priv_plan *plan, const offless_region *a,
                             const offless_region *b, offless_stream stream)
{
    if (!offless_priv_device_in_use())
        return offless_priv_host->reduce(result, reduction, plan, stream);
    const offless_priv_backend *backend = NULL;
    TRY(offless_priv_route(who, &backend, a, b, stream));
    if (backend != offless_priv_host)
        return reduce_on_device(who, result, reduction, plan, stream);
    unsigned char value[sizeof(uint64_t)];
    TRY(backend->reduce(value, reduction, plan, stream));
    return offless_priv_hand_over(who, result, value, reduction->result_size, IN_HOST, stream);
}

static offless_status admit(const char *who, const void *result, const offless_region *a,
                            const offless_region *b)
{
    if (result == NULL)
        return REFUSE(OFFLESS_ERROR_NULL, "%s: `result` is null", who);
    TRY(offless_priv_readable(who, "a", a));
    return b != a ? offless_priv_readable(who, "b", b) : OFFLESS_OK;
}

static offless_status reduce_numbers(const char *who, void *result,
                                     offless_priv_reduction *reduction, const offless_region *a,
                                     const offless_region *b, offless_stream stream)
{
    const offless_priv_family family = offless_priv_type_family(a->type);
    if (family < OFFLESS_PRIV_BOOLEAN || family > OFFLESS_PRIV_REAL)
        return REFUSE(OFFLESS_ERROR_TYPE,
                      "%s: the elements are %s, not bool, an integer type, float or double", who,
                      offless_priv_type_text(a).text);
    reduction->type = a->type;
    if (offless_priv_has_none(a))
        return deliver_total(who, result, reduction, reduction->identity, stream);
    offless_priv_plan plan;
    offless_priv_plan_of(&plan, a, b);
    return reduce(who, result, reduction, &plan, a, b, stream);
}

offless_status(offless_sum)(void *result, offless_region a, offless_stream stream)
{
    TRY(admit(__func__, result, &a, &a));
    offless_priv_reduction sum = {.operation = REDUCE_SUM, .result_size = sizeof(uint64_t)};
    return reduce_numbers(__func__, result, &sum, &a, &a, stream);
}

offless_status(offless_dot)(void *result, offless_region a, offless_region b, offless_stream stream)
{
    TRY(admit(__func__, result, &a, &b));
    TRY(offless_priv_same_shape(__func__, &a, &b));
    offless_priv_reduction dot = {.operation = REDUCE_DOT, .result_size = sizeof(uint64_t)};
    return reduce_numbers(__func__, result, &dot, &a, &b, stream);
}

/* The keys under which the least element, or the greatest, comes first. */
static offless_priv_reduction extreme(const offless_region *a, bool greatest)
{
    offless_priv_reduction r = {.operation = REDUCE_LEAST, .result_size = a->element_size};
    const uint64_t sign = a->element_size <= 8 ? UINT64_C(1) << (8 * a->element_size - 1) : 0;
    const uint64_t all = a->type == OFFLESS_BOOL ? 1 : sign | (sign - 1);
    r.identity = all;
    const offless_priv_family family = offless_priv_type_family(a->type);
    if (family == OFFLESS_PRIV_SIGNED || family == OFFLESS_PRIV_REAL)
        r.invert = sign;
    if (family == OFFLESS_PRIV_REAL) {
        r.magnitude = sign - 1;
        r.infinity = a->element_size == sizeof(float) ? FLOAT_INFINITY : DOUBLE_INFINITY;
        r.identity = r.infinity | sign;
    }
    r.invert ^= greatest ? all : 0;
    return r;
}

offless_status(offless_min)(void *result, offless_region a, offless_stream stream)
{
    TRY(admit(__func__, result, &a, &a));
    offless_priv_reduction least = extreme(&a, false);
    return reduce_numbers(__func__, result, &least, &a, &a, stream);
}

offless_status(offless_max)(void *result, offless_region a, offless_stream stream)
{
    TRY(admit(__func__, result, &a, &a));
    offless_priv_reduction greatest = extreme(&a, true);
    return reduce_numbers(__func__, result, &greatest, &a, &a, stream);
}

/* Cuts a plan's elements into the units that are compared, and gives their type: floating-point
 * parts, or else as many bytes at a time as are aligned. */
static offless_type cut_to_compare(offless_priv_plan *plan, offless_type type)
{
    const offless_priv_family family = offless_priv_type_family(type);
    if (family == OFFLESS_PRIV_REAL || family == OFFLESS_PRIV_EXTENDED)
        return type;
    if (family == OFFLESS_PRIV_COMPLEX || family == OFFLESS_PRIV_VECTOR) {
        offless_priv_narrow(plan, plan->unit / (int64_t)offless_priv_type_parts(type));
        return (offless_type)offless_priv_find_type(OFFLESS_PRIV_REAL, (size_t)plan->unit);
    }
    offless_priv_align_unit(plan, sizeof(uint64_t));
    return (offless_type)offless_priv_find_type(OFFLESS_PRIV_UNSIGNED, (size_t)plan->unit);
}

offless_status offless_equal(bool *result, offless_region a, offless_region b,
                             offless_stream stream)
{
    TRY(admit(__func__, result, &a, &b));
    TRY(offless_priv_same_type(__func__, &a, &b));
    offless_priv_reduction equal = {
        .operation = REDUCE_EQUAL, .result_size = sizeof *result, .identity = true};
    const bool both_empty = offless_priv_has_none(&a) && offless_priv_has_none(&b);
    if (both_empty || !offless_priv_same_lengths(&a, &b))
        return deliver_total(__func__, result, &equal, both_empty, stream);
    offless_priv_plan plan;
    offless_priv_plan_of(&plan, &a, &b);
    equal.type = cut_to_compare(&plan, a.type);
    return reduce(__func__, result, &equal, &plan, &a, &b, stream);
}
