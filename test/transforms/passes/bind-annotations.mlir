// RUN: redist-opt --redist-bind-annotations %s | FileCheck %s

!v = tensor<8xf32>
// CHECK: @ports(%arg0: tensor<8xf32> {redist.layout = "[8{x}] mesh(x=2)"})
// CHECK-SAME: -> (tensor<8xf32> {redist.layout = "[8] mesh(x=2)"})
func.func @ports(%x: !v) -> !v {
  %0 = "redist.annotate"(%x) {layout = "[8{x}] mesh(x=2)"} : (!v) -> !v
  %1 = "redist.annotate"(%0) {layout = "[8] mesh(x=2)"} : (!v) -> !v
  return %1 : !v
}

// Every reader starts from the producer's layout, even one that comes before the annotation.
// CHECK-LABEL: @producer
// CHECK: %[[MADE:.*]] = "redist.annotate"
// CHECK-NEXT: "redist.reshape"(%[[MADE]])
func.func @producer(%x: tensor<2x4xf32>) -> (!v, tensor<4x2xf32>) {
  %0 = "redist.reshape"(%x) : (tensor<2x4xf32>) -> !v
  %1 = "redist.reshape"(%0) : (!v) -> tensor<4x2xf32>
  %2 = "redist.annotate"(%0) {layout = "[8{x}] mesh(x=2)", producer} : (!v) -> !v
  return %2, %1 : !v, tensor<4x2xf32>
}
