# Tests of the NetCDF bridge. The program is linked statically, to put in the fake device.

if HAVE_NETCDF
check_PROGRAMS += tests/netcdf/netcdf
TESTS += tests/netcdf/netcdf
endif
tests_netcdf_netcdf_SOURCES = tests/netcdf/files.c tests/netcdf/files.h tests/netcdf/arrays.c \
    tests/support/fake.c tests/support/fake.h
tests_netcdf_netcdf_CFLAGS = $(TEST_CFLAGS) $(NETCDF_CFLAGS)
tests_netcdf_netcdf_LDFLAGS = -static
tests_netcdf_netcdf_LDADD = lib/liboffless.la $(TEST_LIBS) $(NETCDF_LIBS)
TEST_ENVIRONMENT += NETCDF_LIBS='$(NETCDF_LIBS)'
