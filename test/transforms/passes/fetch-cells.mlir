// RUN: redist-opt --redist-fetch-cells %s | FileCheck %s

// CHECK-LABEL: @one_cell
// CHECK: %[[CELL:.*]] = linalg.generic
// CHECK: tensor.extract %arg0[%arg1]
// CHECK: tensor.extract %[[CELL]][] : tensor<f32>
func.func @one_cell(%a: tensor<1000xf32>, %i: index) -> f32 {
  %0 = tensor.extract %a[%i] : tensor<1000xf32>
  return %0 : f32
}
