// RUN: redist-opt --redist-propagate --redist-partition=strategy=collectives --split-input-file \
// RUN:   --verify-diagnostics %s -o /dev/null

func.func @conflict(%x: tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>) {
  %0 = "redist.annotate"(%x) {layout = "[8{x}] mesh(x=2)", producer} : (tensor<8xf32>) -> tensor<8xf32>
  // expected-error @below {{conflicting annotations}}
  %1 = "redist.annotate"(%x) {layout = "[8] mesh(x=2)", producer} : (tensor<8xf32>) -> tensor<8xf32>
  return %0, %1 : tensor<8xf32>, tensor<8xf32>
}

// -----

func.func @no_plan(%x: tensor<7xf32> {redist.layout = "[7{x}] mesh(x=2)"}) -> tensor<7xf32> {
  // expected-error @below {{cannot change the layout from [7{x}] mesh(x=2) to [7{x} cyclic(2)] mesh(x=2)}}
  %0 = "redist.annotate"(%x) {layout = "[7{x} cyclic(2)] mesh(x=2)"} : (tensor<7xf32>) -> tensor<7xf32>
  return %0 : tensor<7xf32>
}

// -----

func.func @computed_size(%cell: tensor<index>) -> tensor<?xf32> {
  %n = tensor.extract %cell[] : tensor<index>
  // expected-error @below {{a size of tensor<?xf32> must follow from the sizes of the arguments}}
  %0 = tensor.empty(%n) : tensor<?xf32>
  return %0 : tensor<?xf32>
}

// -----

func.func @growing(%x: tensor<?xf32>, %trips: index, %one: index) -> tensor<?xf32> {
  // expected-error @below {{this loop may change the size of a tensor that it carries}}
  %0 = scf.for %i = %one to %trips step %one iter_args(%u = %x) -> tensor<?xf32> {
    %1 = "redist.extend"(%u) {low = array<i64: 0>, high = array<i64: 1>} : (tensor<?xf32>) -> tensor<?xf32>
    scf.yield %1 : tensor<?xf32>
  }
  return %0 : tensor<?xf32>
}

// -----

func.func @two_names(%x: tensor<?xf32> {redist.layout = "[?0{x}] mesh(x=2)"}) -> tensor<?xf32> {
  // expected-error @below {{the sizes ?0 and ?1 must be equal}}
  %0 = "redist.annotate"(%x) {layout = "[?1] mesh(x=2)"} : (tensor<?xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// -----

func.func @no_rule(%x: tensor<8xf32> {redist.layout = "[8{x}] mesh(x=2)"}) -> tensor<16xf32> {
  %empty = tensor.empty() : tensor<16xf32>
  // expected-warning @below {{runs replicated; this moves 32 bytes to each rank}}
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i floordiv 2)>, affine_map<(i) -> (i)>],
                       iterator_types = ["parallel"]}
      ins(%x : tensor<8xf32>) outs(%empty : tensor<16xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<16xf32>
  return %0 : tensor<16xf32>
}
