// RUN: redist-opt --redist-pipeline --redist-order-loops %s | FileCheck %s

// CHECK-LABEL: @sum_rows
// CHECK: "reduction"{{.*}}redist.lanes = {{[0-9]+}} : i64, redist.loops = array<i64: 0, 1>
func.func @sum_rows(%x: tensor<64x1024xf32> {redist.layout = "[64{m}, 1024] mesh(m=2)"},
                    %start: tensor<64xf32>) -> tensor<64xf32> {
  %y = linalg.reduce {arith.addf} ins(%x : tensor<64x1024xf32>) outs(%start : tensor<64xf32>)
      dimensions = [1]
  return %y : tensor<64xf32>
}

// CHECK-LABEL: @short_rows
// CHECK: "reduction"{{.*}}redist.lanes = 32 : i64, redist.loops = array<i64: 1, 0>
// CHECK: "parallel"]{{.*}}redist.lanes = 32 : i64, redist.loops = array<i64: 1, 0>
func.func @short_rows(%x: tensor<512x10xf32> {redist.layout = "[512{m}, 10] mesh(m=2)"},
                      %start: tensor<512xf32>) -> (tensor<512xf32>, tensor<512x10xf32>) {
  %y = linalg.reduce {arith.maximumf} ins(%x : tensor<512x10xf32>) outs(%start : tensor<512xf32>)
      dimensions = [1]
  %e = math.exp %x : tensor<512x10xf32>
  return %y, %e : tensor<512xf32>, tensor<512x10xf32>
}

// CHECK-LABEL: @transpose
// CHECK: linalg.generic {{.*}}redist.across
func.func @transpose(%x: tensor<512x512xf32> {redist.layout = "[512{m}, 512] mesh(m=2)"})
    -> (tensor<512x512xf32> {redist.layout = "[512, 512{m}] mesh(m=2)"}) {
  %room = tensor.empty() : tensor<512x512xf32>
  %t = linalg.transpose ins(%x : tensor<512x512xf32>) outs(%room : tensor<512x512xf32>)
      permutation = [1, 0]
  return %t : tensor<512x512xf32>
}

// CHECK-LABEL: @argmax
// CHECK: redist.lanes = 32 {{.*}}redist.position = 1
func.func @argmax(%x: tensor<4x1024xf32> {redist.layout = "[4, 1024{m}] mesh(m=2)"},
                  %least: tensor<4xf32>, %none: tensor<4xindex>) -> tensor<4xindex> {
  %places = tensor.generate {
  ^bb0(%i: index, %j: index):
    tensor.yield %j : index
  } : tensor<4x1024xindex>
  %best:2 = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"], redist.associative}
      ins(%x, %places : tensor<4x1024xf32>, tensor<4x1024xindex>)
      outs(%least, %none : tensor<4xf32>, tensor<4xindex>) {
  ^bb0(%new: f32, %place: index, %kept: f32, %kept_place: index):
    %wins = arith.cmpf ogt, %new, %kept : f32
    %value = arith.select %wins, %new, %kept : f32
    %where = arith.select %wins, %place, %kept_place : index
    linalg.yield %value, %where : f32, index
  } -> (tensor<4xf32>, tensor<4xindex>)
  return %best#1 : tensor<4xindex>
}
