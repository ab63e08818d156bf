# OFFLESS_BENCH
# What the benchmark needs. Without Jansson it is left out.
AC_DEFUN([OFFLESS_BENCH], [
AC_ARG_ENABLE([bench], [AS_HELP_STRING([--disable-bench], [leave out offless-bench])])
have_jansson=no bench_found="no (--disable-bench)"
AS_IF([test "$enable_bench" != no], [
    PKG_CHECK_MODULES([JANSSON], [jansson >= 2.11], [have_jansson=yes bench_found=yes],
        [bench_found="no: make bench needs Jansson (libjansson-dev)"])])
AM_CONDITIONAL([HAVE_JANSSON], [test $have_jansson = yes])
OFFLESS_SUMMARY([Benchmark], [$bench_found])

AC_CACHE_CHECK([whether GNAT has fixed lower bounds], [offless_cv_ada_peer], [
    offless_cv_ada_peer=no
    echo 'package Conftest is type T is array (Integer range 0 .. <>) of Integer; end;' >conftest.ads
    AS_IF([test -n "$GNATMAKE" && $GNATMAKE -q -u -gnatX conftest.ads >&AS_MESSAGE_LOG_FD 2>&1],
        [offless_cv_ada_peer=yes])
    rm -f conftest.ads conftest.ali conftest.o])
AM_CONDITIONAL([HAVE_ADA_PEER], [test $offless_cv_ada_peer = yes])
AC_DEFINE_UNQUOTED([HAVE_ADA_PEER], [$(test $offless_cv_ada_peer = yes && echo 1 || echo 0)],
    [1 when the benchmark can time Ada, else 0.])
])
