// RUN: redist-opt --redist-import --redist-widen-interiors %s | FileCheck %s

!u = tensor<32xf32>
!inner = tensor<30xf32>
// CHECK-LABEL: @stencil
// CHECK: "redist.extend"(%arg0) {high = array<i64: 1>, low = array<i64: 1>}
// CHECK-NOT: tensor<30xf32>
// CHECK: arith.select
// CHECK-NOT: redist.insert
func.func @stencil(%u: !u) -> !u {
  %left = tensor.extract_slice %u[0] [30] [1] : !u to !inner
  %right = tensor.extract_slice %u[2] [30] [1] : !u to !inner
  %sum = arith.addf %left, %right : !inner
  %0 = tensor.insert_slice %sum into %u[1] [30] [1] : !inner into !u
  return %0 : !u
}

!n = tensor<32xi32>
// The added cells would be divisors of zero.
// CHECK-LABEL: @may_fault
// CHECK: redist.insert
func.func @may_fault(%u: !n) -> !n {
  %left = tensor.extract_slice %u[0] [30] [1] : !n to tensor<30xi32>
  %right = tensor.extract_slice %u[2] [30] [1] : !n to tensor<30xi32>
  %ratio = arith.divsi %left, %right : tensor<30xi32>
  %0 = tensor.insert_slice %ratio into %u[1] [30] [1] : tensor<30xi32> into !n
  return %0 : !n
}
