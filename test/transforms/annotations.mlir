// RUN: redist-opt --redist-propagate --redist-partition --split-input-file %s | FileCheck %s

// Each annotation in a chain is honoured, and each step knows its line.
// CHECK: module attributes {redist.version = 2 : i64}
// CHECK-LABEL: @chain(%arg0: tensor<2x8xf32, "[8{x}, 8] mesh(x=4)">) -> tensor<8x8xf32, "[8, 8] mesh(x=4)">
func.func @chain(%x: tensor<8x8xf32> {redist.layout = "[8{x}, 8] mesh(x=4)"}) -> tensor<8x8xf32> {
  // CHECK-NEXT: "redist.all_to_all"(%arg0) {redist.source = "{{.*}}annotations.mlir:[[#@LINE+1]]"}
  %0 = "redist.annotate"(%x) {layout = "[8, 8{x}] mesh(x=4)"} : (tensor<8x8xf32>) -> tensor<8x8xf32>
  // CHECK-NEXT: "redist.all_gather"
  %1 = "redist.annotate"(%0) {layout = "[8, 8] mesh(x=4)"} : (tensor<8x8xf32>) -> tensor<8x8xf32>
  // CHECK-NEXT: return
  return %1 : tensor<8x8xf32>
}

// -----

// The smaller tile is cut from the larger, whichever is asked for first.
// CHECK-LABEL: @shared
// CHECK-NEXT: %[[ALL:.*]] = "redist.all_gather"(%arg0)
// CHECK-NEXT: %[[PART:.*]] = "redist.slice"(%[[ALL]])
// CHECK-NEXT: return %[[PART]], %[[ALL]], %[[ALL]]
func.func @shared(%x: tensor<8x8xf32> {redist.layout = "[8{x}, 8] mesh(x=4)"})
    -> (tensor<8x8xf32> {redist.layout = "[8, 8{x}] mesh(x=4)"},
        tensor<8x8xf32> {redist.layout = "[8, 8] mesh(x=4)"},
        tensor<8x8xf32> {redist.layout = "[8, 8] mesh(x=4)"}) {
  return %x, %x, %x : tensor<8x8xf32>, tensor<8x8xf32>, tensor<8x8xf32>
}

// -----

// A pending sum is made from a plain array by keeping it on one rank of each group.
// CHECK-LABEL: @make_pending
// CHECK: "redist.local_index"({{.*}}layout = "[1{x}] mesh(x=4)"
// CHECK: arith.constant -0.0
// CHECK: return {{.*}} partial(x: sum)
func.func @make_pending(%x: tensor<8xf32> {redist.layout = "[8] mesh(x=4)"})
    -> (tensor<8xf32> {redist.layout = "[8] mesh(x=4) partial(x: sum)"}) {
  return %x : tensor<8xf32>
}

// -----

// CHECK-LABEL: @refresh
// CHECK-NEXT: "redist.update_halo"(%arg0)
func.func @refresh(%x: tensor<8xf32>) -> tensor<8xf32> {
  %0 = "redist.update_halo"(%x) {layout = "[8{x} halo(1,1)] mesh(x=2)"} : (tensor<8xf32>) -> tensor<8xf32>
  return %0 : tensor<8xf32>
}

// -----

// CHECK-LABEL: @no_mesh(%arg0: tensor<4xf32, "[4] mesh(world=1)">, %arg1: i32)
func.func @no_mesh(%x: tensor<4xf32>, %n: i32) -> (tensor<4xf32>, i32) {
  return %x, %n : tensor<4xf32>, i32
}
