// RUN: own-pass-manager %s "" | FileCheck %s
// RUN: redist-opt --redist-rule='op=scale rule="ij, j -> ij"' --redist-pipeline %s | FileCheck %s

// CHECK-LABEL: func.func @scaled
// CHECK-NEXT:  "redist.call"{{.*}} rule = "ij, j -> ij"{{.*}} -> tensor<4x4xf32, "[8{x}, 4] mesh(x=2)">
// CHECK-NEXT:  "redist.call"{{.*}} rule = "i_, _ -> i_"
// CHECK-NEXT:  return
!t = tensor<8x4xf32>
func.func private @scale(!t, tensor<4xf32>) -> !t
func.func @scaled(%x: !t {redist.layout = "[8{x}, 4] mesh(x=2)"}, %s: tensor<4xf32>) -> !t {
  %0 = call @scale(%x, %s) : (!t, tensor<4xf32>) -> !t
  %1 = call @scale(%0, %s) {redist.rule = "i_, _ -> i_"} : (!t, tensor<4xf32>) -> !t
  return %1 : !t
}
