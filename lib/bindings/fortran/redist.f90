! The moves of redist/move.h for Fortran. An array's descriptor gives its type and its strides.
module redist
  use mpi_f08, only: MPI_Comm
  use redist_c
  use redist_sides
  implicit none
  private
  public :: redist_ok, redist_invalid, redist_unsupported, redist_limit, redist_no_memory, &
      redist_internal, redist_mpi_failure, redist_file_failure, &
      redist_sum, redist_prod, redist_min, redist_max, redist_and, redist_or, &
      redist_xor, redist_all_cells, redist_halo_cells, redist_source, redist_target
  public :: redist_indices, redist_range, redist_list, redist_side, redist_layout, redist_part, &
      redist_box, redist_side_extents, redist_side_indices, redist_tile, redist_tile_of
  public :: redist_network, redist_network_create, redist_network_destroy
  public :: redist_move, redist_move_create, redist_move_create_arrays, redist_move_reverse, &
      redist_move_destroy, redist_move_run, redist_move_run_arrays, redist_move_start, &
      redist_move_start_arrays, redist_move_test, redist_move_wait, redist_move_shared_tile
  public :: redist_npy_shape, redist_npy_read, redist_npy_write

  type :: redist_network
    private
    type(c_ptr) :: handle = c_null_ptr
  end type

  type :: redist_move
    private
    type(c_ptr) :: handle = c_null_ptr
    ! C sees only addresses, so the arrays of a run are held against these.
    type(redist_tile), allocatable :: sources(:), targets(:)
  end type

contains

  type(redist_tile) function redist_tile_of(array) result(tile)
    type(*), asynchronous, target, intent(in) :: array(..)
    call c_describe(array, tile)
  end function

  subroutine redist_network_create(comm, network, stat, errmsg)
    type(MPI_Comm), intent(in) :: comm
    type(redist_network), intent(out) :: network
    integer, optional, intent(out) :: stat
    character(*), optional, intent(inout) :: errmsg
    type(c_error) :: error
    call report(c_network_create(comm%MPI_VAL, network%handle, error), error, stat, errmsg)
  end subroutine

  subroutine redist_network_destroy(network)
    type(redist_network), intent(inout) :: network
    call c_network_destroy(network%handle)
    network%handle = c_null_ptr
  end subroutine

  subroutine redist_move_create_arrays(comm, source, sources, target, targets, move, network, &
                                       stat, errmsg)
    type(MPI_Comm), intent(in) :: comm
    type(redist_side), target, intent(in) :: source, target
    type(redist_tile), target, intent(in) :: sources(:), targets(:)
    type(redist_move), intent(out) :: move
    type(redist_network), optional, intent(in) :: network
    integer, optional, intent(out) :: stat
    character(*), optional, intent(inout) :: errmsg
    type(c_error) :: error
    type(side_view), target :: views(2)
    type(c_array) :: arrays(min(size(sources), size(targets)))
    type(c_options) :: options
    character(:, c_char), allocatable, target :: failure
    integer :: k
    call view_side(source, views(1))
    call view_side(target, views(2))
    do k = 1, size(arrays)
      arrays(k) = array_of(sources(k), targets(k))
    end do
    if (size(sources) /= size(targets) .or. &
        .not. all(same_type(sources(:size(arrays)), targets(:size(arrays))))) then
      failure = 'the sources and the targets differ in number or in type' // c_null_char
      options%failure = c_loc(failure)
    end if
    if (present(network)) options%network = network%handle
    call report(c_create(comm%MPI_VAL, views(1)%side, views(2)%side, size(arrays), arrays, &
                         options, move%handle, error), error, stat, errmsg)
    if (c_associated(move%handle)) move = redist_move(move%handle, sources, targets)
  end subroutine

  subroutine redist_move_create(comm, source, a, target, b, move, network, stat, errmsg)
    type(MPI_Comm), intent(in) :: comm
    type(redist_side), intent(in) :: source, target
    type(*), target, intent(in) :: a(..), b(..)
    type(redist_move), intent(out) :: move
    type(redist_network), optional, intent(in) :: network
    integer, optional, intent(out) :: stat
    character(*), optional, intent(inout) :: errmsg
    call redist_move_create_arrays(comm, source, [redist_tile_of(a)], target, &
                                   [redist_tile_of(b)], move, network, stat, errmsg)
  end subroutine

  subroutine redist_move_reverse(move, reduction, cells, reverse, stat, errmsg)
    type(redist_move), intent(in) :: move
    integer(c_int), intent(in) :: reduction, cells
    type(redist_move), intent(out) :: reverse
    integer, optional, intent(out) :: stat
    character(*), optional, intent(inout) :: errmsg
    type(c_error) :: error
    call report(c_reverse(move%handle, reduction, cells, reverse%handle, error), error, stat, errmsg)
    if (c_associated(reverse%handle)) reverse = redist_move(reverse%handle, move%targets, move%sources)
  end subroutine

  subroutine redist_move_destroy(move)
    type(redist_move), intent(inout) :: move
    call c_destroy(move%handle)
    move = redist_move()
  end subroutine

  logical function fit(planned, tiles)
    type(redist_tile), allocatable, intent(in) :: planned(:)
    type(redist_tile), intent(in) :: tiles(:)
    fit = allocated(planned)
    if (fit) fit = size(planned) == size(tiles)
    if (fit) fit = all(same_form(planned, tiles))
  end function

  subroutine launch(action, move, sources, targets, stat, errmsg)
    procedure(c_run) :: action
    type(redist_move), intent(in) :: move
    type(redist_tile), intent(in) :: sources(:), targets(:)
    integer, optional, intent(out) :: stat
    character(*), optional, intent(inout) :: errmsg
    type(c_error) :: error
    if (fit(move%sources, sources) .and. fit(move%targets, targets)) then
      call report(action(move%handle, [sources%first], [targets%first], error), error, stat, errmsg)
    else
      call conclude(redist_invalid, 'the move was not created for arrays of these types, ' // &
                    'shapes and strides', stat, errmsg)
    end if
  end subroutine

  subroutine redist_move_run_arrays(move, sources, targets, stat, errmsg)
    type(redist_move), intent(in) :: move
    type(redist_tile), intent(in) :: sources(:), targets(:)
    integer, optional, intent(out) :: stat
    character(*), optional, intent(inout) :: errmsg
    call launch(c_run, move, sources, targets, stat, errmsg)
  end subroutine

  subroutine redist_move_run(move, a, b, stat, errmsg)
    type(redist_move), intent(in) :: move
    type(*), asynchronous, target :: a(..), b(..)
    integer, optional, intent(out) :: stat
    character(*), optional, intent(inout) :: errmsg
    call launch(c_run, move, [redist_tile_of(a)], [redist_tile_of(b)], stat, errmsg)
  end subroutine

  subroutine redist_move_start_arrays(move, sources, targets, stat, errmsg)
    type(redist_move), intent(in) :: move
    type(redist_tile), intent(in) :: sources(:), targets(:)
    integer, optional, intent(out) :: stat
    character(*), optional, intent(inout) :: errmsg
    call launch(c_start, move, sources, targets, stat, errmsg)
  end subroutine

  subroutine redist_move_start(move, a, b, stat, errmsg)
    type(redist_move), intent(in) :: move
    type(*), asynchronous, target :: a(..), b(..)
    integer, optional, intent(out) :: stat
    character(*), optional, intent(inout) :: errmsg
    call launch(c_start, move, [redist_tile_of(a)], [redist_tile_of(b)], stat, errmsg)
  end subroutine

  subroutine redist_move_test(move, finished, stat, errmsg)
    type(redist_move), intent(in) :: move
    logical, intent(out) :: finished
    integer, optional, intent(out) :: stat
    character(*), optional, intent(inout) :: errmsg
    type(c_error) :: error
    logical(c_bool) :: answer
    call report(c_test(move%handle, answer, error), error, stat, errmsg)
    finished = answer
  end subroutine

  subroutine redist_move_wait(move, stat, errmsg)
    type(redist_move), intent(in) :: move
    integer, optional, intent(out) :: stat
    character(*), optional, intent(inout) :: errmsg
    type(c_error) :: error
    call report(c_wait(move%handle, error), error, stat, errmsg)
  end subroutine

  subroutine redist_move_shared_tile(move, array, which, tile, stat, errmsg)
    type(redist_move), intent(in) :: move
    integer, intent(in) :: array
    integer(c_int), intent(in) :: which
    type(c_ptr), intent(out) :: tile
    integer, optional, intent(out) :: stat
    character(*), optional, intent(inout) :: errmsg
    type(c_error) :: error
    call report(c_shared_tile(move%handle, array - 1, which, tile, error), error, stat, errmsg)
  end subroutine

  subroutine redist_npy_shape(comm, path, shape, stat, errmsg)
    type(MPI_Comm), intent(in) :: comm
    character(*), intent(in) :: path
    integer(c_int64_t), allocatable, intent(out) :: shape(:)
    integer, optional, intent(out) :: stat
    character(*), optional, intent(inout) :: errmsg
    type(c_error) :: error
    integer(c_int64_t) :: room(c_most_dims)
    integer(c_int) :: dim_count, status
    status = c_npy_shape(comm%MPI_VAL, trim(path) // c_null_char, dim_count, room, error)
    if (status == redist_ok) shape = room(:dim_count)
    call report(status, error, stat, errmsg)
  end subroutine

  subroutine access_file(action, comm, path, side, tile, stat, errmsg)
    procedure(c_npy_read) :: action
    type(MPI_Comm), intent(in) :: comm
    character(*), intent(in) :: path
    type(redist_side), target, intent(in) :: side
    type(redist_tile), target, intent(in) :: tile
    integer, optional, intent(out) :: stat
    character(*), optional, intent(inout) :: errmsg
    type(c_error) :: error
    type(side_view), target :: view
    call view_side(side, view)
    call report(action(comm%MPI_VAL, trim(path) // c_null_char, view%side, array_of(tile, tile), &
                       tile%first, error), error, stat, errmsg)
  end subroutine

  subroutine redist_npy_read(comm, path, side, a, stat, errmsg)
    type(MPI_Comm), intent(in) :: comm
    character(*), intent(in) :: path
    type(redist_side), intent(in) :: side
    type(*), target, intent(inout) :: a(..)
    integer, optional, intent(out) :: stat
    character(*), optional, intent(inout) :: errmsg
    call access_file(c_npy_read, comm, path, side, redist_tile_of(a), stat, errmsg)
  end subroutine

  subroutine redist_npy_write(comm, path, side, a, stat, errmsg)
    type(MPI_Comm), intent(in) :: comm
    character(*), intent(in) :: path
    type(redist_side), intent(in) :: side
    type(*), target, intent(in) :: a(..)
    integer, optional, intent(out) :: stat
    character(*), optional, intent(inout) :: errmsg
    call access_file(c_npy_write, comm, path, side, redist_tile_of(a), stat, errmsg)
  end subroutine
end module
