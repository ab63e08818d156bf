# Runs the examples, and checks that each block of code in the manual is an excerpt of one,
# and that its links hold.
. "$srcdir/tests/support/tap.sh"

# An example that needs a GPU says so as it stops.
runs() {
    "$1" >"$work/output" 2>&1 && return
    cat "$work/output"
    grep -q 'no CUDA device' "$work/output" && return 77
}

for example in $EXAMPLES; do
    check "$example runs" runs "$builddir/$example"
done

# Text on one line, without the white space that indenting an excerpt changes.
flatten() {
    tr -s ' \n' ' ' | sed 's/^ //; s/ $//'
}

quotes_only_examples() {
    local examples block
    examples=$(find "$srcdir/doc/examples" -type f -exec grep -I -h '' {} + | flatten)
    rm -f "$work"/block*
    awk -v out="$work/block" '
        /^```/ { code = !code && /^```(c|cuda|cpp|ada|fortran|python)$/; start = NR; next }
        code { print > (out start) }' "$1"
    for block in "$work"/block*; do
        [ ! -f "$block" ] || [[ $examples == *"$(flatten <"$block")"* ]] ||
            { echo "$1:${block##*block}: this block is in no file under doc/examples"; return 1; }
    done
}

# Each link names a file that is there, and after a # one of its headings.
links_lead_somewhere() {
    local link file status=0
    for link in $(grep -o ']([^)]*)' "$1" | sed 's/^](//; s/)$//' | grep -v '^https*:'); do
        file=${link%%#*}
        file=$(dirname "$1")/${file:-$(basename "$1")}
        [ -e "$file" ] && { [[ $link != *#* ]] ||
            sed -n 's/^##* //p' "$file" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-' | grep -qxF -e "${link#*#}"; } ||
            { echo "$1: $link leads nowhere"; status=1; }
    done
    return $status
}

for page in "$srcdir/README.md" "$srcdir"/doc/*.md; do
    check "${page#"$srcdir"/} quotes only compiled examples" quotes_only_examples "$page"
    check "${page#"$srcdir"/} has no broken link" links_lead_somewhere "$page"
done
finish
