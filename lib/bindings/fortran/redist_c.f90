! The structs and functions of redist/move.h and bridge.c. Programs use the module redist.
module redist_c
  use, intrinsic :: iso_c_binding
  implicit none

  integer, parameter :: c_most_dims = 32

  enum, bind(c)
    enumerator :: redist_ok, redist_invalid, redist_unsupported, redist_limit, redist_no_memory, &
        redist_internal, redist_mpi_failure, redist_file_failure
  end enum
  enum, bind(c)
    enumerator :: redist_sum, redist_prod, redist_min, redist_max, redist_and, redist_or, redist_xor
  end enum
  enum, bind(c)
    enumerator :: redist_all_cells, redist_halo_cells
  end enum
  enum, bind(c)
    enumerator :: redist_source, redist_target
  end enum

  ! Where an array lies, and its type.
  type, bind(c) :: redist_tile
    type(c_ptr) :: first, element
    integer(c_int64_t) :: element_size, extents(15), strides(15)
    integer(c_int) :: dim_count
  end type

  type, bind(c) :: c_error
    integer(c_int) :: status
    integer(c_int64_t) :: offset
    character(kind=c_char) :: message(512)
  end type

  type, bind(c) :: c_indices
    integer(c_int64_t) :: count = 0, first = 1, step = 1
    type(c_ptr) :: list = c_null_ptr, runs = c_null_ptr
    logical(c_bool) :: periodic = .false.
  end type

  type, bind(c) :: c_side
    type(c_ptr) :: notation = c_null_ptr, layout = c_null_ptr
    integer(c_int) :: dim_count = 0
    type(c_ptr) :: shape = c_null_ptr, indices = c_null_ptr
    integer(c_int64_t) :: base = 1
    logical(c_bool) :: column_major = .true.
  end type

  type, bind(c) :: c_storage
    type(c_ptr) :: strides, extents
    integer(c_int) :: dim_count
  end type

  type, bind(c) :: c_array
    type(c_ptr) :: element
    integer(c_int64_t) :: element_size
    type(c_storage) :: source, target
  end type

  type, bind(c) :: c_options
    type(c_ptr) :: network = c_null_ptr, failure = c_null_ptr
    integer(c_int64_t) :: reserved(4) = 0
  end type

  interface
    subroutine c_describe(array, tile) bind(c, name='redist_fortran_tile')
      import
      type(*), asynchronous, target, intent(in) :: array(..)
      type(redist_tile), intent(out) :: tile
    end subroutine

    integer(c_int) function c_side_extents(comm, side, dim_count, extents, error) &
        bind(c, name='redist_fortran_side_extents')
      import
      integer(c_int), value :: comm
      type(c_side), intent(in) :: side
      integer(c_int), intent(out) :: dim_count
      integer(c_int64_t), intent(out) :: extents(*)
      type(c_error), intent(inout) :: error
    end function

    integer(c_int) function c_side_indices(comm, side, dim, indices, error) &
        bind(c, name='redist_fortran_side_indices')
      import
      integer(c_int), value :: comm, dim
      type(c_side), intent(in) :: side
      integer(c_int64_t), intent(out) :: indices(*)
      type(c_error), intent(inout) :: error
    end function

    integer(c_int) function c_network_create(comm, network, error) &
        bind(c, name='redist_fortran_network_create')
      import
      integer(c_int), value :: comm
      type(c_ptr), intent(out) :: network
      type(c_error), intent(inout) :: error
    end function

    subroutine c_network_destroy(network) bind(c, name='redist_network_destroy')
      import
      type(c_ptr), value :: network
    end subroutine

    integer(c_int) function c_create(comm, source, target, count, arrays, options, move, error) &
        bind(c, name='redist_fortran_move_create')
      import
      integer(c_int), value :: comm, count
      type(c_side), intent(in) :: source, target
      type(c_array), intent(in) :: arrays(*)
      type(c_options), intent(in) :: options
      type(c_ptr), intent(out) :: move
      type(c_error), intent(inout) :: error
    end function

    integer(c_int) function c_reverse(move, reduction, cells, reverse, error) &
        bind(c, name='redist_move_reverse')
      import
      type(c_ptr), value :: move
      integer(c_int), value :: reduction, cells
      type(c_ptr), intent(out) :: reverse
      type(c_error), intent(inout) :: error
    end function

    subroutine c_destroy(move) bind(c, name='redist_move_destroy')
      import
      type(c_ptr), value :: move
    end subroutine

    integer(c_int) function c_run(move, sources, targets, error) &
        bind(c, name='redist_move_run_arrays')
      import
      type(c_ptr), value :: move
      type(c_ptr), intent(in) :: sources(*), targets(*)
      type(c_error), intent(inout) :: error
    end function

    integer(c_int) function c_start(move, sources, targets, error) &
        bind(c, name='redist_move_start_arrays')
      import
      type(c_ptr), value :: move
      type(c_ptr), intent(in) :: sources(*), targets(*)
      type(c_error), intent(inout) :: error
    end function

    integer(c_int) function c_test(move, finished, error) bind(c, name='redist_move_test')
      import
      type(c_ptr), value :: move
      logical(c_bool), intent(out) :: finished
      type(c_error), intent(inout) :: error
    end function

    integer(c_int) function c_wait(move, error) bind(c, name='redist_move_wait')
      import
      type(c_ptr), value :: move
      type(c_error), intent(inout) :: error
    end function

    integer(c_int) function c_shared_tile(move, array, which, tile, error) &
        bind(c, name='redist_move_shared_tile')
      import
      type(c_ptr), value :: move
      integer(c_int), value :: array, which
      type(c_ptr), intent(out) :: tile
      type(c_error), intent(inout) :: error
    end function

    integer(c_int) function c_npy_shape(comm, path, dim_count, shape, error) &
        bind(c, name='redist_fortran_npy_shape')
      import
      integer(c_int), value :: comm
      character(kind=c_char), intent(in) :: path(*)
      integer(c_int), intent(out) :: dim_count
      integer(c_int64_t), intent(out) :: shape(*)
      type(c_error), intent(inout) :: error
    end function

    integer(c_int) function c_npy_read(comm, path, side, array, tile, error) &
        bind(c, name='redist_fortran_npy_read')
      import
      integer(c_int), value :: comm
      character(kind=c_char), intent(in) :: path(*)
      type(c_side), intent(in) :: side
      type(c_array), intent(in) :: array
      type(c_ptr), value :: tile
      type(c_error), intent(inout) :: error
    end function

    integer(c_int) function c_npy_write(comm, path, side, array, tile, error) &
        bind(c, name='redist_fortran_npy_write')
      import
      integer(c_int), value :: comm
      character(kind=c_char), intent(in) :: path(*)
      type(c_side), intent(in) :: side
      type(c_array), intent(in) :: array
      type(c_ptr), value :: tile
      type(c_error), intent(inout) :: error
    end function
  end interface

contains

  ! As with ALLOCATE, a failure stops the program unless the caller asks for its status.
  subroutine conclude(status, message, stat, errmsg)
    integer, intent(in) :: status
    character(*), intent(in) :: message
    integer, optional, intent(out) :: stat
    character(*), optional, intent(inout) :: errmsg
    if (present(stat)) stat = status
    if (status == redist_ok) return
    if (present(errmsg)) errmsg = message
    if (.not. present(stat)) error stop 'redist: ' // message
  end subroutine

  subroutine report(status, error, stat, errmsg)
    integer(c_int), intent(in) :: status
    type(c_error), intent(in) :: error
    integer, optional, intent(out) :: stat
    character(*), optional, intent(inout) :: errmsg
    character(size(error%message)) :: message
    if (present(stat)) stat = status
    if (status == redist_ok) return
    message = transfer(error%message, message)
    call conclude(status, message(:index(message, c_null_char) - 1), stat, errmsg)
  end subroutine

  ! The result points into the tiles.
  type(c_array) function array_of(source, target) result(array)
    type(redist_tile), target, intent(in) :: source, target
    array%element = source%element
    array%element_size = merge(0_c_int64_t, source%element_size, c_associated(source%element))
    array%source = c_storage(c_loc(source%strides), c_loc(source%extents), source%dim_count)
    array%target = c_storage(c_loc(target%strides), c_loc(target%extents), target%dim_count)
  end function

  elemental logical function same_type(a, b)
    type(redist_tile), intent(in) :: a, b
    same_type = a%element_size == b%element_size .and. &
        (c_associated(a%element, b%element) .or. &
         .not. (c_associated(a%element) .or. c_associated(b%element)))
  end function

  elemental logical function same_form(a, b)
    type(redist_tile), intent(in) :: a, b
    same_form = same_type(a, b) .and. all(a%extents == b%extents) .and. all(a%strides == b%strides)
  end function
end module
