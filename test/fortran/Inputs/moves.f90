! Holds each call of the module against index arithmetic, on three ranks.
program moves
  use, intrinsic :: iso_c_binding
  use mpi_f08
  use redist
  implicit none
  integer :: rank

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call sections()
  call layouts_and_files()
  call ghosts_and_back()
  call several_arrays()
  call refusals()
  if (rank == 0) print '(a)', 'passed'
  call MPI_Finalize()

contains

  subroutine require(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (.not. holds) error stop what
  end subroutine

  ! Rows become columns, into every other row of a larger array, backwards.
  subroutine sections()
    integer :: a(2, 9), b(12, 0:4), want(12, 0:4), i, j
    type(redist_move) :: move
    a = reshape([((100 * (2 * rank + i) + j, i = 1, 2), j = 1, 9)], shape(a))
    b = -1
    want = -1
    want(11:1:-2, 1:3) = reshape([((100 * i + 3 * rank + j, i = 1, 6), j = 1, 3)], [6, 3])
    call redist_move_create(MPI_COMM_WORLD, &
        redist_box([6, 9], [2 * rank + 1, 1], [2 * rank + 2, 9]), a, &
        redist_part([6, 9], [redist_range(1, 6), redist_range(3 * rank + 1, 3 * rank + 3)]), &
        b(11:1:-2, 1:3), move)
    call redist_move_run(move, a, b(11:1:-2, 1:3))
    call redist_move_destroy(move)
    call require(all(b == want), 'sections')
  end subroutine

  subroutine layouts_and_files()
    type(redist_side) :: cyclic, whole
    type(redist_move) :: move
    type(c_ptr) :: address
    integer(c_int64_t), allocatable :: extents(:), rows(:)
    integer(c_int64_t), pointer :: shared(:, :)
    integer(c_int64_t) :: b(7, 2), want(7, 2), i
    cyclic = redist_layout('[7{x} cyclic(2), 2] mesh(x=3)')
    whole = redist_layout('[7, 2] mesh(x=3)')
    want = reshape([(i, i = 1, 14)], [7, 2])
    call redist_side_extents(MPI_COMM_WORLD, cyclic, extents)
    call redist_side_indices(MPI_COMM_WORLD, cyclic, 1, rows)
    call require(all(extents == [merge(3, 2, rank == 0), 2]) .and. rows(1) == 2 * rank + 1, 'tile')
    call redist_move_create(MPI_COMM_WORLD, cyclic, want(rows, :), whole, b, move)
    call redist_move_shared_tile(move, 1, redist_source, address)
    call c_f_pointer(address, shared, extents)
    shared = want(rows, :)
    call redist_move_run(move, shared, b)
    call require(all(b == want), 'layouts')
    call redist_npy_write(MPI_COMM_WORLD, 'matrix.npy', cyclic, shared)
    call redist_move_destroy(move)
    b = 0
    call redist_npy_shape(MPI_COMM_WORLD, 'matrix.npy', extents)
    call redist_npy_read(MPI_COMM_WORLD, 'matrix.npy', whole, b)
    call require(all(extents == [7, 2]) .and. all(b == want), 'files')
  end subroutine

  ! Rank 2 wants nothing.
  subroutine ghosts_and_back()
    integer, parameter :: wanted(4) = [6, 1, 6, 3]
    complex(c_double), asynchronous :: owned(2), ghosts(merge(0, 4, rank == 2))
    type(redist_network) :: network
    type(redist_move) :: move, back
    logical :: finished
    integer :: i
    owned = [(cmplx(2 * rank + i, 1, c_double), i = 1, 2)]
    call redist_network_create(MPI_COMM_WORLD, network)
    call redist_move_create(MPI_COMM_WORLD, redist_box([6], [2 * rank + 1], [2 * rank + 2]), owned, &
        redist_part([6], [redist_list(wanted(:size(ghosts)))]), ghosts, move, network)
    call redist_move_reverse(move, redist_sum, redist_all_cells, back)
    call redist_move_start(move, owned, ghosts)
    finished = .false.
    do while (.not. finished)
      call redist_move_test(move, finished)
    end do
    call require(all(nint(ghosts%re) == wanted(:size(ghosts))), 'ghosts')
    call redist_move_run(back, ghosts, owned)
    call require(all(nint(owned%im) == [(1 + 2 * count(wanted == 2 * rank + i), i = 1, 2)]), 'back')
    call redist_move_destroy(back)
    call redist_move_destroy(move)
    call redist_network_destroy(network)
  end subroutine

  ! A periodic halo in place, of a real array and of a derived type.
  subroutine several_arrays()
    type :: particle
      integer :: id
      character(3) :: name
    end type
    real, asynchronous, target :: u(0:3)
    type(particle), asynchronous, target :: p(0:3)
    type(redist_tile) :: inner(2), outer(2)
    type(redist_move) :: move
    integer :: i, want(0:3)
    want = [(modulo(2 * rank + i - 1, 6) + 1, i = 0, 3)]
    u = merge(want, 0, [.false., .true., .true., .false.])
    p = [(particle(nint(u(i)), 'abc'), i = 0, 3)]
    inner = [redist_tile_of(u(1:2)), redist_tile_of(p(1:2))]
    outer = [redist_tile_of(u), redist_tile_of(p)]
    call redist_move_create_arrays(MPI_COMM_WORLD, &
        redist_box([6], [2 * rank + 1], [2 * rank + 2]), inner, &
        redist_box([6], [2 * rank], [2 * rank + 3], [.true.]), outer, move)
    call redist_move_start_arrays(move, inner, outer)
    call redist_move_wait(move)
    call redist_move_destroy(move)
    call require(all(nint(u) == want) .and. all(p%id == want), 'several arrays')
  end subroutine

  subroutine refusals()
    type(redist_side) :: own
    type(redist_move) :: move
    integer :: a(2), b(4), stat
    real :: c(2)
    character(200) :: message
    own = redist_box([6], [2 * rank + 1], [2 * rank + 2])
    call redist_move_create(MPI_COMM_WORLD, own, a, redist_part([6], [redist_list([1, 5 + rank])]), &
        b(:2), move, stat=stat, errmsg=message)
    call require(stat == redist_invalid .and. index(message, '7') > 0, 'an index out of range')
    call redist_move_create(MPI_COMM_WORLD, own, a, own, b, move, stat=stat)
    call require(stat == redist_invalid, 'an array of another shape')
    call redist_move_create(MPI_COMM_WORLD, own, a, own, c, move, stat=stat)
    call require(stat == redist_invalid, 'an array of another type')
    call redist_move_create(MPI_COMM_WORLD, own, a, own, b(:2), move)
    call redist_move_run(move, a, b(::2), stat=stat)
    call require(stat == redist_invalid, 'other strides in a run')
    call redist_move_destroy(move)
    call redist_move_run(move, a, b(:2), stat=stat)
    call require(stat == redist_invalid, 'a destroyed move')
    call redist_npy_read(MPI_COMM_WORLD, 'absent.npy', own, a, stat=stat)
    call require(stat == redist_file_failure, 'a missing file')
  end subroutine
end program
