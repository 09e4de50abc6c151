// RUN: redist-opt --redist-simplify-tiles %s | FileCheck %s

// CHECK-NOT: dense<
// CHECK: linalg.generic
// CHECK-NOT: "redist.all_gather"
// CHECK: return
!part = tensor<4xf32, "[8{m}] mesh(m=2)">
!whole = tensor<8xf32, "[8] mesh(m=2)">
module attributes {redist.version = 2} {
  func.func @splat(%x: !part) -> !whole {
    %unread = "redist.all_gather"(%x) : (!part) -> !whole
    %twos = arith.constant dense<2.0> : !whole
    return %twos : !whole
  }
}
