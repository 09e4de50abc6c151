// RUN: redist-opt --redist-merge-reshapes %s | FileCheck %s

// CHECK-LABEL: @coprime
// CHECK-NEXT: (tensor<2x7x9xf32>) -> tensor<2x63xf32>
// CHECK-NEXT: (tensor<2x63xf32>) -> tensor<2x9x7xf32>
func.func @coprime(%x: tensor<2x7x9xf32>) -> tensor<2x9x7xf32> {
  %0 = "redist.reshape"(%x) : (tensor<2x7x9xf32>) -> tensor<2x9x7xf32>
  return %0 : tensor<2x9x7xf32>
}

// CHECK-LABEL: @nested
// CHECK-NEXT: (tensor<8x3xf32>) -> tensor<2x12xf32>
func.func @nested(%x: tensor<8x3xf32>) -> tensor<2x12xf32> {
  %0 = "redist.reshape"(%x) : (tensor<8x3xf32>) -> tensor<2x12xf32>
  return %0 : tensor<2x12xf32>
}
