# OFFLESS_TEST_TOOLS
# What `make check` uses. Only Criterion is needed; a test skips visibly without any of the others.
AC_DEFUN([OFFLESS_TEST_TOOLS], [
PKG_CHECK_MODULES([CRITERION], [criterion], [have_criterion=yes], [have_criterion=no])
AM_CONDITIONAL([HAVE_CRITERION], [test $have_criterion = yes])
AS_IF([test $have_criterion = yes],
    [OFFLESS_SUMMARY([Tests], [yes])],
    [OFFLESS_SUMMARY([Tests], [no: make check needs Criterion (libcriterion-dev)])])

AC_ARG_VAR([GNATMAKE], [Ada builder, for tests and benchmarks])
AC_ARG_VAR([GFORTRAN], [Fortran compiler, for tests])
AC_ARG_VAR([FLANG], [LLVM Fortran compiler, for tests])
AC_PATH_PROGS([FLANG], [flang flang-new flang-new-19])
AC_PATH_PROG([GNATMAKE], [gnatmake])
AC_PATH_PROG([GFORTRAN], [gfortran])
AM_CONDITIONAL([HAVE_GNAT], [test -n "$GNATMAKE"])
AM_CONDITIONAL([HAVE_GFORTRAN], [test -n "$GFORTRAN"])
OFFLESS_SUMMARY([Ada], [${GNATMAKE:-no gnatmake: its tests and timings are left out}])
OFFLESS_SUMMARY([Fortran], [${GFORTRAN:-no gfortran: its tests are left out}])
OFFLESS_SUMMARY([flang], [${FLANG:-no flang: its tests are left out}])

AC_CACHE_CHECK([for NVRTC], [offless_cv_nvrtc], [
    offless_cv_nvrtc=no
    AS_IF([test $have_cuda = yes], [
        saved_CPPFLAGS=$CPPFLAGS saved_LIBS=$LIBS
        CPPFLAGS="$CPPFLAGS $CUDA_CPPFLAGS" LIBS="${CUDA_LIBDIR:+-L$CUDA_LIBDIR} -lnvrtc"
        AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <nvrtc.h>]], [[return nvrtcVersion(0, 0);]])],
            [offless_cv_nvrtc=yes])
        CPPFLAGS=$saved_CPPFLAGS LIBS=$saved_LIBS])])
AM_CONDITIONAL([HAVE_NVRTC], [test $offless_cv_nvrtc = yes])
])
