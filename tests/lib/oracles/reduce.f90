! The reductions beside Fortran's intrinsics, on a section that is reversed and strided.
program oracle
  use, intrinsic :: iso_c_binding
  implicit none
  interface
    subroutine find(which, a, b, found, at) bind(c)
      import
      integer(c_int), value :: which
      real(c_double), intent(in) :: a(:, :, :), b(:, :, :)
      real(c_double), intent(out) :: found
      integer(c_int), intent(out) :: at(3)
    end subroutine
    subroutine along(which, to, from, d) bind(c)
      import
      integer(c_int), value :: which, d
      real(c_double), intent(inout) :: to(:, :)
      real(c_double), intent(in) :: from(:, :, :)
    end subroutine
    subroutine totals(x, y, both) bind(c)
      import
      complex(c_double_complex), intent(in) :: x(:), y(:)
      complex(c_double_complex), intent(out) :: both(2)
    end subroutine
  end interface
  real(c_double) :: cells(40, 30, 20), others(40, 15, 18)
  complex(c_double_complex) :: x(101), y(101), both(2)
  integer :: n

  ! No two are alike, since among equals maxloc prefers the least last index.
  cells = reshape([(mod(n * 7919, 24001) - 12500, n = 1, size(cells))], shape(cells))
  others = reshape([(n / 16384d0, n = 1, size(others))], shape(others))
  call check(cells(40:1:-1, ::2, 2:19), others)
  x = cmplx([(cells(1, 1, 1) + n, n = 1, 101)], [(mod(n, 7), n = 1, 101)], c_double)
  y = x(101:1:-1) * (2, -3)
  call totals(x, y, both)
  if (any(both /= [sum(x), dot_product(x, y)])) error stop 'complex totals'

contains

  subroutine check(a, b)
    real(c_double), intent(in) :: a(:, :, :), b(:, :, :)
    real(c_double), allocatable :: to(:, :)
    real(c_double) :: found
    integer(c_int) :: at(3), d

    call find(0, a, b, found, at)
    if (found /= minval(a) .or. any(at /= minloc(a))) error stop 'minloc'
    call find(1, a, b, found, at)
    if (found /= maxval(a) .or. any(at /= maxloc(a))) error stop 'maxloc'
    call find(2, a, b, found, at)
    if (found /= maxval(abs(a)) .or. any(at /= maxloc(abs(a)))) error stop 'magnitude'
    call find(3, a, b, found, at)
    if (found /= maxval(abs(a - b)) .or. any(at /= maxloc(abs(a - b)))) error stop 'difference'
    do d = 1, 3
      to = 0 * sum(a, d)
      call along(0, to, a, d)
      if (any(to /= sum(a, d))) error stop 'sum'
      call along(1, to, a, d)
      if (any(to /= minval(a, d))) error stop 'minval'
      call along(2, to, a, d)
      if (any(to /= maxval(a, d))) error stop 'maxval'
    end do
  end subroutine
end program
