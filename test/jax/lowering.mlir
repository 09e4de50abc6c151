// The forms that later stages depend on. Values are checked by the tests that run programs.
// RUN: redist-opt --split-input-file --redist-import %s | FileCheck %s

// CHECK-LABEL: @unsigned
// CHECK-SAME: (%arg0: tensor<4xi32> {redist.element = "ui32"}) -> (tensor<4xi32> {redist.element = "ui32"})
// CHECK: linalg.generic {{.*}} ins(%arg0 : tensor<4xi32>)
// CHECK: arith.maxui
// CHECK-NOT: linalg.generic
func.func @unsigned(%a: tensor<4xui32>) -> tensor<4xui32> {
  %0 = "stablehlo.constant"() <{value = dense<7> : tensor<ui32>}> : () -> tensor<ui32>
  %1 = "stablehlo.broadcast_in_dim"(%0) <{broadcast_dimensions = array<i64>}> : (tensor<ui32>) -> tensor<4xui32>
  %2 = "stablehlo.maximum"(%a, %1) : (tensor<4xui32>, tensor<4xui32>) -> tensor<4xui32>
  return %2 : tensor<4xui32>
}

// -----

// The transposes around a transform cancel, even across a call.
// CHECK-LABEL: @fft_along_rows
// CHECK-NEXT: %[[F:.*]] = "redist.fft"(%arg0) {dimension = 0 : i64, kind = "real"}
// CHECK-NEXT: return %[[F]]
func.func @fft_along_rows(%a: tensor<6x3xf32>) -> tensor<4x3xcomplex<f32>> {
  %0 = "stablehlo.transpose"(%a) <{permutation = array<i64: 1, 0>}> : (tensor<6x3xf32>) -> tensor<3x6xf32>
  %1 = call @fft(%0) : (tensor<3x6xf32>) -> tensor<3x4xcomplex<f32>>
  %2 = "stablehlo.transpose"(%1) <{permutation = array<i64: 1, 0>}> : (tensor<3x4xcomplex<f32>>) -> tensor<4x3xcomplex<f32>>
  return %2 : tensor<4x3xcomplex<f32>>
}
func.func private @fft(%a: tensor<3x6xf32>) -> tensor<3x4xcomplex<f32>> {
  %0 = "stablehlo.fft"(%a) <{fft_length = array<i64: 6>, fft_type = #stablehlo<fft_type RFFT>}> : (tensor<3x6xf32>) -> tensor<3x4xcomplex<f32>>
  return %0 : tensor<3x4xcomplex<f32>>
}

// -----

// A counted loop is an scf.for, and carries only what it changes.
// CHECK-LABEL: @counted
// CHECK: scf.for {{.*}} iter_args(%[[X:.*]] = %arg0) -> (tensor<4xf32>)
// CHECK: linalg.generic {{.*}} ins(%[[X]], %arg1
func.func @counted(%a: tensor<4xf32>, %b: tensor<4xf32>, %n: tensor<i32>) -> tensor<4xf32> {
  %zero = "stablehlo.constant"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
  %r:4 = "stablehlo.while"(%zero, %n, %a, %b) ({
  ^bb0(%i: tensor<i32>, %end: tensor<i32>, %x: tensor<4xf32>, %y: tensor<4xf32>):
    %0 = "stablehlo.compare"(%i, %end) <{comparison_direction = #stablehlo<comparison_direction LT>}> : (tensor<i32>, tensor<i32>) -> tensor<i1>
    "stablehlo.return"(%0) : (tensor<i1>) -> ()
  }, {
  ^bb0(%i: tensor<i32>, %end: tensor<i32>, %x: tensor<4xf32>, %y: tensor<4xf32>):
    %one = "stablehlo.constant"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
    %0 = "stablehlo.add"(%i, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32>
    %1 = "stablehlo.add"(%x, %y) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
    "stablehlo.return"(%0, %end, %1, %y) : (tensor<i32>, tensor<i32>, tensor<4xf32>, tensor<4xf32>) -> ()
  }) : (tensor<i32>, tensor<i32>, tensor<4xf32>, tensor<4xf32>) -> (tensor<i32>, tensor<i32>, tensor<4xf32>, tensor<4xf32>)
  return %r#2 : tensor<4xf32>
}

// -----

// A row is looked up with a clamped index, and its columns follow a loop.
// CHECK-LABEL: @lookup
// CHECK: arith.minsi
// CHECK: %[[COLUMN:.*]] = linalg.index 1
// CHECK: %[[CELL:.*]] = tensor.extract %arg0[%{{.*}}, %[[COLUMN]]]
// CHECK-NEXT: linalg.yield %[[CELL]]
func.func @lookup(%table: tensor<64x8xf32>, %rows: tensor<5x1xi32>) -> tensor<5x8xf32> {
  %0 = "stablehlo.gather"(%table, %rows) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 8>}> : (tensor<64x8xf32>, tensor<5x1xi32>) -> tensor<5x8xf32>
  return %0 : tensor<5x8xf32>
}

// -----

// CHECK-LABEL: @wrappers
// CHECK: math.erf
// CHECK: math.absf
// CHECK-NOT: func.func private
func.func @wrappers(%a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "stablehlo.tuple"(%a, %b) : (tensor<4xf32>, tensor<4xf32>) -> tuple<tensor<4xf32>, tensor<4xf32>>
  %1 = "stablehlo.get_tuple_element"(%0) <{index = 1 : i32}> : (tuple<tensor<4xf32>, tensor<4xf32>>) -> tensor<4xf32>
  %2 = "stablehlo.optimization_barrier"(%1) : (tensor<4xf32>) -> tensor<4xf32>
  %3 = "stablehlo.custom_call"(%2) <{call_target_name = "mhlo.erf"}> : (tensor<4xf32>) -> tensor<4xf32>
  %4 = "stablehlo.composite"(%3) <{name = "my.size", decomposition = @size}> : (tensor<4xf32>) -> tensor<4xf32>
  return %4 : tensor<4xf32>
}
func.func private @size(%a: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "stablehlo.map"(%a) <{dimensions = array<i64: 0>}> ({
  ^bb0(%x: tensor<f32>):
    %1 = "stablehlo.abs"(%x) : (tensor<f32>) -> tensor<f32>
    "stablehlo.return"(%1) : (tensor<f32>) -> ()
  }) : (tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// Stock MLIR finds no callee from inside an unregistered op that has one region.
// CHECK-LABEL: @call_in_combiner
// CHECK: linalg.generic {{.*}} ins(%arg0 : tensor<4xf32>) {{.*}}redist.associative
// CHECK-NEXT: ^bb0
// CHECK-NEXT: arith.maximumf
func.func @call_in_combiner(%a: tensor<4xf32>, %least: tensor<f32>) -> tensor<f32> {
  %0 = "stablehlo.reduce"(%a, %least) <{dimensions = array<i64: 0>}> ({
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    %1 = func.call @larger(%x, %y) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    "stablehlo.return"(%1) : (tensor<f32>) -> ()
  }) : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @larger(%x: tensor<f32>, %y: tensor<f32>) -> tensor<f32> {
  %0 = "stablehlo.maximum"(%x, %y) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// -----

// A neutral initial value lets any body run in blocks: here 64 cells are 8 blocks of 8.
// CHECK-LABEL: @neutral_for_its_body
// CHECK: "redist.reshape"(%arg0) : (tensor<64xf32>) -> tensor<8x8xf32>
func.func @neutral_for_its_body(%a: tensor<64xf32>) -> tensor<64xf32> {
  %least = "stablehlo.constant"() <{value = dense<0xFF800000> : tensor<f32>}> : () -> tensor<f32>
  %0 = "stablehlo.reduce_window"(%a, %least) <{padding = dense<[[63, 0]]> : tensor<1x2xi64>, window_dimensions = array<i64: 64>}> ({
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    %1 = "stablehlo.exponential"(%x) : (tensor<f32>) -> tensor<f32>
    %2 = "stablehlo.exponential"(%y) : (tensor<f32>) -> tensor<f32>
    %3 = "stablehlo.add"(%1, %2) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %4 = "stablehlo.log"(%3) : (tensor<f32>) -> tensor<f32>
    "stablehlo.return"(%4) : (tensor<f32>) -> ()
  }) : (tensor<64xf32>, tensor<f32>) -> tensor<64xf32>
  return %0 : tensor<64xf32>
}
