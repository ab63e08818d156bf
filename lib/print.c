/* offless_print. */
#include "admit.h"
#include "route.h"

#include <offless/memory.h>
#include <offless/ops.h>
#include <offless/private/type/float16.h>

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* About how much of a line is fetched from the device at a time. */
#define FETCH_BYTES ((size_t)64 << 10)

/* How each family prints its parts, `v`. Floating-point values get the digits that tell any two
 * apart. */
#define DIGITS(part) (sizeof(part) == sizeof(float) ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG)
#define PRINT_BOOLEAN(v) fputs((v)[0] != 0 ? " true" : " false", file)
#define PRINT_SIGNED(v) fprintf(file, " %" PRId64, (int64_t)(v)[0])
#define PRINT_UNSIGNED(v) fprintf(file, " %" PRIu64, (uint64_t)(v)[0])
#define PRINT_REAL(v) fprintf(file, " %.*g", DIGITS(*(v)), (v)[0])
#define PRINT_FLOAT16(v) fprintf(file, " %.5g", offless_priv_float16_to_float(type, (v)[0]))
#define PRINT_EXTENDED(v) fprintf(file, " %.*Lg", LDBL_DECIMAL_DIG, (v)[0])
#define PRINT_COMPLEX(v) fprintf(file, " %.*g%+.*gi", DIGITS(*(v)), (v)[0], DIGITS(*(v)), (v)[1])
#define PRINT_VECTOR(v) print_vector(file, v, sizeof(v) / sizeof *(v))
#define PRINT_CASE(type, number, family, size, part, parts, name) \
    case type: {                                                  \
        part v[parts];                                            \
        _Static_assert(sizeof v == (size), name "'s size");       \
        memcpy(v, element, sizeof v);                             \
        return PRINT_##family(v);                                 \
    }

static int print_vector(FILE *file, const float *parts, size_t count)
{
    int written = 0;
    for (size_t i = 0; i < count && written >= 0; i++)
        written =
            fprintf(file, "%s%.9g%s", i == 0 ? " (" : ", ", parts[i], i + 1 == count ? ")" : "");
    return written;
}

/* Negative if writing fails. */
static int print_element(FILE *file, const unsigned char *element, offless_type type, size_t size)
{
    switch (type) {
        OFFLESS_PRIV_TYPES(PRINT_CASE)
    case OFFLESS_OPAQUE: break;
    }
    int written = 0;
    for (size_t i = 0; i < size && written >= 0; i++)
        written = fprintf(file, "%s%02x", i == 0 ? " " : "", element[i]);
    return written;
}

static offless_status wrote(int result)
{
    if (result < 0)
        return REFUSE(OFFLESS_ERROR_IO, "offless_print: writing failed: %s", strerror(errno));
    return OFFLESS_OK;
}

/* `buffer` is a contiguous region on the host, through which the line passes. */
static offless_status print_values(FILE *file, offless_region line, offless_region buffer)
{
    const int64_t most = buffer.dim[0].length;
    const int64_t size = (int64_t)line.element_size;
    for (int64_t done = 0; done < line.dim[0].length; done += buffer.dim[0].length) {
        const int64_t left = line.dim[0].length - done;
        offless_region part = line;
        part.dim[0].length = buffer.dim[0].length = left < most ? left : most;
        part.data = (char *)line.data + done * line.dim[0].stride * size;
        TRY(offless_copy(buffer, part, NULL));
        for (int64_t i = 0; i < buffer.dim[0].length; i++)
            TRY(wrote(print_element(file, (unsigned char *)buffer.data + i * size, line.type,
                                    line.element_size)));
    }
    return wrote(fputc('\n', file));
}

static offless_status print_lines(FILE *file, const char *name, const offless_region *a,
                                  offless_region buffer)
{
    const offless_dim across = a->dim[a->rank - 1];
    const int64_t lines = offless_region_count(*a) / across.length;
    for (int64_t n = 0; n < lines; n++) {
        offless_region line = *a;
        line.rank = 1;
        line.dim[0] = across;
        TRY(wrote(fprintf(file, "%s(", name)));
        int64_t each = lines;
        for (int d = 0; d < a->rank - 1; d++) {
            each /= a->dim[d].length;
            const int64_t position = n / each % a->dim[d].length;
            line.data = (char *)line.data + position * a->dim[d].stride * (int64_t)a->element_size;
            TRY(wrote(fprintf(file, "%" PRId64 ", ", a->dim[d].first + position)));
        }
        TRY(wrote(fprintf(file, "%" PRId64 " .. %" PRId64 ") =", across.first,
                          offless_priv_last(across))));
        TRY(print_values(file, line, buffer));
    }
    return OFFLESS_OK;
}

offless_status offless_print(FILE *file, const char *name, offless_region a)
{
    if (file == NULL || name == NULL)
        return REFUSE(OFFLESS_ERROR_NULL, "%s: `%s` is null", __func__,
                      file == NULL ? "file" : "name");
    TRY(offless_priv_readable(__func__, "a", &a));
    if (offless_priv_is_empty(&a, a.rank)) {
        TRY(wrote(fprintf(file, "%s%s is empty\n", name, offless_priv_bounds_text(&a).text)));
        return wrote(fflush(file));
    }
    offless_priv_spaces spaces = IN_HOST;
    if (offless_priv_device_in_use())
        TRY(offless_priv_locate(__func__, &spaces, &a, NULL));
    if (spaces != IN_HOST)
        TRY(offless_priv_device->wait_for_all());

    offless_region buffer = offless_priv_blank(a.element_size, a.type, false, 1);
    buffer.dim[0] = (offless_dim){0, (int64_t)(FETCH_BYTES / a.element_size) + 1, 1};
    TRY(offless_new(&buffer, OFFLESS_HOST, buffer, OFFLESS_ROW_MAJOR));
    const offless_status status = print_lines(file, name, &a, buffer);
    (void)offless_free(&buffer);
    return status != OFFLESS_OK ? status : wrote(fflush(file));
}
