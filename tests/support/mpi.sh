# What test scripts need to run MPI programs. `make check` exports MPIRUN, which is empty without MPI.

# run_mpi RANKS COMMAND...: runs on this machine alone, through shared memory and the loopback
# interface, with more ranks than cores if need be, and as root in a container. A run that hangs
# fails. MPI does not free all that it allocates, so leak detection is off.
run_mpi() {
    local launch=run_open_mpi
    ! is_mpich || launch=run_mpich
    ASAN_OPTIONS=${ASAN_OPTIONS:+$ASAN_OPTIONS:}detect_leaks=0 $launch "$@"
}

is_mpich() {
    [[ $("$MPIRUN" --version 2>&1) == *HYDRA* ]]
}

run_mpich() {
    MPIEXEC_TIMEOUT=${MPI_TIMEOUT:-120} UCX_TLS=self,sm FI_PROVIDER=tcp FI_TCP_IFACE=lo \
        "$MPIRUN" -launcher fork -hosts 127.0.0.1 -iface lo -n "$@" </dev/null
}

run_open_mpi() {
    "$MPIRUN" --allow-run-as-root --oversubscribe --bind-to none --stdin none \
        --timeout "${MPI_TIMEOUT:-120}" --mca plm isolated --mca oob_tcp_if_include lo \
        --mca pml ob1 --mca btl "${MPI_BTL:-self,vader}" --mca osc sm \
        --mca btl_vader_single_copy_mechanism none --mca mpi_yield_when_idle 1 \
        --mca odls_base_sigkill_timeout 0 -n "$@"
}
