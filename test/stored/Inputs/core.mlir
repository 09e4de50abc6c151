#map = affine_map<(d0, d1) -> (d0 mod 4611686018427387904, d1)>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
#map2 = affine_map<(d0, d1) -> (d0 + 2, d1)>
#map3 = affine_map<(d0, d1) -> (d0, d1 mod 4611686018427387904)>
#map4 = affine_map<(d0) -> (d0, 0)>
#map5 = affine_map<(d0) -> (d0)>
#map6 = affine_map<(d0, d1) -> (d0)>
#map7 = affine_map<(d0, d1) -> (d1)>
module @jit_f attributes {mhlo.num_partitions = 2 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<8x6xf32> {redist.layout = "[8{x}, 6] mesh(x=2)"}, %arg1: tensor<8x6xi32> {redist.layout = "[8{x}, 6] mesh(x=2)"}) -> (tensor<8x6xf32> {jax.result_info = "result[0]", redist.layout = "[8{x}, 6] mesh(x=2)"}, tensor<8x6xf32> {jax.result_info = "result[1]", redist.layout = "[8{x}, 6] mesh(x=2)"}, tensor<8x6xf32> {jax.result_info = "result[2]", redist.layout = "[8{x}, 6] mesh(x=2)"}, tensor<8x3xcomplex<f32>> {jax.result_info = "result[3]", redist.layout = "[8{x}, 3] mesh(x=2)"}, tensor<6xf32> {jax.result_info = "result[4]", redist.layout = "[6] mesh(x=2)"}) {
    %c8_i32 = arith.constant 8 : i32
    %cst = arith.constant 0.000000e+00 : f32
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c0_i32 = arith.constant 0 : i32
    %c3 = arith.constant 3 : index
    %0 = scf.for %arg2 = %c0 to %c3 step %c1 iter_args(%arg3 = %arg0) -> (tensor<8x6xf32>) {
      %20 = tensor.empty() : tensor<6x6xf32>
      %21 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg3 : tensor<8x6xf32>) outs(%20 : tensor<6x6xf32>) {
      ^bb0(%in: f32, %out: f32):
        linalg.yield %in : f32
      } -> tensor<6x6xf32>
      %22 = linalg.generic {indexing_maps = [#map2, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg3 : tensor<8x6xf32>) outs(%20 : tensor<6x6xf32>) {
      ^bb0(%in: f32, %out: f32):
        linalg.yield %in : f32
      } -> tensor<6x6xf32>
      %23 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%21, %22 : tensor<6x6xf32>, tensor<6x6xf32>) outs(%20 : tensor<6x6xf32>) {
      ^bb0(%in: f32, %in_0: f32, %out: f32):
        %25 = arith.addf %in, %in_0 : f32
        linalg.yield %25 : f32
      } -> tensor<6x6xf32>
      %24 = "redist.insert"(%arg3, %23, %c1, %c0) : (tensor<8x6xf32>, tensor<6x6xf32>, index, index) -> tensor<8x6xf32>
      scf.yield %24 : tensor<8x6xf32>
    }
    %1:2 = "redist.sort"(%arg1, %arg0) {comparator = @precedes_0, dimension = 0 : i64, operandSegmentSizes = array<i32: 1, 1, 0, 0, 0, 0, 0, 0>, resultSegmentSizes = array<i32: 1, 1, 0, 0, 0, 0, 0, 0>} : (tensor<8x6xi32>, tensor<8x6xf32>) -> (tensor<8x6xi32>, tensor<8x6xf32>)
    %2 = tensor.empty() : tensor<8x1xi32>
    %3 = linalg.generic {indexing_maps = [#map3, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg1 : tensor<8x6xi32>) outs(%2 : tensor<8x1xi32>) {
    ^bb0(%in: i32, %out: i32):
      linalg.yield %in : i32
    } -> tensor<8x1xi32>
    %4 = tensor.empty() : tensor<8xi32>
    %5 = linalg.generic {indexing_maps = [#map4, #map5], iterator_types = ["parallel"]} ins(%3 : tensor<8x1xi32>) outs(%4 : tensor<8xi32>) {
    ^bb0(%in: i32, %out: i32):
      linalg.yield %in : i32
    } -> tensor<8xi32>
    %6 = tensor.empty() : tensor<8xi1>
    %7 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel"]} ins(%5 : tensor<8xi32>) outs(%6 : tensor<8xi1>) {
    ^bb0(%in: i32, %out: i1):
      %20 = arith.cmpi slt, %in, %c0_i32 : i32
      linalg.yield %20 : i1
    } -> tensor<8xi1>
    %8 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel"]} ins(%5 : tensor<8xi32>) outs(%4 : tensor<8xi32>) {
    ^bb0(%in: i32, %out: i32):
      %20 = arith.addi %in, %c8_i32 : i32
      linalg.yield %20 : i32
    } -> tensor<8xi32>
    %9 = linalg.generic {indexing_maps = [#map5, #map5, #map5, #map5], iterator_types = ["parallel"]} ins(%7, %8, %5 : tensor<8xi1>, tensor<8xi32>, tensor<8xi32>) outs(%4 : tensor<8xi32>) {
    ^bb0(%in: i1, %in_0: i32, %in_1: i32, %out: i32):
      %20 = arith.select %in, %in_0, %in_1 : i32
      linalg.yield %20 : i32
    } -> tensor<8xi32>
    %10 = linalg.generic {indexing_maps = [#map6, #map1], iterator_types = ["parallel", "parallel"]} ins(%9 : tensor<8xi32>) outs(%2 : tensor<8x1xi32>) {
    ^bb0(%in: i32, %out: i32):
      linalg.yield %in : i32
    } -> tensor<8x1xi32>
    %11 = tensor.empty() : tensor<8xi64>
    %12 = linalg.generic {indexing_maps = [#map4, #map5], iterator_types = ["parallel"]} ins(%10 : tensor<8x1xi32>) outs(%11 : tensor<8xi64>) {
    ^bb0(%in: i32, %out: i64):
      %20 = arith.extsi %in : i32 to i64
      linalg.yield %20 : i64
    } -> tensor<8xi64>
    %13 = "redist.index_update"(%arg0, %arg0, %12) {combiner = @combine_1, dimensions = array<i64: -1, 1>, index_dimensions = array<i64: 0>} : (tensor<8x6xf32>, tensor<8x6xf32>, tensor<8xi64>) -> tensor<8x6xf32>
    %14 = tensor.empty() : tensor<8x4xf32>
    %15 = linalg.generic {indexing_maps = [#map3, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<8x6xf32>) outs(%14 : tensor<8x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<8x4xf32>
    %16 = "redist.fft"(%15) {dimension = 1 : i64, kind = "real"} : (tensor<8x4xf32>) -> tensor<8x3xcomplex<f32>>
    %17 = tensor.empty() : tensor<6xf32>
    %18 = linalg.generic {indexing_maps = [#map5], iterator_types = ["parallel"]} outs(%17 : tensor<6xf32>) {
    ^bb0(%out: f32):
      linalg.yield %cst : f32
    } -> tensor<6xf32>
    %19 = linalg.generic {indexing_maps = [#map1, #map7], iterator_types = ["reduction", "parallel"]} ins(%arg0 : tensor<8x6xf32>) outs(%18 : tensor<6xf32>) {
    ^bb0(%in: f32, %out: f32):
      %20 = arith.addf %out, %in : f32
      linalg.yield %20 : f32
    } -> tensor<6xf32>
    return %0, %1#1, %13, %16, %19 : tensor<8x6xf32>, tensor<8x6xf32>, tensor<8x6xf32>, tensor<8x3xcomplex<f32>>, tensor<6xf32>
  }
  func.func private @precedes_0(%arg0: i32, %arg1: i32, %arg2: f32, %arg3: f32) -> i1 {
    %0 = arith.cmpi slt, %arg0, %arg1 : i32
    return %0 : i1
  }
  func.func private @combine_1(%arg0: f32, %arg1: f32) -> f32 {
    %0 = arith.addf %arg0, %arg1 : f32
    return %0 : f32
  }
}

