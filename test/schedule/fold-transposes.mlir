// RUN: redist-opt --redist-pipeline --redist-fold-transposes %s | FileCheck %s

// CHECK-LABEL: @transpose
// CHECK-NOT: linalg.generic
// CHECK: "redist.all_to_all"(%arg0) {redist.order = array<i64: 1, 0>
// CHECK-NEXT: return
func.func @transpose(%x: tensor<64x32xf32> {redist.layout = "[64{m}, 32] mesh(m=4)"})
    -> (tensor<32x64xf32> {redist.layout = "[32{m}, 64] mesh(m=4)"}) {
  %room = tensor.empty() : tensor<32x64xf32>
  %t = linalg.transpose ins(%x : tensor<64x32xf32>) outs(%room : tensor<32x64xf32>)
      permutation = [1, 0]
  return %t : tensor<32x64xf32>
}
