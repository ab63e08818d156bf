/* Private: errors, attributes and the file's mode, for interop/netcdf.h. */
#ifndef OFFLESS_PRIV_NETCDF_COMMON_H
#define OFFLESS_PRIV_NETCDF_COMMON_H

#include "../../liboffless.h"

#include <errno.h>
#include <inttypes.h>
#include <netcdf.h>
#include <stdarg.h>
#include <string.h>

/* The most dimensions that a variable has in the file: an array's, and the records'. */
#define OFFLESS_PRIV_NC_AXES (OFFLESS_MAX_RANK + 1)

/* A call of a public function, `who`, on the variable `name`. */
typedef struct offless_priv_nc_call {
    const char *who, *name;
    int ncid;
} offless_priv_nc_call;

/* Returns from the caller unless the operation succeeds. */
#define OFFLESS_PRIV_NC_TRY(operation)                         \
    do {                                                       \
        const offless_status offless_priv_tried = (operation); \
        if (offless_priv_tried != OFFLESS_OK)                  \
            return offless_priv_tried;                         \
    } while (0)

/* Calls a function of libnetcdf on the call's file. */
#define OFFLESS_PRIV_NC(call, function, ...) \
    offless_priv_nc_result(call, #function, (errno = 0, function((call)->ncid, __VA_ARGS__)))
#define OFFLESS_PRIV_NC_CALL(...) OFFLESS_PRIV_NC_TRY(OFFLESS_PRIV_NC(__VA_ARGS__))

/* Sets the message, and is `status` in a way that static analysis can see. */
#define OFFLESS_PRIV_NC_FAIL(call, status, ...) (offless_priv_nc_say(call, __VA_ARGS__), (status))

/* NOLINTNEXTLINE(cert-dcl50-cpp): it is C too. */
static inline __attribute__((format(printf, 2, 3))) void
offless_priv_nc_say(const offless_priv_nc_call *call, const char *format, ...)
{
    char reason[768];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    offless_priv_set_error("%s: `%s`: %s", call->who, call->name, reason);
}

/* HDF5 has one code for every failure, and leaves the cause of a failed write in errno. */
static inline offless_status offless_priv_nc_result(const offless_priv_nc_call *call,
                                                    const char *function, int code)
{
    if (code == NC_NOERR)
        return OFFLESS_OK;
    if (code < 0 && (errno == ENOSPC || errno == EFBIG || errno == EDQUOT || errno == EIO))
        code = errno;
    if (code == NC_EPERM)
        return OFFLESS_PRIV_NC_FAIL(call, OFFLESS_ERROR_READ_ONLY,
                                    "the file is open for reading only");
    if (code == NC_EBADID)
        return OFFLESS_PRIV_NC_FAIL(call, OFFLESS_ERROR_ARGUMENT, "%d is not an open file",
                                    call->ncid);
    return OFFLESS_PRIV_NC_FAIL(call, code == NC_ENOMEM ? OFFLESS_ERROR_MEMORY : OFFLESS_ERROR_IO,
                                "%s: %s%s", function, nc_strerror(code),
                                code == NC_EHDFERR ? "; is the file damaged?" : "");
}

/* Passes on a failure of liboffless, with the variable's name. */
static inline offless_status offless_priv_nc_relay(const offless_priv_nc_call *call,
                                                   offless_status status)
{
    if (status != OFFLESS_OK)
        offless_priv_nc_say(call, "%s", offless_last_error());
    return status;
}

/* Hands what is buffered to the system, so that a failure to write shows now and not at closing. */
static inline offless_status offless_priv_nc_flush(const offless_priv_nc_call *call)
{
    errno = 0;
    return offless_priv_nc_result(call, "nc_sync", nc_sync(call->ncid));
}

/* Puts the file in data mode, and tells whether it was in define mode. */
static inline offless_status offless_priv_nc_enter(const offless_priv_nc_call *call, bool *defining)
{
    if (call->name == NULL) {
        offless_priv_set_error("%s: `name` is null", call->who);
        return OFFLESS_ERROR_NULL;
    }
    errno = 0;
    const int code = nc_enddef(call->ncid);
    *defining = code == NC_NOERR;
    return code == NC_ENOTINDEFINE || code == NC_EPERM
               ? OFFLESS_OK
               : offless_priv_nc_result(call, "nc_enddef", code);
}

/* Restores the mode, and gives the first failure. */
static inline offless_status offless_priv_nc_leave(const offless_priv_nc_call *call, bool defining,
                                                   offless_status status)
{
    const int code = defining ? nc_redef(call->ncid) : NC_NOERR;
    return status != OFFLESS_OK ? status : offless_priv_nc_result(call, "nc_redef", code);
}

/* Room for the names of all of an array's dimensions. */
typedef struct offless_priv_nc_text {
    char text[OFFLESS_MAX_RANK * (NC_MAX_NAME + 1)];
} offless_priv_nc_text;

/* An attribute of characters or of one string; "" if there is no such, or if it is too long. */
static inline offless_priv_nc_text offless_priv_nc_attribute(int ncid, int varid, const char *name)
{
    offless_priv_nc_text out = {""};
    nc_type type = NC_NAT;
    size_t length = 0;
    char *string = NULL;
    if (nc_inq_att(ncid, varid, name, &type, &length) != NC_NOERR)
        return out;
    if (type == NC_CHAR && length < sizeof out.text)
        (void)nc_get_att_text(ncid, varid, name, out.text);
    if (type == NC_STRING && length == 1 &&
        nc_get_att_string(ncid, varid, name, &string) == NC_NOERR) {
        if (string != NULL && strlen(string) < sizeof out.text)
            memcpy(out.text, string, strlen(string));
        (void)nc_free_string(1, &string);
    }
    return out;
}

static inline bool offless_priv_nc_says(int ncid, int varid, const char *name, const char *value)
{
    const offless_priv_nc_text found = offless_priv_nc_attribute(ncid, varid, name);
    return strcmp(found.text, value) == 0;
}

/* "(0 .. 2, 1 .. 3)", or for the lengths alone "(3, 3)". */
static inline offless_priv_nc_text offless_priv_nc_shape_text(const offless_region *a, bool bounds)
{
    offless_priv_nc_text out = {""};
    for (int d = 0; d < a->rank; d++) {
        char first[32] = "";
        if (bounds)
            (void)snprintf(first, sizeof first, "%" PRId64 " .. ", a->dim[d].first);
        const size_t used = strlen(out.text);
        (void)snprintf(out.text + used, sizeof out.text - used, "%s%s%" PRId64 "%s",
                       d == 0 ? "(" : ", ", first,
                       bounds ? offless_priv_last(a->dim[d]) : a->dim[d].length,
                       d == a->rank - 1 ? ")" : "");
    }
    return out;
}

#endif
