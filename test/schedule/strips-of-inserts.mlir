// RUN: redist-opt --redist-pipeline --redist-schedule %s | FileCheck %s

// The insert stays in the outer strips when inner ones take over the making of its destination.
// CHECK-COUNT-2: scf.execute_region
// CHECK: redist.strip_size
// CHECK: "redist.insert"{{.*}}redist.strip_loops
#all = affine_map<(i, j, k) -> (i, j, k)>
#kept = affine_map<(i, j, k) -> (i, j)>
func.func @nested(%x: tensor<64x65536x6xf32> {redist.layout = "[64{m}, 65536, 6] mesh(m=2)"},
                  %first: tensor<64x1xf32>) -> tensor<64xf32> {
  %zeros = arith.constant dense<0.0> : tensor<64x65536xf32>
  %e = math.exp %x : tensor<64x65536x6xf32>
  %sums = linalg.reduce {arith.addf} ins(%e : tensor<64x65536x6xf32>)
      outs(%zeros : tensor<64x65536xf32>) dimensions = [2]
  %spread = linalg.generic {indexing_maps = [#all, #kept, #kept],
                            iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%e, %sums : tensor<64x65536x6xf32>, tensor<64x65536xf32>)
      outs(%zeros : tensor<64x65536xf32>) {
  ^bb0(%cell: f32, %sum: f32, %most: f32):
    %share = arith.divf %cell, %sum : f32
    %next = arith.maximumf %share, %most : f32
    linalg.yield %next : f32
  } -> tensor<64x65536xf32>
  %changed = tensor.insert_slice %first into %spread[0, 0] [64, 1] [1, 1]
      : tensor<64x1xf32> into tensor<64x65536xf32>
  %none = arith.constant dense<0.0> : tensor<64xf32>
  %y = linalg.reduce {arith.addf} ins(%changed : tensor<64x65536xf32>) outs(%none : tensor<64xf32>)
      dimensions = [1]
  return %y : tensor<64xf32>
}
