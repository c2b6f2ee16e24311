module solver
contains
  subroutine relax(x)
    real(8), volatile :: x
    integer :: i
    do i = 1, 500000
      x = x * 0.5d0 + 1
    end do
  end subroutine
end module

program demo
  use solver
  real(8) :: x = 0
  integer :: i
  do i = 1, 100
    call relax(x)
  end do
end program
