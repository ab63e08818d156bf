# Ghosts against an oracle from elsewhere.
. "$srcdir/tests/support/tap.sh"

check_with "$PYTHON" "Python with NumPy" "filling agrees with numpy.pad" \
    "$PYTHON" "$srcdir/tests/lib/ghosts_numpy.py" "$builddir/tests/lib/ghosts_filter"
finish
