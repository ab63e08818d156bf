/* Fill and the reductions, for a call site that knows what its `void *` points at. Where that is
 * what the public function takes, it is called as it is; otherwise the number is converted here. */
#include "../admit.h"
#include "number.h"

#include <offless/ops.h>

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

static offless_status total(offless_priv_total which, void *result, const offless_region *a,
                            const offless_region *b, offless_stream stream)
{
    switch (which) {
    case OFFLESS_PRIV_TOTAL_SUM: return (offless_sum)(result, *a, stream);
    case OFFLESS_PRIV_TOTAL_DOT: return (offless_dot)(result, *a, *b, stream);
    case OFFLESS_PRIV_TOTAL_MIN: return (offless_min)(result, *a, stream);
    case OFFLESS_PRIV_TOTAL_MAX: return (offless_max)(result, *a, stream);
    }
    return REFUSE(OFFLESS_ERROR_VERSION, "this liboffless has no reduction number %d", (int)which);
}

/* The type that the public function writes; OFFLESS_OPAQUE if it refuses the elements. */
static offless_type type_of_total(offless_priv_total which, offless_type element)
{
    const bool is_extreme = which == OFFLESS_PRIV_TOTAL_MIN || which == OFFLESS_PRIV_TOTAL_MAX;
    switch (offless_priv_type_family(element)) {
    case OFFLESS_PRIV_BOOLEAN:
    case OFFLESS_PRIV_UNSIGNED: return is_extreme ? element : OFFLESS_UINT64;
    case OFFLESS_PRIV_SIGNED: return is_extreme ? element : OFFLESS_INT64;
    case OFFLESS_PRIV_REAL: return is_extreme ? element : OFFLESS_DOUBLE;
    default: return OFFLESS_OPAQUE;
    }
}

offless_status offless_priv_total_as(offless_priv_total which, offless_priv_pointee as,
                                     void *result, const offless_region *a, const offless_region *b,
                                     offless_stream stream)
{
    static const char *const names[] = {"offless_sum", "offless_dot", "offless_min", "offless_max"};
    const offless_type type = type_of_total(which, a->type);
    if (as.type == type || type == OFFLESS_OPAQUE || result == NULL ||
        (size_t)which >= sizeof names / sizeof *names)
        return total(which, result, a, b, stream);
    const char *const who = names[which];
    const offless_region natural = one_element(NULL, type, offless_type_size(type));
    if (is_storage(as, &natural)) {
        TRY(has_room(who, "result", as, &natural));
        return total(which, result, a, b, stream);
    }
    if (!offless_priv_is_number(as.type))
        return REFUSE(OFFLESS_ERROR_TYPE, "%s: `result` points at %s, which cannot hold a %s", who,
                      name_of(as.type).text, name_of(type).text);
    /* Work that is queued stays so, and can be captured, where its bits can stand as they are. */
    offless_space space = OFFLESS_HOST;
    TRY(space_at(&space, result, as.type));
    if (space != OFFLESS_HOST && differ_only_in_sign(as.type, type))
        return total(which, result, a, b, stream);

    offless_priv_room found;
    offless_priv_room converted;
    TRY(total(which, &found, a, b, stream));
    TRY(convert(who, &converted, as.type, &found, type, false));
    return (offless_fill)(one_element(result, as.type, offless_type_size(as.type)), &converted,
                          stream);
}
