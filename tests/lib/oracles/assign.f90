! Writes Fortran's assignments between kinds, of values in range, as check.c reads them.
program assign
  implicit none
  integer, parameter :: n = 2000
  integer :: i, out
  character(4096) :: path
  real(8) :: wide(n), small(n)
  integer(8) :: long(n)
  real(4) :: r4(n)
  real(8) :: r8(n)
  integer(2) :: i2(n)
  integer(4) :: i4(n)
  integer(8) :: i8(n)
  complex(4) :: c4(n)
  complex(8) :: c8(n)

  wide = [(sin(real(i, 8)) * 2d0**mod(i, 63), i = 1, n)]
  small = [(cos(real(i, 8)) * 2d0**mod(i, 15), i = 1, n)]
  long = int(wide, 8) + [(i, i = 1, n)]
  call get_command_argument(1, path)
  open (newunit=out, file=path, access='stream')

  r4 = wide;  write (out) 10, 11, n, wide, r4
  r8 = r4;    write (out) 11, 10, n, r4, r8
  i8 = r4;    write (out) 8, 10, n, r4, i8
  c8 = r4;    write (out) 13, 10, n, r4, c8
  i8 = wide;  write (out) 8, 11, n, wide, i8
  i2 = small; write (out) 4, 11, n, small, i2
  i4 = small; write (out) 6, 11, n, small, i4
  i2 = i4;    write (out) 4, 6, n, i4, i2
  r4 = long;  write (out) 10, 8, n, long, r4
  r8 = long;  write (out) 11, 8, n, long, r8
  c8 = cmplx(wide, small, 8)
  c4 = c8;    write (out) 12, 13, n, c8, c4
  c8 = c4;    write (out) 13, 12, n, c4, c8
  close (out)
end program
