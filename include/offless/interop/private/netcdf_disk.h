/* Private: what interop/netcdf.h asks of the file system, since libnetcdf tells too late or never:
 * whether a file has room to grow, and whether a classic one is whole. */
#ifndef OFFLESS_PRIV_NETCDF_DISK_H
#define OFFLESS_PRIV_NETCDF_DISK_H

#include "netcdf_values.h"

#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

typedef struct offless_priv_nc_disk {
    bool classic; /* Any of the three formats that are not HDF5's. */
    bool found;   /* If not, the file is in memory, remote, or no longer at its path. */
    uint64_t size;
    char path[4096];
} offless_priv_nc_disk;

static inline offless_priv_nc_disk offless_priv_nc_find_file(int ncid)
{
    offless_priv_nc_disk disk = {false, false, 0, ""};
    int format = 0;
    int mode = 0;
    size_t length = 0;
    struct stat status;
    if (nc_inq_format_extended(ncid, &format, &mode) != NC_NOERR)
        return disk;
    disk.classic = format == NC_FORMATX_NC3;
    disk.found = (mode & (NC_DISKLESS | NC_INMEMORY)) == 0 &&
                 nc_inq_path(ncid, &length, NULL) == NC_NOERR && length < sizeof disk.path &&
                 nc_inq_path(ncid, NULL, disk.path) == NC_NOERR && stat(disk.path, &status) == 0 &&
                 S_ISREG(status.st_mode);
    disk.size = disk.found ? (uint64_t)status.st_size : 0;
    return disk;
}

/* Sizes stop at UINT64_MAX. */
static inline uint64_t offless_priv_nc_times(uint64_t a, uint64_t b)
{
    return b != 0 && a > UINT64_MAX / b ? UINT64_MAX : a * b;
}

static inline uint64_t offless_priv_nc_padded(uint64_t bytes)
{
    return offless_priv_add(bytes, 3) / 4 * 4;
}

/* The bytes in a variable's elements: in one record's, if its first dimension is unlimited. */
static inline uint64_t offless_priv_nc_bytes(int ncid, int varid, bool *has_records)
{
    int dimids[NC_MAX_VAR_DIMS];
    int axes = 0;
    int unlimited = -1;
    nc_type type = NC_NAT;
    size_t size = 0;
    *has_records = false;
    if (nc_inq_var(ncid, varid, NULL, &type, &axes, dimids, NULL) != NC_NOERR ||
        nc_inq_type(ncid, type, NULL, &size) != NC_NOERR ||
        nc_inq_unlimdim(ncid, &unlimited) != NC_NOERR)
        return 0;
    *has_records = axes > 0 && dimids[0] == unlimited;
    uint64_t bytes = size;
    for (int k = *has_records; k < axes && nc_inq_dimlen(ncid, dimids[k], &size) == NC_NOERR; k++)
        bytes = offless_priv_nc_times(bytes, size);
    return bytes;
}

/* The bytes that the file's uncompressed variables take once they are all written. */
typedef struct offless_priv_nc_sizes {
    uint64_t fixed, record;
} offless_priv_nc_sizes;

static inline offless_priv_nc_sizes offless_priv_nc_measure(int ncid)
{
    offless_priv_nc_sizes sizes = {0, 0};
    int variables = 0;
    (void)nc_inq_nvars(ncid, &variables);
    for (int varid = 0; varid < variables; varid++) {
        bool has_records = false;
        int storage = NC_CONTIGUOUS;
        const uint64_t bytes = offless_priv_nc_bytes(ncid, varid, &has_records);
        (void)nc_inq_var_chunking(ncid, varid, &storage, NULL);
        /* A classic file pads each variable's part of a record, unless there is only one. */
        if (has_records && sizes.record != 0)
            sizes.record = offless_priv_add(offless_priv_nc_padded(sizes.record),
                                            offless_priv_nc_padded(bytes));
        else if (has_records)
            sizes.record = bytes;
        else if (storage == NC_CONTIGUOUS)
            sizes.fixed = offless_priv_add(sizes.fixed, bytes);
    }
    return sizes;
}

/* Refuses to let the file grow by more than the disk, or the process's limit, allows. */
static inline offless_status offless_priv_nc_check_room(const offless_priv_nc_call *call,
                                                        const offless_priv_nc_disk *disk,
                                                        uint64_t growth)
{
    struct rlimit limit;
    struct statvfs volume;
    if (!disk->found)
        return OFFLESS_OK;
    const uint64_t size = offless_priv_add(disk->size, growth);
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY &&
        size > limit.rlim_cur)
        return OFFLESS_PRIV_NC_FAIL(call, OFFLESS_ERROR_IO,
                                    "%s: it needs %" PRIu64 " bytes, and the limit is %" PRIu64,
                                    strerror(EFBIG), size, (uint64_t)limit.rlim_cur);
    if (growth == 0 || statvfs(disk->path, &volume) != 0 || volume.f_blocks == 0)
        return OFFLESS_OK;
    const uint64_t room =
        offless_priv_nc_times(geteuid() == 0 ? volume.f_bfree : volume.f_bavail, volume.f_frsize);
    if (growth > room)
        return OFFLESS_PRIV_NC_FAIL(call, OFFLESS_ERROR_IO,
                                    "%s: it needs %" PRIu64 " bytes more, and %" PRIu64 " are free",
                                    strerror(ENOSPC), growth, room);
    return OFFLESS_OK;
}

/* ---- The header of a classic file, which alone says where a variable begins ---- */

typedef struct offless_priv_nc_header {
    FILE *file;
    int count_bytes, offset_bytes;
    bool ended; /* Before the header did. */
} offless_priv_nc_header;

static inline uint64_t offless_priv_nc_next(offless_priv_nc_header *header, int bytes)
{
    uint64_t value = 0;
    for (int k = 0; k < bytes && !header->ended; k++) {
        const int byte = getc(header->file);
        header->ended = byte == EOF;
        value = value << 8 | (uint8_t)byte;
    }
    return header->ended ? 0 : value;
}

/* Skips a count and so many items of `size` bytes. */
static inline void offless_priv_nc_skip_items(offless_priv_nc_header *header, uint64_t size)
{
    const uint64_t bytes = offless_priv_nc_padded(
        offless_priv_nc_times(offless_priv_nc_next(header, header->count_bytes), size));
    for (uint64_t k = 0; k < bytes && !header->ended; k++)
        header->ended = getc(header->file) == EOF;
}

/* A list starts with a tag and its length. */
static inline uint64_t offless_priv_nc_list(offless_priv_nc_header *header)
{
    (void)offless_priv_nc_next(header, 4);
    return offless_priv_nc_next(header, header->count_bytes);
}

static inline void offless_priv_nc_skip_attributes(offless_priv_nc_header *header)
{
    for (uint64_t left = offless_priv_nc_list(header); left > 0 && !header->ended; left--) {
        offless_priv_nc_skip_items(header, 1);
        const nc_type type = (nc_type)offless_priv_nc_next(header, 4);
        offless_priv_nc_skip_items(
            header, type == NC_CHAR ? 1 : offless_type_size(offless_priv_nc_ours(type)));
    }
}

/* The offset of a variable's first element; 0 if the header has no such variable. */
static inline uint64_t offless_priv_nc_begin(offless_priv_nc_header *header, int varid)
{
    const uint64_t version = offless_priv_nc_next(header, 4) & 255;
    header->count_bytes = version == 5 ? 8 : 4;
    header->offset_bytes = version == 1 ? 4 : 8;
    (void)offless_priv_nc_next(header, header->count_bytes); /* The number of records. */
    for (uint64_t left = offless_priv_nc_list(header); left > 0 && !header->ended; left--) {
        offless_priv_nc_skip_items(header, 1);                   /* A dimension's name, */
        (void)offless_priv_nc_next(header, header->count_bytes); /* and its length. */
    }
    offless_priv_nc_skip_attributes(header);
    const uint64_t variables = offless_priv_nc_list(header);
    for (uint64_t k = 0; k < variables && !header->ended; k++) {
        offless_priv_nc_skip_items(header, 1);                             /* The name. */
        offless_priv_nc_skip_items(header, (uint64_t)header->count_bytes); /* The dimensions. */
        offless_priv_nc_skip_attributes(header);
        (void)offless_priv_nc_next(header, 4);                   /* The type. */
        (void)offless_priv_nc_next(header, header->count_bytes); /* The size, if it fits. */
        const uint64_t begin = offless_priv_nc_next(header, header->offset_bytes);
        if (k == (uint64_t)varid)
            return begin;
    }
    return 0;
}

/* How long a file must be to hold `bytes` of a variable, or else just its header; 0 if it is long
 * enough, or not known. */
static inline uint64_t offless_priv_nc_shortfall(const offless_priv_nc_disk *disk, int varid,
                                                 uint64_t bytes)
{
    offless_priv_nc_header header = {NULL, 4, 4, false};
    if (disk->classic && disk->found)
        header.file = fopen(disk->path, "rb");
    if (header.file == NULL)
        return 0;
    const uint64_t begin = offless_priv_nc_begin(&header, varid);
    (void)fclose(header.file);
    const uint64_t needed = header.ended ? disk->size + 1
                            : begin == 0 ? 0
                                         : offless_priv_add(begin, bytes);
    return needed > disk->size ? needed : 0;
}

/* Refuses a classic file that ends within `bytes` of a variable's beginning, which libnetcdf would
 * read as zeros. A `varid` of -1 checks the header alone. HDF5 checks its own files. */
static inline offless_status offless_priv_nc_check_whole(const offless_priv_nc_call *call,
                                                         int varid, uint64_t bytes)
{
    offless_priv_nc_disk disk = offless_priv_nc_find_file(call->ncid);
    if (offless_priv_nc_shortfall(&disk, varid, bytes) == 0)
        return OFFLESS_OK;
    /* The rest may still be in libnetcdf's buffer. */
    (void)nc_sync(call->ncid);
    disk = offless_priv_nc_find_file(call->ncid);
    const uint64_t needed = offless_priv_nc_shortfall(&disk, varid, bytes);
    if (needed == 0)
        return OFFLESS_OK;
    return OFFLESS_PRIV_NC_FAIL(call, OFFLESS_ERROR_IO,
                                "the file is truncated: it has %" PRIu64
                                " bytes, and needs at least %" PRIu64,
                                disk.size, needed);
}

#endif
