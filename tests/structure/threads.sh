# Runs threads.c, which shows most when it is built with ThreadSanitizer.
. "$srcdir/tests/support/tap.sh"

check "threads allocate, work and free each other's arrays" "$builddir/tests/structure/threads"
finish
