/* Private: adding a variable to a file, for interop/netcdf.h. libnetcdf cannot take a definition
 * back, so all that could be refused is settled before the first. */
#ifndef OFFLESS_PRIV_NETCDF_DEFINE_H
#define OFFLESS_PRIV_NETCDF_DEFINE_H

#include "netcdf_inquire.h"

#include <netcdf_mem.h>

/* A classic file's data starts at a multiple of this, so that most new variables do not move it. */
#define OFFLESS_PRIV_NC_HEADER_STEP 4096

/* What a definition may add to a file besides elements and indices. */
#define OFFLESS_PRIV_NC_OVERHEAD 16384

typedef struct offless_priv_nc_draft {
    offless_netcdf_variable variable; /* With `like` set, and no defaults left. */
    int format;
    nc_type type;
    int record_dimid; /* This and the next are -1 for what the file does not have yet. */
    int dimid[OFFLESS_MAX_RANK];
    nc_type index_type[OFFLESS_MAX_RANK]; /* NC_NAT if the file has the indices. */
} offless_priv_nc_draft;

/* Checks a description by itself, and sets its type and `like`. */
static inline offless_status offless_priv_nc_complete(const offless_priv_nc_call *call,
                                                      offless_netcdf_variable *v)
{
    if (v->type == OFFLESS_OPAQUE)
        v->type = OFFLESS_DOUBLE;
    OFFLESS_PRIV_NC_TRY(offless_priv_nc_check_type(call, v->type));
    if (v->bounds.rank < 1 || v->bounds.rank > OFFLESS_MAX_RANK)
        return OFFLESS_PRIV_NC_FAIL(call, OFFLESS_ERROR_RANK, "rank %d not in 1 .. %d",
                                    v->bounds.rank, OFFLESS_MAX_RANK);
    if (v->order > OFFLESS_COLUMN_MAJOR)
        return OFFLESS_PRIV_NC_FAIL(call, OFFLESS_ERROR_ARGUMENT, "%u is not an order", v->order);
    v->like = offless_priv_blank(offless_type_size(v->type), v->type, false, v->bounds.rank);
    uint64_t bytes = v->like.element_size;
    for (int d = 0; d < v->bounds.rank; d++) {
        if (v->bounds.dim[d].last < v->bounds.dim[d].first)
            return OFFLESS_PRIV_NC_FAIL(call, OFFLESS_ERROR_SHAPE,
                                        "dimension %d is empty, which NetCDF cannot store", d);
        if (memchr(v->names[d], '\0', sizeof v->names[d]) == NULL)
            return OFFLESS_PRIV_NC_FAIL(call, OFFLESS_ERROR_ARGUMENT,
                                        "the name of dimension %d is too long", d);
        const uint64_t length =
            offless_priv_add((uint64_t)v->bounds.dim[d].last - (uint64_t)v->bounds.dim[d].first, 1);
        bytes = offless_priv_nc_times(bytes, length);
        if (bytes > (uint64_t)INT64_MAX)
            return OFFLESS_PRIV_NC_FAIL(call, OFFLESS_ERROR_OVERFLOW, "its size overflows 64 bits");
        v->like.dim[d].first = v->bounds.dim[d].first;
        v->like.dim[d].length = (int64_t)length;
    }
    return OFFLESS_OK;
}

/* Refuses a description other than the one that the file has. */
static inline offless_status offless_priv_nc_check_same(const offless_priv_nc_call *call,
                                                        const offless_netcdf_variable *wanted)
{
    offless_priv_nc_stored s;
    OFFLESS_PRIV_NC_TRY(offless_priv_nc_inquire(call, &s));
    const offless_netcdf_variable *const has = &s.variable;
    if (has->type != wanted->type)
        return OFFLESS_PRIV_NC_FAIL(call, OFFLESS_ERROR_TYPE, "it exists with type %s, not %s",
                                    offless_priv_nc_type_name(has->type),
                                    offless_priv_nc_type_name(wanted->type));
    const offless_priv_nc_text bounds = offless_priv_nc_shape_text(&has->like, true);
    const offless_priv_nc_text other = offless_priv_nc_shape_text(&wanted->like, true);
    if (!has->has_bounds || strcmp(bounds.text, other.text) != 0)
        return OFFLESS_PRIV_NC_FAIL(call, OFFLESS_ERROR_SHAPE, "it exists with bounds %s, not %s",
                                    has->has_bounds ? bounds.text : "unknown", other.text);
    if (has->has_records != wanted->has_records)
        return OFFLESS_PRIV_NC_FAIL(call, OFFLESS_ERROR_SHAPE, "it exists %s records",
                                    has->has_records ? "with" : "without");
    if (has->order != wanted->order && has->bounds.rank > 1)
        return OFFLESS_PRIV_NC_FAIL(call, OFFLESS_ERROR_ARGUMENT, "it exists in %s order",
                                    offless_priv_nc_order_name(has->order));
    for (int d = 0; d < has->bounds.rank; d++) {
        int dimid = -1;
        if (wanted->names[d][0] != '\0' &&
            (nc_inq_dimid(call->ncid, wanted->names[d], &dimid) != NC_NOERR ||
             dimid != s.dimid[s.axis_of[d]]))
            return OFFLESS_PRIV_NC_FAIL(call, OFFLESS_ERROR_ARGUMENT,
                                        "it exists with dimension %d named `%s`, not `%s`", d,
                                        has->names[d], wanted->names[d]);
    }
    return OFFLESS_OK;
}

/* Whether a variable, a group or a type has the name. */
static inline bool offless_priv_nc_is_taken(int ncid, const char *name)
{
    int id = 0;
    return nc_inq_varid(ncid, name, &id) == NC_NOERR ||
           (strchr(name, '/') == NULL && nc_inq_grp_ncid(ncid, name, &id) == NC_NOERR &&
            id != ncid) ||
           (nc_inq_typeid(ncid, name, &id) == NC_NOERR && id > NC_MAX_ATOMIC_TYPE);
}

/* Whether dimension d can have its present name: it is free, or is that of a dimension with the
 * same indices. One that has no indices yet serves if it was `asked` for. */
static inline offless_status offless_priv_nc_try_name(const offless_priv_nc_call *call,
                                                      offless_priv_nc_draft *draft, int d,
                                                      bool asked, bool *usable)
{
    const offless_netcdf_variable *const v = &draft->variable;
    const char *const name = v->names[d];
    const bool taken = offless_priv_nc_is_taken(call->ncid, name);
    const bool narrow = v->bounds.dim[d].first >= INT32_MIN && v->bounds.dim[d].last <= INT32_MAX;
    draft->index_type[d] = taken ? NC_NAT : narrow ? NC_INT : NC_INT64;
    if (nc_inq_dimid(call->ncid, name, &draft->dimid[d]) != NC_NOERR) {
        draft->dimid[d] = -1;
        *usable = !taken;
        return OFFLESS_OK;
    }
    size_t length = 0;
    OFFLESS_PRIV_NC_CALL(call, nc_inq_dimlen, draft->dimid[d], &length);
    *usable = length == (size_t)v->like.dim[d].length && (taken || asked) &&
              !offless_priv_nc_is_unlimited(call->ncid, draft->dimid[d]);
    if (!*usable || !taken)
        return OFFLESS_OK;
    int64_t first = 0;
    offless_priv_nc_indices found = OFFLESS_PRIV_NC_NO_INDICES;
    OFFLESS_PRIV_NC_TRY(
        offless_priv_nc_read_indices(call, name, draft->dimid[d], length, &first, &found));
    *usable = found == OFFLESS_PRIV_NC_CONSECUTIVE && first == v->bounds.dim[d].first;
    return OFFLESS_OK;
}

/* A dimension with no name gets the first that serves of i0, i0_2, i0_3 and so on. */
static inline offless_status offless_priv_nc_name_dimension(const offless_priv_nc_call *call,
                                                            offless_priv_nc_draft *draft, int d)
{
    offless_netcdf_variable *const v = &draft->variable;
    bool usable = false;
    if (v->names[d][0] != '\0') {
        OFFLESS_PRIV_NC_TRY(offless_priv_nc_try_name(call, draft, d, true, &usable));
        return usable ? OFFLESS_OK
                      : OFFLESS_PRIV_NC_FAIL(
                            call, OFFLESS_ERROR_SHAPE,
                            "the file has `%s` already, but not as a dimension "
                            "with bounds %" PRId64 " .. %" PRId64 "; choose another name",
                            v->names[d], v->bounds.dim[d].first, v->bounds.dim[d].last);
    }
    for (int n = 1; !usable; n++) {
        if (n == 1)
            (void)snprintf(v->names[d], sizeof v->names[d], "i%d", d);
        else
            (void)snprintf(v->names[d], sizeof v->names[d], "i%d_%d", d, n);
        OFFLESS_PRIV_NC_TRY(offless_priv_nc_try_name(call, draft, d, false, &usable));
        usable = usable && strcmp(v->names[d], call->name) != 0;
        for (int other = 0; other < v->bounds.rank; other++)
            usable = usable && (other == d || strcmp(v->names[other], v->names[d]) != 0);
    }
    return OFFLESS_OK;
}

/* The file's unlimited dimension serves for the records, or else a new one, `time`. */
static inline offless_status offless_priv_nc_find_records(const offless_priv_nc_call *call,
                                                          offless_priv_nc_draft *draft)
{
    int time_dimid = -1;
    const bool has_time = nc_inq_dimid(call->ncid, "time", &time_dimid) == NC_NOERR;
    if (has_time && offless_priv_nc_is_unlimited(call->ncid, time_dimid))
        draft->record_dimid = time_dimid;
    else
        OFFLESS_PRIV_NC_CALL(call, nc_inq_unlimdim, &draft->record_dimid);
    if (draft->record_dimid < 0 && (has_time || offless_priv_nc_is_taken(call->ncid, "time")))
        return OFFLESS_PRIV_NC_FAIL(call, OFFLESS_ERROR_SHAPE,
                                    "the file has no unlimited dimension, and `time` is taken");
    return OFFLESS_OK;
}

/* Lets libnetcdf judge the names, in a file of its own in memory: all valid, and no two alike. */
static inline offless_status offless_priv_nc_check_names(const offless_priv_nc_call *call,
                                                         const offless_priv_nc_draft *draft)
{
    int id = 0;
    if (offless_priv_nc_is_taken(call->ncid, call->name) ||
        nc_inq_dimid(call->ncid, call->name, &id) == NC_NOERR)
        return OFFLESS_PRIV_NC_FAIL(call, OFFLESS_ERROR_ARGUMENT,
                                    "a dimension, group or type has that name");
    const offless_netcdf_variable *const v = &draft->variable;
    const char *names[OFFLESS_MAX_RANK + 2] = {call->name};
    int count = 1;
    for (int d = 0; d < v->bounds.rank; d++)
        names[count++] = v->names[d];
    if (v->has_records && draft->record_dimid < 0)
        names[count++] = "time";
    int trial = 0;
    OFFLESS_PRIV_NC_TRY(
        offless_priv_nc_result(call, "nc_create_mem", nc_create_mem("names", 0, 0, &trial)));
    int code = NC_NOERR;
    int tried = 0;
    while (tried < count && code == NC_NOERR)
        code = nc_def_dim(trial, names[tried++], 1, &id);
    (void)nc_close(trial);
    return code == NC_NOERR
               ? OFFLESS_OK
               : OFFLESS_PRIV_NC_FAIL(call, OFFLESS_ERROR_ARGUMENT, "the name `%s`: %s",
                                      names[tried - 1], nc_strerror(code));
}

/* Chooses the type in the file. Older formats have no unsigned types, and none of 64 bits. */
static inline offless_status offless_priv_nc_choose_type(const offless_priv_nc_call *call,
                                                         offless_priv_nc_draft *draft)
{
    const offless_type type = draft->variable.type;
    draft->type = offless_priv_nc_theirs(type);
    if (draft->format == NC_FORMAT_NETCDF4 || draft->format == NC_FORMAT_64BIT_DATA)
        return OFFLESS_OK;
    if (offless_priv_type_family(type) == OFFLESS_PRIV_UNSIGNED)
        draft->type = offless_priv_nc_theirs(offless_priv_nc_resigned(type, OFFLESS_PRIV_SIGNED));
    bool wide_bounds = false;
    for (int d = 0; d < draft->variable.bounds.rank; d++)
        wide_bounds |= draft->index_type[d] == NC_INT64;
    if (draft->type != NC_INT64 && !wide_bounds)
        return OFFLESS_OK;
    return OFFLESS_PRIV_NC_FAIL(call, wide_bounds ? OFFLESS_ERROR_OVERFLOW : OFFLESS_ERROR_TYPE,
                                "its %s need 64 bits, which the file's format lacks; create the "
                                "file with NC_NETCDF4 or NC_64BIT_DATA",
                                wide_bounds ? "bounds" : "integers");
}

/* Refuses what the format or the disk cannot hold, once the variable has `records`. */
static inline offless_status offless_priv_nc_check_size(const offless_priv_nc_call *call,
                                                        const offless_priv_nc_draft *draft,
                                                        size_t records)
{
    const offless_netcdf_variable *const v = &draft->variable;
    const offless_priv_nc_disk disk = offless_priv_nc_find_file(call->ncid);
    const offless_priv_nc_sizes sizes = offless_priv_nc_measure(call->ncid);
    const uint64_t bytes = (uint64_t)offless_region_count(v->like) * v->like.element_size;
    uint64_t growth = OFFLESS_PRIV_NC_OVERHEAD;
    uint64_t largest = bytes;
    for (int d = 0; d < v->bounds.rank; d++) {
        const uint64_t indices =
            offless_priv_nc_times((uint64_t)v->like.dim[d].length,
                                  offless_type_size(offless_priv_nc_ours(draft->index_type[d])));
        growth = offless_priv_add(growth, indices);
        largest = indices > largest ? indices : largest;
    }
    const uint64_t total = offless_priv_add(offless_priv_add(sizes.fixed, sizes.record),
                                            offless_priv_add(growth, bytes));
    if ((draft->format == NC_FORMAT_CLASSIC && total > INT32_MAX) ||
        (draft->format == NC_FORMAT_64BIT_OFFSET && largest > UINT32_MAX - 3))
        return OFFLESS_PRIV_NC_FAIL(call, OFFLESS_ERROR_OVERFLOW,
                                    "its %" PRIu64 " bytes are too many for the file's format; "
                                    "create the file with NC_NETCDF4 or NC_64BIT_DATA",
                                    bytes);
    size_t present = 0;
    if (draft->record_dimid >= 0)
        OFFLESS_PRIV_NC_CALL(call, nc_inq_dimlen, draft->record_dimid, &present);
    /* Each record of a classic file has room for every variable. */
    const uint64_t copies = !v->has_records     ? 1
                            : !disk.classic     ? records != 0
                            : records > present ? records
                                                : present;
    growth = offless_priv_add(growth, offless_priv_nc_times(bytes, copies));
    if (disk.classic && records > present)
        growth = offless_priv_add(growth, offless_priv_nc_times(sizes.record, records - present));
    /* Variables that are defined but not yet written will need their room too. */
    if (sizes.fixed > disk.size)
        growth = offless_priv_add(growth, sizes.fixed - disk.size);
    return offless_priv_nc_check_room(call, &disk, growth);
}

static inline offless_status offless_priv_nc_note(const offless_priv_nc_call *call, int varid,
                                                  const char *name, const char *text)
{
    return OFFLESS_PRIV_NC(call, nc_put_att_text, varid, name, strlen(text), text);
}

static inline offless_status offless_priv_nc_annotate(const offless_priv_nc_call *call, int varid,
                                                      const offless_priv_nc_draft *draft)
{
    const offless_netcdf_variable *const v = &draft->variable;
    const int version = OFFLESS_PRIV_NC_VERSION;
    OFFLESS_PRIV_NC_CALL(call, nc_put_att_int, varid, OFFLESS_PRIV_NC_FORMAT, NC_INT, 1, &version);
    OFFLESS_PRIV_NC_TRY(offless_priv_nc_note(call, varid, OFFLESS_PRIV_NC_ORDER,
                                             offless_priv_nc_order_name(v->order)));
    offless_priv_nc_text names = {""};
    for (int d = 0; d < v->bounds.rank; d++) {
        char *const end = names.text + strlen(names.text);
        *end = d == 0 ? '\0' : '/';
        OFFLESS_PRIV_NC_CALL(call, nc_inq_dimname, draft->dimid[d], end + (d != 0));
    }
    OFFLESS_PRIV_NC_TRY(offless_priv_nc_note(call, varid, OFFLESS_PRIV_NC_DIMENSIONS, names.text));
    if (v->has_records) {
        OFFLESS_PRIV_NC_CALL(call, nc_inq_dimname, draft->record_dimid, names.text);
        OFFLESS_PRIV_NC_TRY(offless_priv_nc_note(call, varid, OFFLESS_PRIV_NC_RECORDS, names.text));
    }
    const double unwritten = __builtin_nan("");
    if (offless_priv_nc_is_real(v->type))
        return OFFLESS_PRIV_NC(call, nc_put_att_double, varid, "_FillValue", draft->type, 1,
                               &unwritten);
    if (v->type == OFFLESS_BOOL)
        return offless_priv_nc_note(call, varid, "dtype", "bool");
    if (draft->type != offless_priv_nc_theirs(v->type))
        return offless_priv_nc_note(call, varid, "_Unsigned", "true");
    return OFFLESS_OK;
}

/* All that is done in define mode. */
static inline offless_status offless_priv_nc_declare(const offless_priv_nc_call *call,
                                                     offless_priv_nc_draft *draft)
{
    const offless_netcdf_variable *const v = &draft->variable;
    const int version = OFFLESS_PRIV_NC_VERSION;
    int varid = -1;
    if (v->has_records && draft->record_dimid < 0)
        OFFLESS_PRIV_NC_CALL(call, nc_def_dim, "time", NC_UNLIMITED, &draft->record_dimid);
    int dimids[OFFLESS_PRIV_NC_AXES] = {draft->record_dimid};
    for (int d = 0; d < v->bounds.rank; d++) {
        if (draft->dimid[d] < 0)
            OFFLESS_PRIV_NC_CALL(call, nc_def_dim, v->names[d], (size_t)v->like.dim[d].length,
                                 &draft->dimid[d]);
        dimids[v->has_records + offless_priv_nc_position(v->order, v->bounds.rank, d)] =
            draft->dimid[d];
        if (draft->index_type[d] == NC_NAT)
            continue;
        OFFLESS_PRIV_NC_CALL(call, nc_def_var, v->names[d], draft->index_type[d], 1,
                             &draft->dimid[d], &varid);
        OFFLESS_PRIV_NC_CALL(call, nc_put_att_int, varid, OFFLESS_PRIV_NC_INDICES, NC_INT, 1,
                             &version);
    }
    OFFLESS_PRIV_NC_CALL(call, nc_def_var, call->name, draft->type, v->has_records + v->bounds.rank,
                         dimids, &varid);
    return offless_priv_nc_annotate(call, varid, draft);
}

static inline offless_status offless_priv_nc_write_indices(const offless_priv_nc_call *call,
                                                           const char *name, offless_dim dim)
{
    int varid = -1;
    OFFLESS_PRIV_NC_CALL(call, nc_inq_varid, name, &varid);
    long long index[OFFLESS_PRIV_NC_RUN];
    for (size_t start = 0; start < (size_t)dim.length; start += OFFLESS_PRIV_NC_RUN) {
        const size_t left = (size_t)dim.length - start;
        const size_t count = left < OFFLESS_PRIV_NC_RUN ? left : OFFLESS_PRIV_NC_RUN;
        for (size_t k = 0; k < count; k++)
            index[k] = dim.first + (int64_t)(start + k);
        OFFLESS_PRIV_NC_CALL(call, nc_put_vara_longlong, varid, &start, &count, index);
    }
    return OFFLESS_OK;
}

/* Adds a variable that the file does not have, with room for `records`. */
static inline offless_status offless_priv_nc_add(const offless_priv_nc_call *call,
                                                 const offless_netcdf_variable *complete,
                                                 size_t records)
{
    offless_priv_nc_draft draft = {*complete, 0, NC_NAT, -1, {0}, {0}};
    const offless_netcdf_variable *const v = &draft.variable;
    OFFLESS_PRIV_NC_CALL(call, nc_inq_format, &draft.format);
    for (int d = 0; d < v->bounds.rank; d++)
        OFFLESS_PRIV_NC_TRY(offless_priv_nc_name_dimension(call, &draft, d));
    if (v->has_records)
        OFFLESS_PRIV_NC_TRY(offless_priv_nc_find_records(call, &draft));
    OFFLESS_PRIV_NC_TRY(offless_priv_nc_check_names(call, &draft));
    OFFLESS_PRIV_NC_TRY(offless_priv_nc_choose_type(call, &draft));
    OFFLESS_PRIV_NC_TRY(offless_priv_nc_check_size(call, &draft, records));

    OFFLESS_PRIV_NC_TRY(offless_priv_nc_result(call, "nc_redef", nc_redef(call->ncid)));
    const offless_status declared = offless_priv_nc_declare(call, &draft);
    if (declared != OFFLESS_OK) {
        (void)nc_enddef(call->ncid);
        return declared;
    }
    OFFLESS_PRIV_NC_CALL(call, nc__enddef, 0, OFFLESS_PRIV_NC_HEADER_STEP, 0, 4);
    for (int d = 0; d < v->bounds.rank; d++)
        if (draft.index_type[d] != NC_NAT)
            OFFLESS_PRIV_NC_TRY(offless_priv_nc_write_indices(call, v->names[d], v->like.dim[d]));
    return offless_priv_nc_flush(call);
}

#endif
