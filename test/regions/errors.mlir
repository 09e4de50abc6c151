// RUN: redist-opt --redist-pipeline --split-input-file --verify-diagnostics %s

!t = tensor<8x4xf32>
func.func @rules(%x: !t {redist.layout = "[8{x}, 4] mesh(x=2)"}) -> (!t, !t, !t, !t) {
  // expected-error @+1 {{tensor operand 0 has 2 dimensions, but its term has 1}}
  %0 = "my.op"(%x) {redist.rule = "i -> ij"} : (!t) -> !t
  // expected-error @+1 {{'j' has the extent 8 in result 0, and 4 before}}
  %1 = "my.op"(%x) {redist.rule = "ij -> ji"} : (!t) -> !t
  // expected-error @+1 {{'j' is in a result, so it is not reduced}}
  %2 = "my.op"(%x) {redist.rule = "ij -> ij; max(j)"} : (!t) -> !t
  // expected-error @+1 {{only an operand has a halo}}
  %3 = "my.op"(%x) {redist.rule = "ij -> i{1}j"} : (!t) -> !t
  return %0, %1, %2, %3 : !t, !t, !t, !t
}

// -----

!t = tensor<8xf32>
func.func @in_python(%x: !t {redist.layout = "[8{x}] mesh(x=2)"}) -> !t {
  // expected-error @+1 {{custom_partitioning keeps its function in Python}}
  %0 = "stablehlo.custom_call"(%x) <{call_target_name = "CustomSPMDPartitioning"}> : (!t) -> !t
  return %0 : !t
}

// -----

shard.grid @grid(shape = 4)
func.func @send(%x: tensor<8xf32>) -> tensor<8xf32> {
  // expected-error @+1 {{'shard.send' is not supported: ranks communicate by its collectives}}
  %0 = shard.send %x on @grid grid_axes = [0] destination = [1] : (tensor<8xf32>) -> tensor<8xf32>
  return %0 : tensor<8xf32>
}

// -----

shard.grid @grid(shape = ?)
func.func @unknown_grid(%x: tensor<8xf32>) -> tensor<8xf32> {
  // expected-error @+1 {{'shard.all_reduce' needs a grid of known size}}
  %0 = shard.all_reduce %x on @grid grid_axes = [0] : tensor<8xf32> -> tensor<8xf32>
  return %0 : tensor<8xf32>
}

// -----

shard.grid @grid(shape = 4)
func.func @size_by_rank(%x: tensor<8xf32>) -> tensor<?xf32> {
  %rank = shard.process_linear_index on @grid : index
  // expected-error @+1 {{must follow from the sizes of the arguments}}
  %0 = tensor.extract_slice %x[0][%rank][1] : tensor<8xf32> to tensor<?xf32>
  return %0 : tensor<?xf32>
}

// -----

!t = tensor<8xf32>
func.func private @body(!t) -> !t
func.func @runs_code(%x: !t {redist.layout = "[8{x}] mesh(x=2)"}) -> !t {
  // expected-error @+1 {{'my.launch' is not supported: it refers to other code in the module}}
  %0 = "my.launch"(%x) {programs = [[@body]]} : (!t) -> !t
  return %0 : !t
}
