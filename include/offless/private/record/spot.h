/* Private: where a field lies.
 *
 * One formula serves every layout. In a block of `lanes` records, a field's values start at `lanes`
 * times its offset in the struct, and follow each other. AoS has blocks of one record, and SoA one
 * block of all. So every field is aligned, and a record takes the same room in any layout.
 */
#ifndef OFFLESS_PRIV_SPOT_H
#define OFFLESS_PRIV_SPOT_H

#include "../view/store.h"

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

#endif
