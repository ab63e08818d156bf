/* Fill and the reductions, for a call site that knows what its `void *` points at. Where that is
 * what the public function takes, it is called as it is; otherwise the number is converted here. */
#include "../admit.h"
#include "../plan/reduction.h"
#include "number.h"

#include <offless/reduce.h>

#define UNKNOWN SIZE_MAX

static offless_region one_element(const void *address, offless_type type, size_t size)
{
    return (offless_region){offless_priv_unconst(address), size, type, 1, false, {{0, 1, 1}}};
}

static offless_priv_text name_of(offless_type type)
{
    const offless_region one = one_element(NULL, type, offless_type_size(type));
    return offless_priv_type_text(&one);
}

static bool is_integer(offless_type type)
{
    const offless_priv_family family = offless_priv_type_family(type);
    return family == OFFLESS_PRIV_SIGNED || family == OFFLESS_PRIV_UNSIGNED;
}

static bool differ_only_in_sign(offless_type a, offless_type b)
{
    return is_integer(a) && is_integer(b) && offless_type_size(a) == offless_type_size(b);
}

/* Programs hold the bits of a half or a bfloat16 in a 16-bit integer. */
static bool is_bits_of(offless_type integer, offless_type real)
{
    return is_integer(integer) && offless_type_size(integer) == sizeof(uint16_t) &&
           offless_priv_type_family(real) == OFFLESS_PRIV_FLOAT16;
}

/* Whether the pointee is room for an element, and not a number in its own right: it has no type, is
 * several bytes, or is the element's parts, as a float[4] is of a vec4. */
static bool is_storage(offless_priv_pointee as, const offless_region *element)
{
    const size_t size = offless_type_size(as.type);
    const size_t parts = offless_priv_type_parts(element->type);
    if (as.type == OFFLESS_OPAQUE)
        return true;
    if (element->type == OFFLESS_OPAQUE)
        return element->element_size % size == 0 || as.bytes > size;
    if (size == element->element_size) {
        const offless_region given = one_element(NULL, as.type, size);
        return offless_priv_types_match(&given, element);
    }
    const bool is_part = parts > 1 && size * parts == element->element_size &&
                         offless_priv_type_family(as.type) == OFFLESS_PRIV_REAL;
    return as.bytes > size && (is_part || (size == 1 && is_integer(as.type)));
}

static offless_status has_room(const char *who, const char *name, offless_priv_pointee as,
                               const offless_region *element)
{
    if (as.bytes >= element->element_size)
        return OFFLESS_OK;
    return REFUSE(OFFLESS_ERROR_TYPE, "%s: `%s` has %zu bytes, too few for a %s", who, name,
                  as.bytes, offless_priv_type_text(element).text);
}

static offless_status convert(const char *who, offless_priv_room *to, offless_type to_type,
                              const void *from, offless_type from_type, bool may_round)
{
    const offless_priv_number value = offless_priv_load_number(from_type, from);
    if (offless_priv_store_number(to, to_type, value, may_round))
        return OFFLESS_OK;
    if (value.imaginary != 0)
        return REFUSE(OFFLESS_ERROR_OVERFLOW, "%s: %s cannot hold %.17Lg%+.17Lgi", who,
                      name_of(to_type).text, value.real, value.imaginary);
    return REFUSE(OFFLESS_ERROR_OVERFLOW, "%s: %s cannot hold %.*Lg%s", who, name_of(to_type).text,
                  is_integer(from_type) ? 20 : 17, value.real, may_round ? "" : " exactly");
}

static offless_status space_at(offless_space *space, const void *address, offless_type type)
{
    return offless_space_of(space, one_element(address, type, offless_type_size(type)));
}

offless_status offless_priv_fill_as(offless_priv_pointee as, const offless_region *to,
                                    const void *value, offless_stream stream)
{
    const char *const who = "offless_fill";
    if (value == NULL || (as.type == to->type && as.type != OFFLESS_OPAQUE))
        return (offless_fill)(*to, value, stream);
    TRY(offless_priv_writable(who, "to", to));
    if (offless_priv_has_none(to))
        return OFFLESS_OK;
    /* Between signed and unsigned, assignment keeps the bits. */
    if (is_storage(as, to) || differ_only_in_sign(as.type, to->type) ||
        is_bits_of(as.type, to->type) || is_bits_of(to->type, as.type)) {
        TRY(has_room(who, "value", as, to));
        return (offless_fill)(*to, value, stream);
    }
    const bool may_be_parts =
        offless_priv_type_parts(to->type) > offless_priv_type_parts(as.type) &&
        as.bytes != UNKNOWN && as.bytes > offless_type_size(as.type);
    if (!offless_priv_is_number(as.type) || !offless_priv_is_number(to->type) || may_be_parts)
        return REFUSE(OFFLESS_ERROR_TYPE, "%s: `value` points at %s, but the elements are %s", who,
                      name_of(as.type).text, offless_priv_type_text(to).text);
    offless_space space = OFFLESS_HOST;
    TRY(space_at(&space, value, as.type));
    if (space == OFFLESS_DEVICE)
        return REFUSE(OFFLESS_ERROR_UNREACHABLE,
                      "%s: `value`, %p, is in device memory, and the host must read it", who,
                      value);
    offless_priv_room converted;
    TRY(convert(who, &converted, to->type, value, as.type, true));
    return (offless_fill)(*to, &converted, stream);
}

/* A reduction's call, but for where its outputs go. */
typedef struct call {
    const struct function *function;
    const offless_region *a, *b;
    offless_stream stream;
} call;

/* One of its pointers is set. */
typedef struct function {
    const char *name;
    offless_priv_operation operation;
    offless_status (*of_one)(void *, offless_region, offless_stream);
    offless_status (*of_two)(void *, offless_region, offless_region, offless_stream);
    offless_status (*in_one)(void *, offless_location *, offless_region, offless_stream);
    offless_status (*in_two)(void *, offless_location *, offless_region, offless_region,
                             offless_stream);
} function;

static inline offless_status perform(call c, void *result, offless_location *at)
{
    const function *const f = c.function;
    return f->of_one != NULL   ? f->of_one(result, *c.a, c.stream)
           : f->of_two != NULL ? f->of_two(result, *c.a, *c.b, c.stream)
           : f->in_one != NULL ? f->in_one(result, at, *c.a, c.stream)
                               : f->in_two(result, at, *c.a, *c.b, c.stream);
}

/* For a `result` that does not point at `type`, which the public function writes. */
static offless_status perform_unlike(call c, offless_type type, offless_priv_pointee as,
                                     void *result, offless_location *at)
{
    const char *const who = c.function->name;
    const offless_region natural = one_element(NULL, type, offless_type_size(type));
    if (offless_priv_type_parts(type) > 1 && as.type == OFFLESS_DOUBLE && as.bytes == UNKNOWN)
        return REFUSE(OFFLESS_ERROR_TYPE,
                      "%s: `result` points at double, but the result is a complex double", who);
    if (is_storage(as, &natural)) {
        TRY(has_room(who, "result", as, &natural));
        return perform(c, result, at);
    }
    if (!offless_priv_is_number(as.type))
        return REFUSE(OFFLESS_ERROR_TYPE, "%s: `result` points at %s, which cannot hold a %s", who,
                      name_of(as.type).text, name_of(type).text);
    /* Work that is queued stays so, and can be captured, where its bits can stand as they are. */
    offless_space space = OFFLESS_HOST;
    TRY(space_at(&space, result, as.type));
    if (space != OFFLESS_HOST && differ_only_in_sign(as.type, type))
        return perform(c, result, at);

    offless_priv_room found;
    offless_priv_room converted;
    offless_location place;
    TRY(perform(c, &found, &place));
    TRY(convert(who, &converted, as.type, &found, type, false));
    if (at != NULL)
        TRY((offless_fill)(one_element(at, OFFLESS_OPAQUE, sizeof *at), &place, c.stream));
    return (offless_fill)(one_element(result, as.type, offless_type_size(as.type)), &converted,
                          c.stream);
}

static inline __attribute__((always_inline)) offless_status
perform_as(call c, offless_priv_pointee as, void *result, offless_location *at)
{
    const offless_type type = offless_priv_result_type(
        c.function->operation, c.a->type != OFFLESS_OPAQUE ? c.a->type : c.b->type);
    return as.type == type || type == OFFLESS_OPAQUE || result == NULL
               ? perform(c, result, at)
               : perform_unlike(c, type, as, result, at);
}

offless_status offless_priv_total_as(offless_priv_total which, offless_priv_pointee as,
                                     void *result, const offless_region *a, const offless_region *b,
                                     offless_stream stream)
{
    static const function functions[] = {{"offless_sum", REDUCE_SUM, .of_one = offless_sum},
                                         {"offless_dot", REDUCE_DOT, .of_two = offless_dot},
                                         {"offless_min", REDUCE_LEAST, .of_one = offless_min},
                                         {"offless_max", REDUCE_LEAST, .of_one = offless_max}};
    if ((size_t)which >= sizeof functions / sizeof *functions)
        return REFUSE(OFFLESS_ERROR_VERSION, "this liboffless has no reduction number %d",
                      (int)which);
    return perform_as((call){&functions[which], a, b, stream}, as, result, NULL);
}

offless_status offless_priv_search_as(offless_priv_quest which, offless_priv_pointee as,
                                      void *result, offless_location *at, const offless_region *a,
                                      const offless_region *b, offless_stream stream)
{
    static const function functions[] = {
        {"offless_min_at", REDUCE_LEAST, .in_one = offless_min_at},
        {"offless_max_at", REDUCE_LEAST, .in_one = offless_max_at},
        {"offless_max_magnitude", REDUCE_DISTANCE, .in_one = offless_max_magnitude},
        {"offless_max_difference", REDUCE_DISTANCE, .in_two = offless_max_difference}};
    if ((size_t)which >= sizeof functions / sizeof *functions)
        return REFUSE(OFFLESS_ERROR_VERSION, "this liboffless has no search number %d", (int)which);
    return perform_as((call){&functions[which], a, b, stream}, as, result, at);
}
