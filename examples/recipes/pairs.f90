! Sums over all pairs of points. Later rows have more pairs, so equal blocks of rows are unequal work.
module forces
  implicit none
contains
  real(8) function energy(x)
    real(8), intent(in) :: x(:)
    integer :: i, j
    energy = 0
    !$omp parallel do reduction(+:energy) schedule(static)
    do i = 1, size(x)
      do j = 1, i - 1
        energy = energy + 1 / sqrt(abs(x(i) - x(j)))
      end do
    end do
  end function
end module

program pairs
  use forces
  implicit none
  integer, parameter :: points = 8000, steps = 15
  real(8) :: x(points), total = 0
  integer :: step
  do step = 1, steps
    call random_number(x)
    total = total + energy(x)
  end do
  print *, total / steps
end program
