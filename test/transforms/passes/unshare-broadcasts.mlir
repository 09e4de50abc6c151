// RUN: redist-opt --redist-import --redist-unshare-broadcasts %s | FileCheck %s

!m = tensor<8x8xf32>
// CHECK-LABEL: @two_readers
// CHECK-COUNT-2: ins(%arg0 : tensor<8xf32>)
// CHECK: math.exp
func.func @two_readers(%v: tensor<8xf32>) -> (!m, !m) {
  %empty = tensor.empty() : !m
  %wide = linalg.broadcast ins(%v : tensor<8xf32>) outs(%empty : !m) dimensions = [0]
  %0 = math.exp %wide : !m
  %1 = math.sin %wide : !m
  return %0, %1 : !m, !m
}
