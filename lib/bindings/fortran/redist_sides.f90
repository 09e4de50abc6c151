! Who holds what, with Fortran's order of dimensions and indices from 1.
module redist_sides
  use mpi_f08, only: MPI_Comm
  use redist_c
  implicit none
  private
  public :: redist_indices, redist_range, redist_list, redist_side, redist_layout, redist_part, &
      redist_box, redist_side_extents, redist_side_indices, side_view, view_side

  type :: redist_indices
    private
    type(c_indices) :: range
    integer(c_int64_t), allocatable :: list(:)
  end type

  type :: redist_side
    private
    character(:, c_char), allocatable :: notation
    integer(c_int64_t), allocatable :: shape(:)
    type(redist_indices), allocatable :: indices(:)
  end type

  ! A side as C reads it. It points into the side, and into itself.
  type :: side_view
    type(c_side) :: side
    type(c_indices), allocatable :: indices(:)
  end type

  interface redist_range
    module procedure range_32, range_64
  end interface
  interface redist_list
    module procedure list_32, list_64
  end interface
  interface redist_part
    module procedure part_32, part_64
  end interface
  interface redist_box
    module procedure box_32, box_64
  end interface

contains

  ! The indices first:last:step. A step of 0 gives a count that is refused.
  elemental type(redist_indices) function range_64(first, last, step, periodic) result(indices)
    integer(c_int64_t), intent(in) :: first, last
    integer(c_int64_t), optional, intent(in) :: step
    logical, optional, intent(in) :: periodic
    associate (range => indices%range)
      range = c_indices(count=-1, first=first)
      if (present(step)) range%step = step
      if (present(periodic)) range%periodic = periodic
      if (range%step /= 0) range%count = max(0_c_int64_t, (last - first + range%step) / range%step)
    end associate
  end function

  elemental type(redist_indices) function range_32(first, last, step, periodic) result(indices)
    integer(c_int32_t), intent(in) :: first, last
    integer(c_int32_t), optional, intent(in) :: step
    logical, optional, intent(in) :: periodic
    integer(c_int64_t) :: wide_step
    wide_step = 1
    if (present(step)) wide_step = step
    indices = range_64(int(first, c_int64_t), int(last, c_int64_t), wide_step, periodic)
  end function

  type(redist_indices) function list_64(list, periodic) result(indices)
    integer(c_int64_t), intent(in) :: list(:)
    logical, optional, intent(in) :: periodic
    allocate (indices%list, source=list)
    indices%range%count = size(list, kind=c_int64_t)
    if (present(periodic)) indices%range%periodic = periodic
  end function

  type(redist_indices) function list_32(list, periodic) result(indices)
    integer(c_int32_t), intent(in) :: list(:)
    logical, optional, intent(in) :: periodic
    indices = list_64(int(list, c_int64_t), periodic)
  end function

  type(redist_side) function redist_layout(notation) result(side)
    character(*), intent(in) :: notation
    side%notation = trim(notation) // c_null_char
  end function

  type(redist_side) function part_64(shape, indices) result(side)
    integer(c_int64_t), intent(in) :: shape(:)
    type(redist_indices), intent(in) :: indices(size(shape))
    allocate (side%shape, source=shape)
    allocate (side%indices, source=indices)
  end function

  type(redist_side) function part_32(shape, indices) result(side)
    integer(c_int32_t), intent(in) :: shape(:)
    type(redist_indices), intent(in) :: indices(size(shape))
    side = part_64(int(shape, c_int64_t), indices)
  end function

  type(redist_side) function box_64(shape, lower, upper, periodic) result(side)
    integer(c_int64_t), intent(in) :: shape(:), lower(size(shape)), upper(size(shape))
    logical, optional, intent(in) :: periodic(size(shape))
    type(redist_indices) :: indices(size(shape))
    indices = range_64(lower, upper)
    if (present(periodic)) indices%range%periodic = periodic
    side = part_64(shape, indices)
  end function

  type(redist_side) function box_32(shape, lower, upper, periodic) result(side)
    integer(c_int32_t), intent(in) :: shape(:), lower(size(shape)), upper(size(shape))
    logical, optional, intent(in) :: periodic(size(shape))
    side = box_64(int(shape, c_int64_t), int(lower, c_int64_t), int(upper, c_int64_t), periodic)
  end function

  subroutine view_side(side, view)
    type(redist_side), target, intent(in) :: side
    type(side_view), target, intent(out) :: view
    integer :: d
    if (allocated(side%notation)) view%side%notation = c_loc(side%notation)
    if (.not. allocated(side%shape)) return
    if (size(side%shape) == 0) return
    view%indices = side%indices%range
    do d = 1, size(side%shape)
      if (allocated(side%indices(d)%list) .and. view%indices(d)%count > 0) &
          view%indices(d)%list = c_loc(side%indices(d)%list)
    end do
    view%side%dim_count = size(side%shape)
    view%side%shape = c_loc(side%shape)
    view%side%indices = c_loc(view%indices)
  end subroutine

  subroutine redist_side_extents(comm, side, extents, stat, errmsg)
    type(MPI_Comm), intent(in) :: comm
    type(redist_side), target, intent(in) :: side
    integer(c_int64_t), allocatable, intent(out) :: extents(:)
    integer, optional, intent(out) :: stat
    character(*), optional, intent(inout) :: errmsg
    type(side_view), target :: view
    type(c_error) :: error
    integer(c_int64_t) :: room(c_most_dims)
    integer(c_int) :: dim_count, status
    call view_side(side, view)
    status = c_side_extents(comm%MPI_VAL, view%side, dim_count, room, error)
    if (status == redist_ok) extents = room(:dim_count)
    call report(status, error, stat, errmsg)
  end subroutine

  subroutine redist_side_indices(comm, side, dim, indices, stat, errmsg)
    type(MPI_Comm), intent(in) :: comm
    type(redist_side), target, intent(in) :: side
    integer, intent(in) :: dim
    integer(c_int64_t), allocatable, intent(out) :: indices(:)
    integer, optional, intent(out) :: stat
    character(*), optional, intent(inout) :: errmsg
    type(side_view), target :: view
    type(c_error) :: error
    integer(c_int64_t), allocatable :: extents(:)
    call redist_side_extents(comm, side, extents, stat, errmsg)
    if (.not. allocated(extents)) return
    if (dim < 1 .or. dim > size(extents)) then
      call conclude(redist_invalid, 'the side has no such dimension', stat, errmsg)
      return
    end if
    allocate (indices(extents(dim)))
    call view_side(side, view)
    call report(c_side_indices(comm%MPI_VAL, view%side, dim - 1, indices, error), error, stat, errmsg)
  end subroutine
end module
