// RUN: redist-opt --redist-import --split-input-file --verify-diagnostics %s

shard.grid @grid(shape = 2x3)
func.func @unknown_grid(%x: tensor<8x6xf32>) {
  // expected-error @+1 {{Undefined required grid symbol "mesh"}}
  %s = shard.sharding @mesh split_axes = [[0]] : !shard.sharding
  %0 = shard.shard %x to %s : tensor<8x6xf32>
  return
}

// -----

shard.grid @grid(shape = 2x3)
func.func @axis_twice(%x: tensor<8x6xf32>) {
  // expected-error @+1 {{grid axis duplicated}}
  %s = shard.sharding @grid split_axes = [[0], [0]] : !shard.sharding
  %0 = shard.shard %x to %s : tensor<8x6xf32>
  return
}

// -----

shard.grid @grid(shape = 2x3)
func.func @axis_negative(%x: tensor<8x6xf32>) {
  // expected-error @+1 {{grid axis is expected to be non-negative}}
  %s = shard.sharding @grid split_axes = [[-1]] : !shard.sharding
  %0 = shard.shard %x to %s : tensor<8x6xf32>
  return
}

// -----

shard.grid @grid(shape = 2x3)
func.func @axis_out_of_range(%x: tensor<8x6xf32>) {
  %s = shard.sharding @grid split_axes = [[2]] : !shard.sharding
  // expected-error @+1 {{grid axis 2 is out of range: @grid has rank 2}}
  %0 = shard.shard %x to %s : tensor<8x6xf32>
  return
}

// -----

shard.grid @grid(shape = 2x3)
func.func @too_many_dimensions(%x: tensor<8x6xf32>) {
  %s = shard.sharding @grid split_axes = [[0], [], [1]] : !shard.sharding
  // expected-error @+1 {{split_axes splits dimension 2, but the tensor has rank 2}}
  %0 = shard.shard %x to %s : tensor<8x6xf32>
  return
}

// -----

shard.grid @grid(shape = 2x3)
// expected-error @+3 {{the size of tensor<4294967296x4294967296xf32> overflows}}
func.func @overflow(%x: tensor<4294967296x4294967296xf32>) {
  %s = shard.sharding @grid split_axes = [[0]] : !shard.sharding
  %0 = shard.shard %x to %s : tensor<4294967296x4294967296xf32>
  return
}

// -----

shard.grid @grid(shape = 4294967296x4294967296)
func.func @too_many_devices(%x: tensor<8x6xf32>) {
  %s = shard.sharding @grid split_axes = [[0]] : !shard.sharding
  // expected-error @+1 {{grid @grid: the mesh has more devices than the limit}}
  %0 = shard.shard %x to %s : tensor<8x6xf32>
  return
}

// -----

shard.grid @grid(shape = 0x2)
func.func @no_devices(%x: tensor<8x6xf32>) {
  %s = shard.sharding @grid split_axes = [[0]] : !shard.sharding
  // expected-error @+1 {{grid @grid: axis 'x' has size 0}}
  %0 = shard.shard %x to %s : tensor<8x6xf32>
  return
}

// -----

shard.grid @grid(shape = ?x?)
func.func @two_unknown_axes(%x: tensor<8x6xf32>) {
  %s = shard.sharding @grid split_axes = [[0]] : !shard.sharding
  // expected-error @+1 {{the communicator's size can settle only one}}
  %0 = shard.shard %x to %s : tensor<8x6xf32>
  return
}

// -----

shard.grid @grid(shape = 2x3)
func.func @extra_halos(%x: tensor<8x6xf32>) -> tensor<8x6xf32> {
  // expected-error @+1 {{halo_sizes has 4 values, but takes two for each split dimension}}
  %0 = shard.update_halo %x on @grid split_axes = [[0]] halo_sizes = [1, 1, 1, 1] : tensor<8x6xf32>
  return %0 : tensor<8x6xf32>
}

// -----

shard.grid @grid(shape = 2x3)
func.func @negative_halo(%x: tensor<8x6xf32>) {
  %s = shard.sharding @grid split_axes = [[0]] halo_sizes = [-1, 1] : !shard.sharding
  // expected-error @+1 {{the halo (-1,1) is negative}}
  %0 = shard.shard %x to %s : tensor<8x6xf32>
  return
}

// -----

shard.grid @grid(shape = 2x3)
func.func @halo_at_run_time(%x: tensor<8x6xf32>, %n: i64) {
  // expected-error @+1 {{halo_sizes must be constants}}
  %s = shard.sharding @grid split_axes = [[0]] halo_sizes = [1, %n] : !shard.sharding
  %0 = shard.shard %x to %s : tensor<8x6xf32>
  return
}

// -----

shard.grid @grid(shape = 2x3)
func.func @extra_offsets(%x: tensor<8x6xf32>) {
  %s = shard.sharding @grid split_axes = [[0]] sharded_dims_offsets = [0, 2, 8, 8] : !shard.sharding
  // expected-error @+1 {{sharded_dims_offsets has 4 values, but needs 3}}
  %0 = shard.shard %x to %s : tensor<8x6xf32>
  return
}

// -----

shard.grid @grid(shape = 2x3)
func.func @short_offsets(%x: tensor<8x6xf32>) {
  %s = shard.sharding @grid split_axes = [[0]] sharded_dims_offsets = [0, 2, 7] : !shard.sharding
  // expected-error @+1 {{the block sizes add up to 7, not its extent 8}}
  %0 = shard.shard %x to %s : tensor<8x6xf32>
  return
}

// -----

shard.grid @grid(shape = 2x3)
func.func @nothing_to_borrow(%x: tensor<6xf32>) {
  %on_x = shard.sharding @grid split_axes = [[0]] : !shard.sharding
  %on_y = shard.sharding @grid split_axes = [[1]] : !shard.sharding
  // expected-error @+1 {{shard.get_sharding needs a tensor that a shard.shard annotates}}
  %s = shard.get_sharding %x : tensor<6xf32> -> !shard.sharding
  %0 = shard.shard %x to %s : tensor<6xf32>
  return
}

// -----

shard.grid @grid(shape = 2x3)
func.func @halo_of_another_split(%x: tensor<6xf32>) {
  %on_x = shard.sharding @grid split_axes = [[0]] : !shard.sharding
  %on_y = shard.sharding @grid split_axes = [[1]] : !shard.sharding
  %0 = shard.shard %x to %on_x : tensor<6xf32>
  // expected-error @+1 {{splits dimension 0 unlike its operand's sharding}}
  %1 = shard.update_halo %0 on @grid split_axes = [[1]] halo_sizes = [1, 1] : tensor<6xf32>
  return
}

// -----

shard.grid @grid(shape = 2x3)
func.func @halo_fills_tile(%x: tensor<6xf32>) {
  %on_x = shard.sharding @grid split_axes = [[0]] : !shard.sharding
  %on_y = shard.sharding @grid split_axes = [[1]] : !shard.sharding
  // expected-error @+1 {{dimension 0 of the tile has no room beside its halos}}
  %0 = shard.update_halo %x on @grid split_axes = [[1]] halo_sizes = [3, 3] : tensor<6xf32>
  return
}

// -----

func.func @sharding_as_argument(%x: tensor<6xf32>, %s: !shard.sharding) {
  // expected-error @+1 {{the sharding must come from a shard.sharding}}
  %0 = shard.shard %x to %s : tensor<6xf32>
  return
}

// -----

module {
  module @inner {
    shard.grid @grid(shape = 2)
    func.func @nested(%x: tensor<6xf32>) -> tensor<6xf32> {
      // expected-error @+1 {{unknown grid @grid: it must be in the outermost module}}
      %s = shard.sharding @grid split_axes = [[0]] : !shard.sharding
      %0 = shard.shard %x to %s : tensor<6xf32>
      return %0 : tensor<6xf32>
    }
  }
}
