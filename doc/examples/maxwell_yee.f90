! Maxwell's equations in a metal box, on Yee's staggered grid of unit cells, with c = 1.
! maxwell.h is the twin of this file.
!
! Cell i lies between the nodes i - 1 and i. A block updates its cells and the nodes with the same
! indices, so that one range serves all six fields.
module yee
  implicit none

  integer, parameter :: dp = kind(1d0), fields = 6, e = 1, h = 4

  type field
    real(dp), allocatable :: a(:, :, :)
  end type

  integer :: first(3), last(3)
  type(field), asynchronous, target :: f(fields)

contains

  subroutine faraday(lo, hi, hx, hy, hz, ex, ey, ez, dt)
    integer, intent(in) :: lo(3), hi(3)
    real(dp), allocatable, dimension(:, :, :), intent(inout) :: hx, hy, hz
    real(dp), allocatable, dimension(:, :, :), intent(in) :: ex, ey, ez
    real(dp), value :: dt
    integer :: i, j, k
    do concurrent (k = lo(3):hi(3), j = lo(2):hi(2), i = lo(1):hi(1))
      hx(i, j, k) = hx(i, j, k) - dt * ((ez(i, j, k) - ez(i, j-1, k)) - (ey(i, j, k) - ey(i, j, k-1)))
      hy(i, j, k) = hy(i, j, k) - dt * ((ex(i, j, k) - ex(i, j, k-1)) - (ez(i, j, k) - ez(i-1, j, k)))
      hz(i, j, k) = hz(i, j, k) - dt * ((ey(i, j, k) - ey(i-1, j, k)) - (ex(i, j, k) - ex(i, j-1, k)))
    end do
  end subroutine

  subroutine ampere(lo, hi, ex, ey, ez, hx, hy, hz, dt)
    integer, intent(in) :: lo(3), hi(3)
    real(dp), allocatable, dimension(:, :, :), intent(inout) :: ex, ey, ez
    real(dp), allocatable, dimension(:, :, :), intent(in) :: hx, hy, hz
    real(dp), value :: dt
    integer :: i, j, k
    do concurrent (k = lo(3):hi(3), j = lo(2):hi(2), i = lo(1):hi(1))
      ex(i, j, k) = ex(i, j, k) + dt * ((hz(i, j+1, k) - hz(i, j, k)) - (hy(i, j, k+1) - hy(i, j, k)))
      ey(i, j, k) = ey(i, j, k) + dt * ((hx(i, j, k+1) - hx(i, j, k)) - (hz(i+1, j, k) - hz(i, j, k)))
      ez(i, j, k) = ez(i, j, k) + dt * ((hy(i+1, j, k) - hy(i, j, k)) - (hx(i, j+1, k) - hx(i, j, k)))
    end do
  end subroutine

  ! Advances E or H by dt, from the other.
  subroutine advance(which, lo, hi, dt)
    integer, intent(in) :: which, lo(3), hi(3)
    real(dp), intent(in) :: dt
    if (which == h) call faraday(lo, hi, f(4)%a, f(5)%a, f(6)%a, f(1)%a, f(2)%a, f(3)%a, dt)
    if (which == e) call ampere(lo, hi, f(1)%a, f(2)%a, f(3)%a, f(4)%a, f(5)%a, f(6)%a, dt)
  end subroutine

  ! E lies on the cells' edges, and H on their faces. It gives 1 for each dimension on nodes.
  function on_nodes(n)
    integer, intent(in) :: n
    integer :: on_nodes(3)
    on_nodes = merge(1, 0, merge([1, 2, 3] /= n, [4, 5, 6] == n, n < h))
  end function

  ! A block's lowest node is a ghost: its neighbour's, or a wall that stays 0. H has a ghost above
  ! its last cell, whose mirror image keeps E at 0 in the wall there.
  integer function new_field(n) result(status)
    integer, intent(in) :: n
    integer :: lo(3), hi(3)
    lo = first - on_nodes(n)
    hi = last + merge(1 - on_nodes(n), 0, n >= h)
    allocate (f(n)%a(lo(1):hi(1), lo(2):hi(2), lo(3):hi(3)), source=0d0, stat=status)
  end function

  subroutine mirror(at_top)
    logical, intent(in) :: at_top
    integer :: n
    do n = h, h + 2
      if (n /= 4) f(n)%a(last(1) + 1, :, :) = f(n)%a(last(1), :, :)
      if (n /= 5) f(n)%a(:, last(2) + 1, :) = f(n)%a(:, last(2), :)
      if (n /= 6 .and. at_top) f(n)%a(:, :, last(3) + 1) = f(n)%a(:, :, last(3))
    end do
  end subroutine
end module
