// RUN: redist-opt --redist-import --redist-place-shifts %s | FileCheck %s

// CHECK-LABEL: @split_where_it_moves
// CHECK: "redist.shift"(%{{.*}}, %arg0, {{.*}}) {periodic = array<i64: 0>}
// CHECK-NOT: linalg.generic
func.func @split_where_it_moves(%x: tensor<65536xf32> {redist.layout = "[65536{a}] mesh(a=4)"},
                                %k: index) -> tensor<65536xf32> {
  %two = tensor.concat dim(0) %x, %x : (tensor<65536xf32>, tensor<65536xf32>) -> tensor<131072xf32>
  %y = tensor.extract_slice %two[%k] [65536] [1] : tensor<131072xf32> to tensor<65536xf32>
  return %y : tensor<65536xf32>
}

// Each rank has its own part of every row, and a lookup can be fused.
// CHECK-LABEL: @split_elsewhere
// CHECK-NOT: redist.shift
// CHECK: tensor.extract %arg0
func.func @split_elsewhere(%x: tensor<8x65536xf32> {redist.layout = "[8, 65536{a}] mesh(a=4)"},
                           %k: index) -> tensor<65536xf32> {
  %y = tensor.extract_slice %x[%k, 0] [1, 65536] [1, 1] : tensor<8x65536xf32> to tensor<65536xf32>
  return %y : tensor<65536xf32>
}

// CHECK-LABEL: @small
// CHECK-NOT: redist.shift
// CHECK: tensor.extract %arg0
func.func @small(%x: tensor<65536xf32> {redist.layout = "[65536{a}] mesh(a=4)"}, %k: index)
    -> tensor<16xf32> {
  %y = tensor.extract_slice %x[%k] [16] [1] : tensor<65536xf32> to tensor<16xf32>
  return %y : tensor<16xf32>
}
