/* Private: element types and their values in a file, for interop/netcdf.h. Packing and missing
 * values follow the CF conventions, as xarray reads them. */
#ifndef OFFLESS_PRIV_NETCDF_VALUES_H
#define OFFLESS_PRIV_NETCDF_VALUES_H

#include "netcdf_common.h"

/* f(NetCDF's type, offless's, C's, family) for each type of number that both have. */
/* clang-format off */
#define OFFLESS_PRIV_NC_TYPES(f)                                                              \
    f(NC_BYTE,  OFFLESS_INT8,  int8_t,  SIGNED) f(NC_UBYTE,  OFFLESS_UINT8,  uint8_t,  UNSIGNED) \
    f(NC_SHORT, OFFLESS_INT16, int16_t, SIGNED) f(NC_USHORT, OFFLESS_UINT16, uint16_t, UNSIGNED) \
    f(NC_INT,   OFFLESS_INT32, int32_t, SIGNED) f(NC_UINT,   OFFLESS_UINT32, uint32_t, UNSIGNED) \
    f(NC_INT64, OFFLESS_INT64, int64_t, SIGNED) f(NC_UINT64, OFFLESS_UINT64, uint64_t, UNSIGNED) \
    f(NC_FLOAT, OFFLESS_FLOAT, float,   REAL)   f(NC_DOUBLE, OFFLESS_DOUBLE, double,   REAL)
/* clang-format on */

/* OFFLESS_OPAQUE for text and for types that a file defines. */
#define OFFLESS_PRIV_NC_OURS_CASE(theirs, ours, c, family) \
    case theirs: return ours;
static inline offless_type offless_priv_nc_ours(nc_type type)
{
    switch (type) {
        OFFLESS_PRIV_NC_TYPES(OFFLESS_PRIV_NC_OURS_CASE)
    default: return OFFLESS_OPAQUE;
    }
}

/* NC_NAT where NetCDF has no such type. */
#define OFFLESS_PRIV_NC_THEIRS_CASE(theirs, ours, c, family) \
    case ours: return theirs;
static inline nc_type offless_priv_nc_theirs(offless_type type)
{
    switch (type == OFFLESS_BOOL ? OFFLESS_INT8 : type) {
        OFFLESS_PRIV_NC_TYPES(OFFLESS_PRIV_NC_THEIRS_CASE)
    default: return NC_NAT;
    }
}

#define OFFLESS_PRIV_NC_NAME_CASE(type, number, family, size, part, parts, name) \
    case type: return name;
static inline const char *offless_priv_nc_type_name(offless_type type)
{
    switch (type) {
        OFFLESS_PRIV_TYPES(OFFLESS_PRIV_NC_NAME_CASE)
    default: return "opaque";
    }
}

static inline offless_status offless_priv_nc_check_type(const offless_priv_nc_call *call,
                                                        offless_type type)
{
    if (offless_priv_nc_theirs(type) != NC_NAT)
        return OFFLESS_OK;
    return OFFLESS_PRIV_NC_FAIL(call, OFFLESS_ERROR_TYPE,
                                "NetCDF has no %s elements; use bool, an integer, float or double",
                                offless_priv_nc_type_name(type));
}

static inline bool offless_priv_nc_is_real(offless_type type)
{
    return type == OFFLESS_FLOAT || type == OFFLESS_DOUBLE;
}

/* The integer type of the same size in `family`. */
static inline offless_type offless_priv_nc_resigned(offless_type type, offless_priv_family family)
{
    return (offless_type)offless_priv_find_type(family, offless_type_size(type));
}

/* ---- One value ---- */

/* A value of any of the types. An integer is exact in `bits`, whose sign is that of `real`. */
typedef struct offless_priv_nc_number {
    double real;
    uint64_t bits;
    bool is_integer;
} offless_priv_nc_number;

static inline offless_priv_nc_number offless_priv_nc_real(double value)
{
    const offless_priv_nc_number number = {value, 0, false};
    return number;
}

/* By the bits, which holds under -ffast-math too. */
static inline uint64_t offless_priv_nc_magnitude(double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits << 1 >> 1;
}
#define OFFLESS_PRIV_NC_INFINITY ((uint64_t)0x7ff << 52)
#define OFFLESS_PRIV_NC_IS_NAN(value) (offless_priv_nc_magnitude(value) > OFFLESS_PRIV_NC_INFINITY)
#define OFFLESS_PRIV_NC_IS_FINITE(value) \
    (offless_priv_nc_magnitude(value) < OFFLESS_PRIV_NC_INFINITY)

#define OFFLESS_PRIV_NC_LOAD_CASE(theirs, ours, c, family)               \
    case ours: {                                                         \
        c value;                                                         \
        memcpy(&value, from, sizeof value);                              \
        number.real = (double)value;                                     \
        number.is_integer = OFFLESS_PRIV_##family != OFFLESS_PRIV_REAL;  \
        number.bits = number.is_integer ? (uint64_t)value : (uint64_t)0; \
        break;                                                           \
    }
static inline offless_priv_nc_number offless_priv_nc_load(offless_type type, const void *from)
{
    offless_priv_nc_number number = {0, 0, false};
    switch (type == OFFLESS_BOOL ? OFFLESS_UINT8 : type) {
        OFFLESS_PRIV_NC_TYPES(OFFLESS_PRIV_NC_LOAD_CASE) /* NOLINT(bugprone-*, cert-str34-c) */
    default: break;
    }
    return number;
}

/* False for a finite value that would round to an infinity. */
static inline bool offless_priv_nc_fits_float(double value)
{
    return __builtin_fabs(value) < 0x1.ffffffp127 || !OFFLESS_PRIV_NC_IS_FINITE(value);
}

/* Whether the type can hold the number, which it then makes exact if the type is an integer. */
static inline bool offless_priv_nc_fits(offless_type type, offless_priv_nc_number *number)
{
    const double real = number->real;
    if (offless_priv_nc_is_real(type))
        return type == OFFLESS_DOUBLE || offless_priv_nc_fits_float(real);
    if (!number->is_integer) {
        if (!OFFLESS_PRIV_NC_IS_FINITE(real) || real < -0x1p63 || real >= 0x1p64)
            return false;
        number->bits = real < 0 ? (uint64_t)(int64_t)real : (uint64_t)real;
        if ((real < 0 ? (double)(int64_t)number->bits : (double)number->bits) != real)
            return false;
    }
    const bool is_signed = offless_priv_type_family(type) == OFFLESS_PRIV_SIGNED;
    const uint64_t most =
        type == OFFLESS_BOOL ? 1 : UINT64_MAX >> (64 - 8 * offless_type_size(type) + is_signed);
    return real < 0 ? is_signed && ~number->bits <= most : number->bits <= most;
}

/* False, with nothing stored, if the number does not fit. */
#define OFFLESS_PRIV_NC_STORE_CASE(theirs, ours, c, family)                               \
    case ours: {                                                                          \
        const c value =                                                                   \
            OFFLESS_PRIV_##family == OFFLESS_PRIV_REAL ? (c)number.real : (c)number.bits; \
        memcpy(to, &value, sizeof value);                                                 \
        return true;                                                                      \
    }
static inline bool offless_priv_nc_store(offless_type type, void *to, offless_priv_nc_number number)
{
    if (!offless_priv_nc_fits(type, &number))
        return false;
    switch (type == OFFLESS_BOOL ? OFFLESS_UINT8 : type) {
        OFFLESS_PRIV_NC_TYPES(OFFLESS_PRIV_NC_STORE_CASE)
    default: return false;
    }
}

/* The usual conversions, between float and double, at speed. Gives how many it made: it stops at a
 * value that does not fit, and for other types makes none. */
static inline size_t offless_priv_nc_convert_reals(offless_type to_type, void *to,
                                                   offless_type from_type, const void *from,
                                                   size_t count)
{
    size_t k = 0;
    if (to_type == OFFLESS_DOUBLE && from_type == OFFLESS_FLOAT)
        for (; k < count; k++)
            ((double *)to)[k] = (double)((const float *)from)[k];
    if (to_type == OFFLESS_FLOAT && from_type == OFFLESS_DOUBLE)
        for (; k < count && offless_priv_nc_fits_float(((const double *)from)[k]); k++)
            ((float *)to)[k] = (float)((const double *)from)[k];
    return k;
}

/* ---- How a variable's attributes change its values ---- */

#define OFFLESS_PRIV_NC_MARKS 16

typedef struct offless_priv_nc_coding {
    offless_type stored; /* What the bytes in the file are. */
    offless_type shown;  /* What the values are once decoded. */
    bool packed;
    double scale, offset;
    int marks; /* The stored values that mean "missing", but for NaN. */
    offless_priv_nc_number mark[OFFLESS_PRIV_NC_MARKS];
} offless_priv_nc_coding;

/* Reads an attribute of up to `most` numbers of 8 bytes or less. *count is 0 if there is none. */
static inline offless_status offless_priv_nc_numbers(const offless_priv_nc_call *call, int varid,
                                                     const char *name, size_t most, void *values,
                                                     offless_type *type, size_t *count)
{
    nc_type theirs = NC_NAT;
    *count = 0;
    if (nc_inq_att(call->ncid, varid, name, &theirs, count) != NC_NOERR || *count == 0)
        return OFFLESS_OK;
    *type = offless_priv_nc_ours(theirs);
    if (*type == OFFLESS_OPAQUE || *count > most)
        return OFFLESS_PRIV_NC_FAIL(call, OFFLESS_ERROR_TYPE, "its attribute %s %s", name,
                                    *count > most && *type != OFFLESS_OPAQUE ? "has too many values"
                                                                             : "is not a number");
    return OFFLESS_PRIV_NC(call, nc_get_att, varid, name, values);
}

/* `declared` is the variable's type before _Unsigned, which applies to its marks too. */
static inline offless_status offless_priv_nc_read_marks(const offless_priv_nc_call *call, int varid,
                                                        const char *name, offless_type declared,
                                                        offless_priv_nc_coding *coding)
{
    uint64_t values[OFFLESS_PRIV_NC_MARKS] = {0};
    offless_type type = OFFLESS_OPAQUE;
    size_t count = 0;
    OFFLESS_PRIV_NC_TRY(offless_priv_nc_numbers(
        call, varid, name, (size_t)(OFFLESS_PRIV_NC_MARKS - coding->marks), values, &type, &count));
    for (size_t k = 0; k < count; k++) {
        const offless_priv_nc_number given = offless_priv_nc_load(
            type == declared ? coding->stored : type, (char *)values + k * offless_type_size(type));
        uint64_t stored = 0;
        if (!OFFLESS_PRIV_NC_IS_NAN(given.real) &&
            offless_priv_nc_store(coding->stored, &stored, given))
            coding->mark[coding->marks++] = offless_priv_nc_load(coding->stored, &stored);
    }
    return OFFLESS_OK;
}

/* Reads scale_factor or add_offset. Unless it is a float, the values unpack as doubles. */
static inline offless_status offless_priv_nc_read_packing(const offless_priv_nc_call *call,
                                                          int varid, const char *name, double *out,
                                                          offless_priv_nc_coding *coding)
{
    uint64_t value = 0;
    offless_type type = OFFLESS_OPAQUE;
    size_t count = 0;
    OFFLESS_PRIV_NC_TRY(offless_priv_nc_numbers(call, varid, name, 1, &value, &type, &count));
    if (count == 0)
        return OFFLESS_OK;
    *out = offless_priv_nc_load(type, &value).real;
    coding->packed = true;
    if (type != OFFLESS_FLOAT)
        coding->shown = OFFLESS_DOUBLE;
    return OFFLESS_OK;
}

static inline offless_status offless_priv_nc_read_coding(const offless_priv_nc_call *call,
                                                         int varid, offless_priv_nc_coding *coding)
{
    nc_type theirs = NC_NAT;
    OFFLESS_PRIV_NC_CALL(call, nc_inq_vartype, varid, &theirs);
    const offless_type declared = offless_priv_nc_ours(theirs);
    if (declared == OFFLESS_OPAQUE)
        return OFFLESS_PRIV_NC_FAIL(
            call, OFFLESS_ERROR_TYPE, "it holds %s, not numbers",
            theirs == NC_CHAR || theirs == NC_STRING ? "text" : "a type that the file defines");
    coding->stored = declared;
    if (!offless_priv_nc_is_real(declared)) {
        if (offless_priv_nc_says(call->ncid, varid, "_Unsigned", "true"))
            coding->stored = offless_priv_nc_resigned(declared, OFFLESS_PRIV_UNSIGNED);
        if (offless_priv_nc_says(call->ncid, varid, "_Unsigned", "false"))
            coding->stored = offless_priv_nc_resigned(declared, OFFLESS_PRIV_SIGNED);
    }
    coding->shown = declared == OFFLESS_FLOAT || offless_type_size(declared) <= 2 ? OFFLESS_FLOAT
                                                                                  : OFFLESS_DOUBLE;
    coding->packed = false;
    coding->scale = 1;
    coding->offset = -0.0; /* Adding it changes nothing, not even a zero's sign. */
    coding->marks = 0;
    OFFLESS_PRIV_NC_TRY(offless_priv_nc_read_marks(call, varid, "_FillValue", declared, coding));
    OFFLESS_PRIV_NC_TRY(offless_priv_nc_read_marks(call, varid, "missing_value", declared, coding));
    OFFLESS_PRIV_NC_TRY(
        offless_priv_nc_read_packing(call, varid, "scale_factor", &coding->scale, coding));
    OFFLESS_PRIV_NC_TRY(
        offless_priv_nc_read_packing(call, varid, "add_offset", &coding->offset, coding));
    if (!coding->packed && coding->marks == 0)
        coding->shown =
            declared == OFFLESS_INT8 && offless_priv_nc_says(call->ncid, varid, "dtype", "bool")
                ? OFFLESS_BOOL
                : coding->stored;
    return OFFLESS_OK;
}

static inline bool offless_priv_nc_is_marked(const offless_priv_nc_coding *coding,
                                             offless_priv_nc_number stored)
{
    for (int k = 0; k < coding->marks; k++)
        if (stored.is_integer ? stored.bits == coding->mark[k].bits
                              : stored.real == coding->mark[k].real)
            return true;
    return false;
}

static inline offless_priv_nc_number offless_priv_nc_decode(const offless_priv_nc_coding *coding,
                                                            offless_priv_nc_number stored)
{
    if (offless_priv_nc_is_marked(coding, stored))
        return offless_priv_nc_real(__builtin_nan(""));
    if (coding->shown == OFFLESS_BOOL)
        return offless_priv_nc_real(stored.bits != 0);
    if (!coding->packed)
        return stored;
    /* Volatile, so that the product is rounded before the sum, whatever the compiler's flags. */
    if (coding->shown == OFFLESS_FLOAT) {
        const volatile float scaled = (float)stored.real * (float)coding->scale;
        return offless_priv_nc_real((double)(scaled + (float)coding->offset));
    }
    const volatile double scaled = stored.real * coding->scale;
    return offless_priv_nc_real(scaled + coding->offset);
}

/* Stores a value as the file holds it. False if it does not fit, or would come back as missing. */
static inline bool offless_priv_nc_encode(const offless_priv_nc_coding *coding, void *to,
                                          offless_priv_nc_number value)
{
    if (OFFLESS_PRIV_NC_IS_NAN(value.real) && coding->marks != 0)
        return offless_priv_nc_store(coding->stored, to, coding->mark[0]);
    if (!coding->packed)
        return offless_priv_nc_fits(coding->shown == OFFLESS_BOOL ? OFFLESS_BOOL : OFFLESS_DOUBLE,
                                    &value) &&
               offless_priv_nc_store(coding->stored, to, value);
    double packed = (value.real - coding->offset) / coding->scale;
    if (!offless_priv_nc_is_real(coding->stored) && __builtin_fabs(packed) < 0x1p52) {
        /* A sum this large has no fraction, so it rounds to the nearest integer. */
        const double large = packed < 0 ? -0x1p52 : 0x1p52;
        const volatile double rounded = packed + large;
        packed = rounded - large;
    }
    return offless_priv_nc_store(coding->stored, to, offless_priv_nc_real(packed)) &&
           !offless_priv_nc_is_marked(coding, offless_priv_nc_load(coding->stored, to));
}

/* Whether elements of `type` are the file's bytes as they stand. */
static inline bool offless_priv_nc_is_verbatim(const offless_priv_nc_coding *coding,
                                               offless_type type)
{
    return type == coding->stored && type == coding->shown && !coding->packed && coding->marks == 0;
}

/* False only if every value is sure to fit, on its way to or from elements of `type`. */
static inline bool offless_priv_nc_may_not_fit(const offless_priv_nc_coding *coding,
                                               offless_type type, bool writing)
{
    if (offless_priv_nc_is_verbatim(coding, type) ||
        (type == OFFLESS_BOOL && coding->shown == OFFLESS_BOOL))
        return false;
    if (writing && coding->packed)
        return true;
    const offless_type from = writing ? type : coding->shown;
    const offless_type to = writing ? coding->stored : type;
    return !(to == OFFLESS_DOUBLE || (to == OFFLESS_FLOAT && from != OFFLESS_DOUBLE));
}

#endif
