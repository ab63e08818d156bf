# The reductions on the host, beside gfortran's intrinsics and NumPy's functions.
. "$srcdir/tests/support/tap.sh"

check_with "$GFORTRAN" gfortran "the reductions agree with gfortran's" "$builddir/tests/lib/oracles/reduce"

name="the reductions agree with NumPy's"
library=$builddir/lib/.libs/liboffless.so
if [[ ! -f $library || "$CC $CFLAGS" == *-fsanitize* ]]; then
    skip "$name" "no shared library that Python can load"
else
    check_with "$PYTHON" "Python with NumPy" "$name" \
        "$PYTHON" "$srcdir/tests/lib/oracles/reduce.py" "$library"
fi
finish
