/* Every function that liboffless.so.0 exports, as EXPORT(name, result, parameters...).
 *
 * A new function adds a line here, and raises `current` and `age` of -version-info in lib/local.mk.
 * Changing or removing a released line needs a new soname. */
/* clang-format off */
EXPORT(offless_add_ghosts, offless_status, const offless_ghosts *, int, offless_stream)
EXPORT(offless_check_device, offless_status, offless_region)
EXPORT(offless_copy, offless_status, offless_region, offless_region, offless_stream)
EXPORT(offless_dot, offless_status, void *, offless_region, offless_region, offless_stream)
EXPORT(offless_equal, offless_status, bool *, offless_region, offless_region, offless_stream)
EXPORT(offless_fill, offless_status, offless_region, const void *, offless_stream)
EXPORT(offless_fill_ghosts, offless_status, const offless_ghosts *, int, offless_stream)
EXPORT(offless_free, offless_status, offless_region *)
EXPORT(offless_halo, offless_status, offless_region, const int *, offless_boundary, offless_stream)
EXPORT(offless_last_error, const char *, void)
EXPORT(offless_max, offless_status, void *, offless_region, offless_stream)
EXPORT(offless_min, offless_status, void *, offless_region, offless_stream)
EXPORT(offless_new, offless_status, offless_region *, offless_space, offless_region, unsigned)
EXPORT(offless_print, offless_status, FILE *, const char *, offless_region)
EXPORT(offless_priv_copy_records, offless_status, offless_priv_result, uint32_t, offless_priv_result, uint32_t, offless_priv_slots, offless_stream)
EXPORT(offless_priv_fill_as, offless_status, offless_priv_pointee, const offless_region *, const void *, offless_stream)
EXPORT(offless_priv_free, offless_status, void *, offless_priv_kind)
EXPORT(offless_priv_new, offless_status, void *, offless_priv_kind, offless_space, bool, int64_t, const offless_priv_index *)
EXPORT(offless_priv_new_like, offless_status, void *, offless_priv_kind, offless_space, offless_region)
EXPORT(offless_priv_news, const char *, void)
EXPORT(offless_priv_run, offless_status, const offless_priv_kernel *, const offless_range *, void *, offless_stream)
EXPORT(offless_priv_set_error, void, const char *, ...)
EXPORT(offless_priv_total_as, offless_status, offless_priv_total, offless_priv_pointee, void *, const offless_region *, const offless_region *, offless_stream)
EXPORT(offless_set_threads, offless_status, int)
EXPORT(offless_space_of, offless_status, offless_space *, offless_region)
EXPORT(offless_sum, offless_status, void *, offless_region, offless_stream)
EXPORT(offless_synchronize, offless_status, offless_stream)
/* clang-format on */
