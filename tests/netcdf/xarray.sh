# The NetCDF bridge, against xarray.
. "$srcdir/tests/support/tap.sh"

if [ -z "$XARRAY_PYTHON" ]; then
    echo "1..0 # SKIP no libnetcdf, or no Python with xarray and netCDF4"
else
    "$XARRAY_PYTHON" "$srcdir/tests/netcdf/with_xarray.py" "$builddir/tests/netcdf/tool" "$work"
fi
