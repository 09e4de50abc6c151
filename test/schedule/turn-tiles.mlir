// RUN: redist-opt --redist-pipeline --redist-match-products --redist-turn-tiles %s | FileCheck %s

// CHECK-LABEL: @carried
// CHECK: scf.for {{.*}} -> (tensor<3x512xf32
// CHECK: return {{.*}} tensor<512x3xf32
func.func @carried(%x: tensor<1024x3xf32> {redist.layout = "[1024{m}, 3] mesh(m=2)"}, %trips: index)
    -> tensor<1024x3xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %y = scf.for %i = %c0 to %trips step %c1 iter_args(%u = %x) -> tensor<1024x3xf32> {
    %next = arith.mulf %u, %u : tensor<1024x3xf32>
    scf.yield %next : tensor<1024x3xf32>
  }
  return %y : tensor<1024x3xf32>
}

// CHECK-LABEL: @factor_of_a_product
// CHECK: scf.for {{.*}} -> (tensor<512x12xf32
func.func @factor_of_a_product(%x: tensor<1024x12xf32> {redist.layout = "[1024{m}, 12] mesh(m=2)"},
                               %w: tensor<12x12xf32>, %trips: index) -> tensor<1024x12xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %y = scf.for %i = %c0 to %trips step %c1 iter_args(%u = %x) -> tensor<1024x12xf32> {
    %next = linalg.matmul ins(%u, %w : tensor<1024x12xf32>, tensor<12x12xf32>)
        outs(%x : tensor<1024x12xf32>) -> tensor<1024x12xf32>
    scf.yield %next : tensor<1024x12xf32>
  }
  return %y : tensor<1024x12xf32>
}
