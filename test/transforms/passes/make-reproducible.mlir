// RUN: redist-opt --redist-import --redist-make-reproducible %s | FileCheck %s

// CHECK: attributes {redist.reproducible}
// CHECK-LABEL: @floats
// CHECK: ins(%arg0 : tensor<8x8xf32>) outs(%{{.*}} : tensor<8xf32>) attrs = {redist.tree = "sum"}
// CHECK: outs(%arg1 : tensor<f32>) attrs = {redist.tree = "sum"}
func.func @floats(%x: tensor<8x8xf32>, %start: tensor<f32>) -> tensor<f32> {
  %0 = linalg.reduce {arith.addf} ins(%x : tensor<8x8xf32>) outs(%start : tensor<f32>) dimensions = [0, 1]
  return %0 : tensor<f32>
}

// CHECK-LABEL: @integers
// CHECK-NOT: redist.tree
func.func @integers(%x: tensor<8xi32>, %start: tensor<i32>) -> tensor<i32> {
  %0 = linalg.reduce {arith.addi} ins(%x : tensor<8xi32>) outs(%start : tensor<i32>) dimensions = [0]
  return %0 : tensor<i32>
}
