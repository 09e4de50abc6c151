// RUN: redist-opt --redist-pipeline --redist-order-loops %s | FileCheck %s

// CHECK-LABEL: @sum_rows
// CHECK: "reduction"{{.*}}redist.lanes = {{[0-9]+}} : i64, redist.loops = array<i64: 0, 1>
func.func @sum_rows(%x: tensor<64x1024xf32> {redist.layout = "[64{m}, 1024] mesh(m=2)"},
                    %start: tensor<64xf32>) -> tensor<64xf32> {
  %y = linalg.reduce {arith.addf} ins(%x : tensor<64x1024xf32>) outs(%start : tensor<64xf32>)
      dimensions = [1]
  return %y : tensor<64xf32>
}

// CHECK-LABEL: @transpose
// CHECK: linalg.generic {{.*}}redist.across
func.func @transpose(%x: tensor<512x512xf32> {redist.layout = "[512{m}, 512] mesh(m=2)"})
    -> (tensor<512x512xf32> {redist.layout = "[512, 512{m}] mesh(m=2)"}) {
  %room = tensor.empty() : tensor<512x512xf32>
  %t = linalg.transpose ins(%x : tensor<512x512xf32>) outs(%room : tensor<512x512xf32>)
      permutation = [1, 0]
  return %t : tensor<512x512xf32>
}
