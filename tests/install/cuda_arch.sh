# The GPUs that configure builds for, with a stand-in for nvcc that knows 75, 80, 90 and 100.
. "$srcdir/tests/support/tap.sh"

printf '#!/bin/sh\nprintf "compute_%%s\\n" 75 100 80 90\n' >"$work/nvcc"
chmod +x "$work/nvcc"

# gives LIST CODES [MESSAGE]
gives() {
    local flags said
    flags=$(sh "$srcdir/build-aux/cuda-arch" "$work/nvcc" "$1" 2>"$work/said") || flags=failed
    said=$(cat "$work/said")
    echo "$flags: $said"
    [ "$(sed -E 's/ -gencode=arch=compute_([0-9a]+),code=([a-z]+_\1)/\2 /g' <<<"$flags")" = "$2" ] &&
        if [ $# = 3 ]; then [[ $said == *"$3"* ]]; else [ -z "$said" ]; fi
}

check "known GPUs get machine code, and the last PTX" gives 7.5,sm_90a 'sm_75 sm_90a compute_90a '
check "a newer GPU gets the newest PTX" gives 120 'compute_100 ' 'will run PTX for 100'
check "a GPU between two gets the lower one's PTX, once" gives 80,86 'sm_80 compute_80 ' 'PTX for 80'
check "an older GPU beside a known one is left out" gives 70,80 'sm_80 compute_80 ' '70 is too old'
check "an older GPU alone is refused" gives 61 failed 'starts at 75'
check "a name is refused" gives hopper failed "'hopper' is no compute capability"
finish
