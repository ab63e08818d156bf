! The Maxwell example's Fortran twin on one process, for the study `maxwell` to call.
include 'maxwell_yee.f90'

! Allocates the six fields of a cube and gives their addresses. It returns 0 if all fit.
integer(c_int) function maxwell_peer_new(side, addresses) result(status) bind(c)
  use iso_c_binding
  use yee
  implicit none
  integer(c_int), value :: side
  type(c_ptr), intent(out) :: addresses(fields)
  integer :: n
  first = 1
  last = side
  do n = 1, fields
    status = new_field(n)
    if (status /= 0) return
    addresses(n) = c_loc(f(n)%a)
  end do
end function

subroutine maxwell_peer_step(dt) bind(c)
  use iso_c_binding
  use yee
  implicit none
  real(c_double), value :: dt
  call advance(h, first, last, dt)
  call mirror(.true.)
  call advance(e, first, last, dt)
end subroutine

subroutine maxwell_peer_free() bind(c)
  use yee
  implicit none
  integer :: n, ignored
  do n = 1, fields
    deallocate (f(n)%a, stat=ignored)
  end do
end subroutine
