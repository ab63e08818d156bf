# The shared library's name and symbols. abi.c has the layouts.
. "$srcdir/tests/support/tap.sh"

library=$builddir/lib/.libs/liboffless.so
[ -f "$library" ] || library=

exports_what_is_listed() {
    diff <(sed -n 's/^EXPORT(\([a-z0-9_]*\),.*/\1/p' "$srcdir/tests/structure/exports.h" | sort) \
        <(nm -D --defined-only "$library" | awk '{ print $3 }' | sort)
}

keeps_its_soname() {
    readelf -d "$library" | grep 'SONAME.*\[liboffless\.so\.0\]'
}

check_with "$library" "shared library" "liboffless exports what exports.h lists" exports_what_is_listed
check_with "$library" "shared library" "its soname is liboffless.so.0" keeps_its_soname
finish
