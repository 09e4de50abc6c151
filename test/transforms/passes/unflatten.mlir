// RUN: redist-opt --redist-import --redist-unflatten %s | FileCheck %s

!m = tensor<4x6xf32>
!v = tensor<24xf32>
// CHECK-LABEL: @columns
// CHECK-NOT: tensor<24xf32>
// CHECK: iterator_types = ["reduction", "reduction"]
func.func @columns(%x: !m {redist.layout = "[4, 6{a}] mesh(a=2)"}, %start: tensor<f32>) -> tensor<f32> {
  %flat = "redist.reshape"(%x) : (!m) -> !v
  %e = math.exp %flat : !v
  %0 = linalg.reduce {arith.addf} ins(%e : !v) outs(%start : tensor<f32>) dimensions = [0]
  return %0 : tensor<f32>
}

// Blocks of rows are blocks of the flat tensor as well.
// CHECK-LABEL: @rows
// CHECK: iterator_types = ["reduction"]
func.func @rows(%x: !m {redist.layout = "[4{a}, 6] mesh(a=2)"}, %start: tensor<f32>) -> tensor<f32> {
  %flat = "redist.reshape"(%x) : (!m) -> !v
  %0 = linalg.reduce {arith.addf} ins(%flat : !v) outs(%start : tensor<f32>) dimensions = [0]
  return %0 : tensor<f32>
}

// CHECK-LABEL: @in_order
// CHECK: iterator_types = ["reduction"]
func.func @in_order(%x: !m {redist.layout = "[4, 6{a}] mesh(a=2)"}, %start: tensor<f32>) -> tensor<f32> {
  %flat = "redist.reshape"(%x) : (!m) -> !v
  %0 = linalg.reduce {math.atan2} ins(%flat : !v) outs(%start : tensor<f32>) dimensions = [0]
  return %0 : tensor<f32>
}
