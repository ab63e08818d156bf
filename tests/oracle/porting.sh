# The porting table: each cell is in its language's program, and the three programs agree.
. "$srcdir/tests/support/tap.sh"

examples=$srcdir/doc/examples
cd "$work" || exit 1
"$builddir/doc/examples/porting" >expected

# quoted COLUMN SUFFIX
quoted() {
    local cell cells=0
    while read -r cell; do
        grep -qF -- "$cell" "$examples/porting.$2" || { echo "not in porting.$2: $cell"; return 1; }
        cells=$((cells + 1))
    done < <(sed -n '/ Ada . Fortran /,/^$/p' "$srcdir/doc/porting.md" | grep '^|' | cut -d '|' -f "$1" | sed -n 's/^ `\(.*\)` $/\1/p')
    [ $cells -gt 10 ]
}

ada() { "$GNATMAKE" -q -gnatX "$examples/porting.adb" && ./porting | diff - <(head -n 3 expected); }
fortran() { "$GFORTRAN" "$examples/porting.f90" -o porting_f && ./porting_f | diff - expected; }

check "the Ada column is compiled" quoted 3 adb
check "the Fortran column is compiled" quoted 4 f90
check "the offless column is compiled" quoted 5 c
check_with "$GNATMAKE" gnatmake "Ada prints the same" ada
check_with "$GFORTRAN" gfortran "Fortran prints the same" fortran
finish
