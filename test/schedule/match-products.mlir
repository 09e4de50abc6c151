// RUN: redist-opt --redist-pipeline --redist-simplify-tiles --redist-match-products %s \
// RUN:   | FileCheck %s

// The transpose becomes strides, and the zeros are never written.
// CHECK-LABEL: @turned
// CHECK: linalg.generic {{.*}} ins(%arg0, %arg1 : {{.*}}redist.from_zero, redist.product
// CHECK-NOT: linalg.generic
func.func @turned(%x: tensor<128x64xf32> {redist.layout = "[128{m}, 64] mesh(m=2)"},
                  %w: tensor<96x64xf32> {redist.layout = "[96, 64] mesh(m=2)"})
    -> tensor<128x96xf32> {
  %room = tensor.empty() : tensor<64x96xf32>
  %t = linalg.transpose ins(%w : tensor<96x64xf32>) outs(%room : tensor<64x96xf32>)
      permutation = [1, 0]
  %zero = arith.constant dense<0.0> : tensor<128x96xf32>
  %y = linalg.matmul ins(%x, %t : tensor<128x64xf32>, tensor<64x96xf32>)
                     outs(%zero : tensor<128x96xf32>) -> tensor<128x96xf32>
  return %y : tensor<128x96xf32>
}
