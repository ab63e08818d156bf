/* Private: how a record's type carries its fields, and where a field lies.
 *
 * Beside the struct, OFFLESS_RECORD declares two types that are never created. The "cell" has the
 * record's size and no usable member; a split array's `data` points at cells. The "fields" struct
 * encodes offsets and sizes as a tag does (see tag.h): under each field's own name, and again in 32
 * numbered slots for whatever needs all of them. A record array's tag points at it.
 *
 * One formula serves every layout. In a block of `lanes` records, a field's values start at `lanes`
 * times its offset in the struct, and follow each other. AoS has blocks of one record, and SoA one
 * block of all. So every field is aligned, and a record takes the same room in any layout.
 */
#ifndef OFFLESS_PRIV_FIELDS_H
#define OFFLESS_PRIV_FIELDS_H

#include "../view/derive.h"

/* ---- Walking a field list ---- */

/* f##1(c, k, type, name) for the k-th pair, and f##0 likewise for each slot left over. */
#define OFFLESS_PRIV_PAIRS(f, c, ...)                                                      \
    OFFLESS_PRIV_PAIRS_PADDED(f, c, __VA_ARGS__, OFFLESS_PRIV_NONE_8, OFFLESS_PRIV_NONE_8, \
                              OFFLESS_PRIV_NONE_8, OFFLESS_PRIV_NONE_8, ~)
#define OFFLESS_PRIV_NONE_2 (~, ~, 0), (~, ~, 0)
#define OFFLESS_PRIV_NONE_8 \
    OFFLESS_PRIV_NONE_2, OFFLESS_PRIV_NONE_2, OFFLESS_PRIV_NONE_2, OFFLESS_PRIV_NONE_2
#define OFFLESS_PRIV_PAIRS_PADDED(...) OFFLESS_PRIV_PAIRS_32(__VA_ARGS__)
/* clang-format off */
#define OFFLESS_PRIV_PAIRS_32(f, c, \
    a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16, \
    a17, a18, a19, a20, a21, a22, a23, a24, a25, a26, a27, a28, a29, a30, a31, a32, ...) \
    OFFLESS_PRIV_PAIR(f, c, 0, a0) OFFLESS_PRIV_PAIR(f, c, 1, a1) \
    OFFLESS_PRIV_PAIR(f, c, 2, a2) OFFLESS_PRIV_PAIR(f, c, 3, a3) \
    OFFLESS_PRIV_PAIR(f, c, 4, a4) OFFLESS_PRIV_PAIR(f, c, 5, a5) \
    OFFLESS_PRIV_PAIR(f, c, 6, a6) OFFLESS_PRIV_PAIR(f, c, 7, a7) \
    OFFLESS_PRIV_PAIR(f, c, 8, a8) OFFLESS_PRIV_PAIR(f, c, 9, a9) \
    OFFLESS_PRIV_PAIR(f, c, 10, a10) OFFLESS_PRIV_PAIR(f, c, 11, a11) \
    OFFLESS_PRIV_PAIR(f, c, 12, a12) OFFLESS_PRIV_PAIR(f, c, 13, a13) \
    OFFLESS_PRIV_PAIR(f, c, 14, a14) OFFLESS_PRIV_PAIR(f, c, 15, a15) \
    OFFLESS_PRIV_PAIR(f, c, 16, a16) OFFLESS_PRIV_PAIR(f, c, 17, a17) \
    OFFLESS_PRIV_PAIR(f, c, 18, a18) OFFLESS_PRIV_PAIR(f, c, 19, a19) \
    OFFLESS_PRIV_PAIR(f, c, 20, a20) OFFLESS_PRIV_PAIR(f, c, 21, a21) \
    OFFLESS_PRIV_PAIR(f, c, 22, a22) OFFLESS_PRIV_PAIR(f, c, 23, a23) \
    OFFLESS_PRIV_PAIR(f, c, 24, a24) OFFLESS_PRIV_PAIR(f, c, 25, a25) \
    OFFLESS_PRIV_PAIR(f, c, 26, a26) OFFLESS_PRIV_PAIR(f, c, 27, a27) \
    OFFLESS_PRIV_PAIR(f, c, 28, a28) OFFLESS_PRIV_PAIR(f, c, 29, a29) \
    OFFLESS_PRIV_PAIR(f, c, 30, a30) OFFLESS_PRIV_PAIR(f, c, 31, a31) \
    OFFLESS_PRIV_PAIR(OFFLESS_PRIV_EXCESS, c, 32, a32)

/* f(c, k) for each slot. */
#define OFFLESS_PRIV_SLOTS(f, c) \
    f(c, 0) f(c, 1) f(c, 2) f(c, 3) f(c, 4) f(c, 5) f(c, 6) f(c, 7) f(c, 8) \
    f(c, 9) f(c, 10) f(c, 11) f(c, 12) f(c, 13) f(c, 14) f(c, 15) f(c, 16) f(c, 17) \
    f(c, 18) f(c, 19) f(c, 20) f(c, 21) f(c, 22) f(c, 23) f(c, 24) f(c, 25) f(c, 26) \
    f(c, 27) f(c, 28) f(c, 29) f(c, 30) f(c, 31)
/* clang-format on */
#define OFFLESS_PRIV_MAX_FIELDS 32

#define OFFLESS_PRIV_PAIR(f, c, k, pair) \
    OFFLESS_PRIV_PAIR_OPENED(f, c, k, OFFLESS_PRIV_OPEN pair, 1, ~)
#define OFFLESS_PRIV_PAIR_OPENED(...) OFFLESS_PRIV_PAIR_NOW(__VA_ARGS__)
#define OFFLESS_PRIV_PAIR_NOW(f, c, k, type, name, state, ...) f##state(c, k, type, name)
#define OFFLESS_PRIV_EXCESS1(c, k, type, name) \
    OFFLESS_PRIV_ASSERT(0, "offless: a record has 1 to 32 fields; group some in a struct");
#define OFFLESS_PRIV_EXCESS0(c, k, type, name)

/* ---- Declaring ---- */

#define OFFLESS_PRIV_DECLARE_RECORD(name, ...)                       \
    typedef struct name {                                            \
        OFFLESS_PRIV_PAIRS(OFFLESS_PRIV_MEMBER, ~, __VA_ARGS__)      \
    } name;                                                          \
    OFFLESS_PRIV_ASSERT(sizeof(name) < OFFLESS_PRIV_SLOT_BASE,       \
                        "offless: a record is smaller than 16 MiB"); \
    typedef struct name##_offless_priv_cell {                        \
        name offless_priv_room;                                      \
    } name##_offless_priv_cell;                                      \
    typedef struct name##_offless_priv_fields {                      \
        name offless_priv_plain;                                     \
        OFFLESS_PRIV_PAIRS(OFFLESS_PRIV_SLOT, name, __VA_ARGS__)     \
    } name##_offless_priv_fields

#define OFFLESS_PRIV_MEMBER1(c, k, type, name) OFFLESS_PRIV_NAMED(type) name;
#define OFFLESS_PRIV_MEMBER0(c, k, type, name)

/* A slot's value is offset * OFFLESS_PRIV_SLOT_BASE + size, or 0 if it has no field. */
#define OFFLESS_PRIV_SLOT_BASE ((uint64_t)1 << 24)
#define OFFLESS_PRIV_SLOT1(record, k, type, name)                                               \
    char(*name)[OFFLESS_PRIV_OFFSETOF(record, name) + 1];                                       \
    OFFLESS_PRIV_NAMED(type) * offless_priv_type_##k;                                           \
    char(*offless_priv_slot_##k)[OFFLESS_PRIV_OFFSETOF(record, name) * OFFLESS_PRIV_SLOT_BASE + \
                                 sizeof(type) + 1];
#define OFFLESS_PRIV_SLOT0(record, k, type, name) \
    void *offless_priv_type_##k;                  \
    char(*offless_priv_slot_##k)[1];
#define OFFLESS_PRIV_SLOT_IN(fields, k) (sizeof *(fields)->offless_priv_slot_##k - 1)

#define OFFLESS_PRIV_DECLARE_RECORD_ARRAY(name, whole, cell, all, layout, ...)                  \
    OFFLESS_PRIV_ASSERT((layout) % (1U << 23) < 8,                                              \
                        "offless: unknown option, or lanes not in 1 .. 256");                   \
    OFFLESS_PRIV_DECLARE_ARRAY(name,                                                            \
                               OFFLESS_PRIV_EITHER(OFFLESS_PRIV_IS_SPLIT(layout), cell, whole), \
                               OFFLESS_PRIV_MAKE_CODE(layout, __VA_ARGS__), whole *record;      \
                               all * fields;, __VA_ARGS__)

/* Facts about a record array `a`, which is not evaluated. */
#define OFFLESS_PRIV_LANES_OF(a) OFFLESS_PRIV_LANES(OFFLESS_PRIV_CODE(a))
#define OFFLESS_PRIV_FIELDS(a) OFFLESS_PRIV_TAG(a)->fields
#define OFFLESS_PRIV_FIELD_OFFSET(a, field) (sizeof *OFFLESS_PRIV_FIELDS(a)->field - 1)
#define OFFLESS_PRIV_FIELD_SIZE(a, field) sizeof OFFLESS_PRIV_TAG(a)->record->field

#define OFFLESS_PRIV_CONST_RECORDS "offless: the records are const"
#define OFFLESS_PRIV_REQUIRE_VIEWABLE(out, a, field)                                       \
    (OFFLESS_PRIV_REQUIRE(                                                                 \
         OFFLESS_PRIV_LANES_OF(a) == 0 || OFFLESS_PRIV_IS_SOA(OFFLESS_PRIV_CODE(a)),       \
         "offless: a field of AoSoA has no one stride: use OFFLESS_VIEW_BLOCK first"),     \
     OFFLESS_PRIV_REQUIRE(                                                                 \
         OFFLESS_PRIV_LANES_OF(a) != 0 ||                                                  \
             sizeof *(a).data % OFFLESS_PRIV_FIELD_SIZE(a, field) == 0,                    \
         "offless: strides count elements, so the field's size must divide the record's"), \
     OFFLESS_PRIV_REQUIRE(                                                                 \
         OFFLESS_PRIV_ACCEPTS((out)->data, &OFFLESS_PRIV_TAG(a)->record->field),           \
         "offless: the element types must match, and a const one cannot become writable"))
#define OFFLESS_PRIV_REQUIRE_BLOCKS(a)                                                    \
    OFFLESS_PRIV_REQUIRE(                                                                 \
        OFFLESS_RANK(a) == 1 && !OFFLESS_PRIV_HAS(OFFLESS_PRIV_CODE(a), OFFLESS_STRIDED), \
        "offless: only an array of rank 1 that is not OFFLESS_STRIDED has blocks")

/* ---- Finding a field ---- */

/* Where a record is: its block, in bytes from `data`; the block's lanes; and its own lane. */
typedef struct offless_priv_spot {
    uint64_t block, lanes, lane;
} offless_priv_spot;

/* The spot of the record `offset` places from a split view's first. As in access.h, the device has
 * a function for 32 bits, or nvcc would do it all in 64. */
OFFLESS_PRIV_INLINE offless_priv_spot offless_priv_spot32(uint32_t code, const void *words,
                                                          int32_t offset, size_t size)
{
    const uint32_t lanes = OFFLESS_PRIV_IS_SPLIT(code) ? OFFLESS_PRIV_LANES(code) : 1;
    const uint32_t position = (uint32_t)offless_priv_start(code, words) + (uint32_t)offset;
    const offless_priv_spot in_soa = {0, (uint32_t)offless_priv_capacity(code, words), position};
    const offless_priv_spot in_block = {position / lanes * (lanes * size), lanes, position % lanes};
    return OFFLESS_PRIV_IS_SOA(code) ? in_soa : in_block;
}

OFFLESS_PRIV_INLINE offless_priv_spot offless_priv_spot64(uint32_t code, const void *words,
                                                          int64_t offset, size_t size)
{
    const uint32_t lanes = OFFLESS_PRIV_IS_SPLIT(code) ? OFFLESS_PRIV_LANES(code) : 1;
    const uint64_t position = (uint64_t)(offless_priv_start(code, words) + offset);
    const offless_priv_spot in_soa = {0, (uint64_t)offless_priv_capacity(code, words), position};
    const offless_priv_spot in_block = {position / lanes * (lanes * size), lanes, position % lanes};
    return OFFLESS_PRIV_IS_SOA(code) ? in_soa : in_block;
}

/* The field that has this offset and size in the struct. */
OFFLESS_PRIV_INLINE void *offless_priv_reach(const void *data, offless_priv_spot spot,
                                             uint64_t offset, uint64_t size)
{
    return (char *)offless_priv_unconst(data) + spot.block + spot.lane * size + spot.lanes * offset;
}

/* ---- Views. `lanes` is that of the code of the array that `whole` came from. ---- */

OFFLESS_PRIV_INLINE offless_priv_result offless_priv_view_field(offless_priv_result whole,
                                                                uint32_t lanes, size_t offset,
                                                                size_t size)
{
    offless_region *const region = &whole.region;
    if (lanes == 0) {
        OFFLESS_PRIV_FOR_DIMS (d, OFFLESS_MAX_RANK)
            region->dim[d].stride =
                (int64_t)((uint64_t)region->dim[d].stride * (region->element_size / size));
        whole.small = false;
    }
    const offless_priv_spot spot = {0, lanes == 0 ? 1 : (uint64_t)whole.backing.capacity,
                                    (uint64_t)offless_priv_position(&whole)};
    if (!offless_priv_is_empty(region, region->rank))
        region->data =
            offless_priv_reach(lanes == 0 ? region->data : whole.backing.base, spot, offset, size);
    region->element_size = size;
    return whole;
}

/* The records in a block: one for AoS, and all for SoA. */
OFFLESS_PRIV_INLINE int64_t offless_priv_block_width(const offless_priv_result *whole,
                                                     uint32_t lanes)
{
    return lanes == OFFLESS_PRIV_SOA_LANES ? whole->backing.capacity : lanes == 0 ? 1 : lanes;
}

OFFLESS_PRIV_INLINE int64_t offless_priv_count_blocks(offless_priv_result whole, uint32_t lanes)
{
    const int64_t length = whole.region.dim[0].length;
    if (length == 0 || lanes == 0)
        return length;
    if (lanes == OFFLESS_PRIV_SOA_LANES)
        return 1;
    return (offless_priv_position(&whole) % lanes + length - 1) / lanes + 1;
}

OFFLESS_PRIV_INLINE offless_priv_result offless_priv_view_block(offless_priv_result whole,
                                                                uint32_t lanes, int64_t k)
{
    if (k < 0 || k >= offless_priv_count_blocks(whole, lanes))
        whole.status = OFFLESS_ERROR_RANGE;
    if (whole.status != OFFLESS_OK || lanes == OFFLESS_PRIV_SOA_LANES)
        return whole;
    offless_dim *const dim = &whole.region.dim[0];
    const int64_t size = (int64_t)whole.region.element_size;
    const int64_t width = offless_priv_block_width(&whole, lanes);
    /* In records from the array's first. The first block may begin before that. */
    const int64_t begin = k * width - offless_priv_position(&whole) % width;
    const int64_t from = begin < 0 ? 0 : begin;
    const int64_t end = begin + width < dim->length ? begin + width : dim->length;
    whole.backing.base = (char *)whole.region.data + begin * size;
    whole.backing.capacity = width;
    whole.region.data = (char *)whole.region.data + from * size;
    dim->first += from;
    dim->length = end - from;
    return whole;
}

OFFLESS_PRIV_INLINE offless_region offless_priv_bytes(offless_priv_result whole, uint32_t lanes)
{
    const offless_region *const region = &whole.region;
    offless_region bytes = offless_priv_blank(1, OFFLESS_UINT8, region->read_only, 1);
    bytes.data = region->data;
    bytes.dim[0].stride = 1;
    const int64_t width = offless_priv_block_width(&whole, lanes);
    if (width == 0 || offless_priv_is_empty(region, region->rank))
        return bytes;
    const int64_t start = offless_priv_position(&whole);
    int64_t lowest = start;
    OFFLESS_PRIV_FOR_DIMS (d, region->rank)
        if (region->dim[d].stride < 0)
            lowest += (region->dim[d].length - 1) * region->dim[d].stride;
    int64_t end = lowest + (int64_t)offless_priv_span(region, region->rank);
    lowest -= lowest % width;
    end += (width - end % width) % width;
    bytes.data = (char *)region->data + (lowest - start) * (int64_t)region->element_size;
    bytes.dim[0].length = (end - lowest) * (int64_t)region->element_size;
    return bytes;
}

/* What C and C++ must do differently. Both headers define:
 *
 *   OFFLESS_PRIV_NAMED(type)              the type as a specifier, so that `float[3]` is one
 *   OFFLESS_PRIV_EITHER(first, a, b)      one of two types
 *   OFFLESS_PRIV_OFFSETOF(record, name)
 *   OFFLESS_PRIV_FIELD, _GET, _SET        what record.h names, given the site of a check
 */
#ifdef __cplusplus
#include "fields_cxx.h"
#else
#include "fields_c.h"
#endif

#endif
