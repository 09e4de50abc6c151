// RUN: redist-opt --redist-import --redist-merge-rolls %s | FileCheck %s

!u = tensor<8x8xf32>
// CHECK: #[[CORNER:.*]] = affine_map<(d0, d1) -> (d0 + 1, d1 + 2)>
// CHECK-LABEL: @diagonal
// CHECK: %[[BOTH:.*]] = "redist.extend"(%arg0) {high = array<i64: 1, 2>, low = array<i64: 0, 0>, periodic = array<i64: 0>}
// CHECK-NOT: redist.extend
// CHECK: indexing_maps = [#[[CORNER]], {{.*}} ins(%[[BOTH]] : tensor<9x10xf32>)
func.func @diagonal(%u: !u) -> !u {
  %tall = "redist.extend"(%u) {low = array<i64: 0, 0>, high = array<i64: 1, 0>,
                               periodic = array<i64: 0>} : (!u) -> tensor<9x8xf32>
  %up = tensor.extract_slice %tall[1, 0] [8, 8] [1, 1] : tensor<9x8xf32> to !u
  %wide = "redist.extend"(%up) {low = array<i64: 0, 0>, high = array<i64: 0, 2>}
      : (!u) -> tensor<8x10xf32>
  %left = tensor.extract_slice %wide[0, 2] [8, 8] [1, 1] : tensor<8x10xf32> to !u
  return %left : !u
}

// The zeros of the second border replace cells that the first has brought round.
// CHECK-LABEL: @same_dimension
// CHECK-COUNT-2: redist.extend
func.func @same_dimension(%u: !u) -> !u {
  %tall = "redist.extend"(%u) {low = array<i64: 0, 0>, high = array<i64: 1, 0>,
                               periodic = array<i64: 0>} : (!u) -> tensor<9x8xf32>
  %up = tensor.extract_slice %tall[1, 0] [8, 8] [1, 1] : tensor<9x8xf32> to !u
  %again = "redist.extend"(%up) {low = array<i64: 0, 0>, high = array<i64: 1, 0>}
      : (!u) -> tensor<9x8xf32>
  %twice = tensor.extract_slice %again[1, 0] [8, 8] [1, 1] : tensor<9x8xf32> to !u
  return %twice : !u
}
