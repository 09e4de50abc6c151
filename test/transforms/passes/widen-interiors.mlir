// RUN: redist-opt --redist-import --redist-widen-interiors %s | FileCheck %s

!u = tensor<32xf32>
!inner = tensor<30xf32>
!padded = tensor<34xf32>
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

// Each padded array is only a halo of the next stencil.
// CHECK-LABEL: @padded_layers
// CHECK-NOT: arith.select
// CHECK: return
func.func @padded_layers(%u: !u) -> !u {
  %zero = arith.constant 0.0 : f32
  %p = tensor.pad %u low[1] high[1] { ^bb0(%i: index): tensor.yield %zero : f32 } : !u to !padded
  %a = tensor.extract_slice %p[0] [32] [1] : !padded to !u
  %b = tensor.extract_slice %p[2] [32] [1] : !padded to !u
  %v = arith.addf %a, %b : !u
  %q = tensor.pad %v low[1] high[1] { ^bb0(%i: index): tensor.yield %zero : f32 } : !u to !padded
  %c = tensor.extract_slice %q[0] [32] [1] : !padded to !u
  %d = tensor.extract_slice %q[2] [32] [1] : !padded to !u
  %w = arith.addf %c, %d : !u
  return %w : !u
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
