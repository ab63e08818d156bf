# Zero cost, proved on the generated code: no GPU is needed.
. "$srcdir/tests/support/tap.sh"

# Each listing has one line an instruction: the function's name, then the opcode.
${CC%% *} -std=c11 -O2 -I"$srcdir/include" -S "$srcdir/tests/core/codegen_host.c" -o - |
    awk '/^[a-z0-9_]+:/ { name = $1; sub(":", "", name) } /^\t[a-z]/ { print name, $1 }' >"$work/host"

if [ -n "$NVCC" ]; then
    compile() {
        "$NVCC" -std=c++17 -O3 -arch="sm_${CUDA_ARCH_FLAGS##*_}" -I"$srcdir/include" "$@"
    }
    compile -ptx "$srcdir/tests/core/codegen_kernels.cu" -o "$work/code.ptx"
    awk '/\.entry/ { name = $3; sub(/\(.*/, "", name) }
         /^\t[a-z@]/ { print name, ($1 ~ /^@/ ? $2 : $1) }' "$work/code.ptx" >"$work/PTX"
fi
if [ -n "$CUOBJDUMP" ]; then
    compile -cubin "$work/code.ptx" -o "$work/code.cubin"
    "$CUOBJDUMP" -sass "$work/code.cubin" |
        awk '/Function/ { name = $3 }
             $1 ~ /^\/\*[0-9a-f]+\*\/$/ && !/NOP/ { print name, ($2 ~ /^@/ ? $3 : $2) }' >"$work/SASS"
fi

# opcodes FUNCTION [PATTERN], from the listing $code.
opcodes() {
    awk -v name="$1" -v pattern="${2:-.}" '$1 == name && $2 ~ pattern { print $2 }' "$work/$code"
}
count() { opcodes "$@" | wc -l; }
loads() { count "$1" '^(ld\.global|LDG)'; }

same() {
    [ "$(count "$1" "${3:-}")" -gt 0 ] &&
        diff <(opcodes "$1" "${3:-}" | sort) <(opcodes "$2" "${3:-}" | sort)
}
holds() { echo "$*"; (($*)); }

is_a_raw_pointer() { same fixed0 raw0; }
is_no_longer() { holds "0 < $(count fixed5) && $(count fixed5) <= $(count raw5)"; }
descriptor_is_longer() { holds "$(count described) > $(count raw0)"; }
only_descriptor_loads() { holds "$(loads fixed0) == 0 && $(loads fixed5) == 0 && $(loads described) == 1"; }
in_memory() {
    holds "$(loads fixed_in_memory) == $(loads raw_in_memory) &&
           $(loads dynamic_in_memory) == $(loads raw_in_memory) + 1"
}
hoists() { holds "$(loads described_often) == 4 && $(loads hoisted_often) == 2"; }
restricts() { same restricted restrict_parameters '^(ld\.global|LDG)' && holds "$(loads restricted) == 1"; }
aliases() { holds "$(loads not_restricted) == 4"; }
stencil() { holds "0 < $(count fixed_stencil) && 100 * $(count fixed_stencil) <= 105 * $(count raw_stencil)"; }
stays_global() { holds "$(loads views) > 0 && $(count views 'local|^(LDL|STL|LD\.|ST\.|ld\.f|st\.f)') == 0"; }
stays_shared() { holds "$(count shared_tile '^(ld\.shared|st\.shared|LDS|STS)') == 2"; }
loads_together() { holds "$(opcodes checked_stencil '^(ld\.global|bra)' | cut -c1 | uniq | grep -c l) == 1"; }
has_no_null_test() { holds "$(count checked_tile) > 0 && $(count checked_tile '^setp.*64') == 0"; }
divides_before_the_loop() {
    awk '/\.entry/ { inside = /invariant/ } inside && /^\$L_|div\.s32/ { print; exit }' "$work/code.ptx" |
        grep div
}

code=host
check "host: FROM(0) equals a raw pointer" is_a_raw_pointer
check "host: FROM(k) is no longer than p[i - k]" is_no_longer
check "host: a descriptor costs more" descriptor_is_longer

for code in PTX SASS; do
    [ $code = PTX ] && tool=("$NVCC" nvcc) || tool=("$CUOBJDUMP" cuobjdump)
    prove() { check_with "${tool[@]}" "$code: $1" "$2"; }
    prove "FROM(0) equals a raw pointer" is_a_raw_pointer
    prove "FROM(k) is no longer than p[i - k]" is_no_longer
    prove "neither loads a bound, and a descriptor does" only_descriptor_loads
    prove "a view in memory loads its bound only if that is dynamic" in_memory
    prove "converting a descriptor hoists its bounds" hoists
    prove "OFFLESS_RESTRICT gives the loads of restrict parameters" restricts
    prove "nothing is restrict implicitly" aliases
    prove "a stencil is within 5% of hand indexing" stencil
    prove "views made in a kernel stay in registers and in global memory" stays_global
    prove "a shared tile is reached as shared memory" stays_shared
done
check_with "$NVCC" nvcc "PTX: views in a struct do not keep its other members' work in a loop" \
    divides_before_the_loop
code=PTX
check_with "$NVCC" nvcc "PTX: no check lies between the loads of a stencil" loads_together
check_with "$NVCC" nvcc "PTX: a checked tile of shared memory is not tested for null" has_no_null_test
finish
