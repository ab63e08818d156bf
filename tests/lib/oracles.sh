# offless_assign against NumPy and gfortran, wherever they define a result.
. "$srcdir/tests/support/tap.sh"

oracles=$srcdir/tests/lib/oracles

# agrees PAIRS
agrees() {
    "$builddir/tests/lib/oracles/check" <"$work/cases" | tee /dev/stderr | grep -qx "$1 pairs agree"
}

with_numpy() {
    "$PYTHON" "$oracles/assign.py" >"$work/cases" && agrees 172
}

with_gfortran() {
    rm -f "$work/cases"
    $GFORTRAN "$oracles/assign.f90" -o "$work/assign" && "$work/assign" "$work/cases" && agrees 12
}

numpy=$("$PYTHON" -c 'import numpy; print("yes")' 2>/dev/null)
check_with "$numpy" NumPy "offless_assign converts as NumPy does" with_numpy
check_with "$GFORTRAN" gfortran "offless_assign converts as Fortran does" with_gfortran
finish
