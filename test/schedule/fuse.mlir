// RUN: redist-opt --redist-pipeline --redist-fuse %s | FileCheck %s

// The square has one reader. Two kernels read the exponential, so it is stored.
// CHECK-LABEL: @softmax
// CHECK: linalg.generic {{.*}}redist.fused
// CHECK-NEXT: ^bb0
// CHECK-NEXT: arith.mulf
// CHECK-NOT: redist.fused
// CHECK: math.exp
func.func @softmax(%x: tensor<8x64xf32> {redist.layout = "[8{m}, 64] mesh(m=2)"})
    -> (tensor<8x64xf32>, tensor<8xf32>) {
  %s = arith.mulf %x, %x : tensor<8x64xf32>
  %e = math.exp %s : tensor<8x64xf32>
  %sum = "redist.fold"(%e) {combiner = "sum", dimensions = array<i64: 1>, layout = "[8{m}] mesh(m=2)"}
      : (tensor<8x64xf32>) -> tensor<8xf32>
  %y = math.sqrt %e : tensor<8x64xf32>
  return %y, %sum : tensor<8x64xf32>, tensor<8xf32>
}

// Both results come from one pass over the three arguments.
// CHECK-LABEL: @momentum
// CHECK: redist.fused
// CHECK: arith.addf
// CHECK: redist.fused
// CHECK: arith.subf
// CHECK: %[[BOTH:.*]]:2 = linalg.generic
// CHECK: return %[[BOTH]]#1, %[[BOTH]]#0
func.func @momentum(%p: tensor<65536xf32> {redist.layout = "[65536{m}] mesh(m=2)"},
                    %m: tensor<65536xf32>, %g: tensor<65536xf32>)
    -> (tensor<65536xf32>, tensor<65536xf32>) {
  %moved = arith.addf %m, %g : tensor<65536xf32>
  %next = arith.subf %p, %moved : tensor<65536xf32>
  return %next, %moved : tensor<65536xf32>, tensor<65536xf32>
}
