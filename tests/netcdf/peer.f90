! The Fortran side: `peer read FILE` checks tool.c's samples, and `peer write FILE` writes a(i, j, t).
program peer
  use netcdf
  implicit none
  character(len=4096) :: verb, path
  integer :: ncid, varid, dimids(3), i, j, t, x(3), y(2)
  real :: c(0:2, -2:-1)
  double precision :: r(3:5, -1:2), a(3, 2, 2)

  call get_command_argument(1, verb)
  call get_command_argument(2, path)
  if (verb == 'read') then
    call require(nf90_open(trim(path), nf90_nowrite, ncid))
    call require(nf90_get_var(ncid, id('columns'), c))
    call require(nf90_get_var(ncid, id('x'), x))
    call require(nf90_get_var(ncid, id('y'), y))
    call require(nf90_get_var(ncid, id('series'), r, start=[1, 1, 2]))
    if (x(1) /= lbound(c, 1) .or. y(1) /= lbound(c, 2)) error stop 'wrong bounds'
    if (any(c /= reshape([((10 * i + j, i = 0, 2), j = -2, -1)], [3, 2]))) error stop 'columns'
    if (any(r /= reshape([((100 + 10 * i + j, j = 3, 5), i = -1, 2)], [3, 4]))) error stop 'series'
  else
    a = reshape([(((100 * t + 10 * i + j, i = 1, 3), j = 1, 2), t = 0, 1)], shape(a))
    call require(nf90_create(trim(path), nf90_clobber, ncid))
    call require(nf90_def_dim(ncid, 'i', 3, dimids(1)))
    call require(nf90_def_dim(ncid, 'j', 2, dimids(2)))
    call require(nf90_def_dim(ncid, 't', nf90_unlimited, dimids(3)))
    call require(nf90_def_var(ncid, 'a', nf90_double, dimids, varid))
    call require(nf90_enddef(ncid))
    call require(nf90_put_var(ncid, varid, a))
  end if
  call require(nf90_close(ncid))

contains

  subroutine require(code)
    integer, intent(in) :: code
    if (code /= nf90_noerr) error stop trim(nf90_strerror(code))
  end subroutine

  integer function id(name)
    character(*), intent(in) :: name
    call require(nf90_inq_varid(ncid, name, id))
  end function
end program
