// RUN: redist-opt --redist-fill-splats %s | FileCheck %s

// CHECK-LABEL: @constants
// CHECK-NOT: dense<2.0
// CHECK: linalg.generic
// CHECK: arith.constant dense<[1.{{.*}}, 2.{{.*}}]>
func.func @constants() -> (tensor<8xf32> {redist.layout = "[8{x}] mesh(x=2)"}, tensor<2xf32>) {
  %0 = arith.constant dense<2.0> : tensor<8xf32>
  %1 = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  return %0, %1 : tensor<8xf32>, tensor<2xf32>
}
