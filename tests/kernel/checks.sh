# A wrong reach, or none, never hides a bad index; and a(i, j) is checked as OFFLESS_AT is.
. "$srcdir/tests/support/tap.sh"
ulimit -c 0

# stops CASE MESSAGE: $program's whole output is one line, with the access's own place in $source.
stops() {
    local output status=0 suffix='' line
    output=$("$program" $where "$1" 2>&1) || status=$?
    [ $status != 77 ] || return 77
    [ $where = host ] || suffix=' in block (*, 0, 0), thread (*, 0, 0)'
    line=$(grep -n -e "case $1: " -e "Case $1\." "$srcdir/tests/kernel/$source" | sed 's/:.*//; q')
    echo "status $status: $output"
    [[ $status != 0 && $output != *$'\n'* && $output == *"$source:$line: $2"$suffix ]]
}

# try_kernels LABEL NAME: NAME is what a function's own array is called in a message.
try_kernels() {
    local source=fault.c
    check "$1: going beyond a reach, but not the array, passes" "$program" $where 0
    check "$1: an index beyond the reach is caught" stops 1 'u: index 641 not in -1 .. 640 (dimension 0)'
    check "$1: one array's reach does not cover another" \
        stops 2 'tight: index -1 not in 0 .. 255 (dimension 1)'
    check "$1: a reach to one side does not cover the other" \
        stops 3 'onward: index -1 not in 0 .. 640 (dimension 0)'
    check "$1: a reach along one index does not cover another" \
        stops 4 'onward: index 256 not in 0 .. 255 (dimension 1)'
    check "$1: a run-time distance is checked" stops 5 'u: index 641 not in -1 .. 640 (dimension 0)'
    check "$1: swapped indices are checked" stops 6 'u: index 257 not in -1 .. 256 (dimension 1)'
    check "$1: a reach does not cover further dimensions" \
        stops 7 'deep: index 0 not in 1 .. 2 (dimension 2)'
    check "$1: a descriptor is checked" stops 8 'ref: index -2 not in -1 .. 256 (dimension 1)'
    check "$1: an index 2^32 from the point is not near it" \
        stops 9 'u: index 4294967296 not in -1 .. 640 (dimension 0)'
    check "$1: u(i, j) gives the parameter's name" stops 10 'u: index -2 not in -1 .. 640 (dimension 0)'
    check "$1: a function that is passed the array checks it" \
        stops 11 "$2: index 641 not in -1 .. 640 (dimension 0)"
    check "$1: the point itself is checked if the range leaves the array" \
        stops 12 'out: index 639 not in 0 .. 638 (dimension 0)'
}

try_calls() {
    local source=call.cpp null='the array is null: freed, or never given memory'
    check "$1: a(i, j) finds the element in every rank" "$program" $where 0
    check "$1: its message has the caller's line and the type's name" \
        stops 1 'plane: index 6 not in -2 .. 5 (dimension 1)'
    check "$1: it does not truncate an index" stops 2 'line: index 4294967297 not in -2 .. 2 (dimension 0)'
    check "$1: it checks a descriptor" stops 3 'line_ref: index 3 not in -2 .. 2 (dimension 0)'
    check "$1: it needs memory" stops 4 "table: $null"
    check "$1: so does a descriptor's" stops 5 "line_ref: $null"
}

# build SOURCE COMPILER FLAGS...: makes $program. Only an optimiser removes checks.
build() {
    rm -f "$program"
    "${@:2}" -fno-exceptions -I"$srcdir/include" -c "$srcdir/tests/kernel/$1" -o "$work/program.o" &&
        "$builddir/libtool" --silent --tag=CC --mode=link $CC $CFLAGS -static "$work/program.o" \
            "$builddir/lib/liboffless.la" $CUDA_LIBS -lm -o "$program"
}

where=host program=$work/program
for compiler in 'gcc -std=c11' 'clang -std=c11' 'g++ -x c++ -std=c++17' 'clang++ -x c++ -std=c++17'; do
    name=${compiler%% *}
    if ! command -v "$name" >/dev/null; then
        skip "$name: bad indices are caught" "no $name"
        continue
    fi
    check "$name: the kernels build" build fault.c $compiler -O3
    if [[ $name == *++ ]]; then
        try_kernels "$name" field
        check "$name: views are plain values of C's size" build call.cpp $compiler -O0
        try_calls "$name"
    else
        try_kernels "$name" passed
    fi
done

where=device program=$builddir/tests/kernel/fault
try_kernels device field
finish
