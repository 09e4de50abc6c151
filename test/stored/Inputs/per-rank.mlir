#map = affine_map<(d0, d1) -> (d0 mod 4611686018427387904, d1)>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
#map2 = affine_map<(d0, d1) -> (d0 + 2, d1)>
#map3 = affine_map<(d0, d1) -> (d0, d1 mod 4611686018427387904)>
#map4 = affine_map<(d0) -> (d0, 0)>
#map5 = affine_map<(d0) -> (d0)>
#map6 = affine_map<(d0, d1) -> (d0)>
#map7 = affine_map<(d0, d1) -> (d1)>
module @jit_f attributes {mhlo.num_partitions = 2 : i32, mhlo.num_replicas = 1 : i32, redist.reproducible, redist.version = 1 : i64} {
  func.func public @main(%arg0: tensor<4x6xf32, "[8{x}, 6] mesh(x=2)">, %arg1: tensor<4x6xi32, "[8{x}, 6] mesh(x=2)">) -> (tensor<4x6xf32, "[8{x}, 6] mesh(x=2)"> {jax.result_info = "result[0]"}, tensor<4x6xf32, "[8{x}, 6] mesh(x=2)"> {jax.result_info = "result[1]"}, tensor<4x6xf32, "[8{x}, 6] mesh(x=2)"> {jax.result_info = "result[2]"}, tensor<4x3xcomplex<f32>, "[8{x}, 3] mesh(x=2)"> {jax.result_info = "result[3]"}, tensor<6xf32, "[6] mesh(x=2)"> {jax.result_info = "result[4]"}) {
    %c8_i32 = arith.constant 8 : i32
    %cst = arith.constant 0.000000e+00 : f32
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c0_i32 = arith.constant 0 : i32
    %c3 = arith.constant 3 : index
    %c6 = arith.constant 6 : index
    %0 = "redist.all_gather"(%arg0) {redist.source = "<stdin>:17"} : (tensor<4x6xf32, "[8{x}, 6] mesh(x=2)">) -> tensor<8x6xf32, "[8, 6] mesh(x=2)">
    %1 = scf.for %arg2 = %c0 to %c3 step %c1 iter_args(%arg3 = %0) -> (tensor<8x6xf32, "[8, 6] mesh(x=2)">) {
      %29 = "redist.exchange"(%arg3) {redist.source = "<stdin>:19"} : (tensor<8x6xf32, "[8, 6] mesh(x=2)">) -> tensor<10x6xf32, "[8 halo(1,1), 6] mesh(x=2)">
      %30 = "redist.empty"() : () -> tensor<8x6xf32, "[8, 6] mesh(x=2)">
      %31 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel"]} ins(%29 : tensor<10x6xf32, "[8 halo(1,1), 6] mesh(x=2)">) outs(%30 : tensor<8x6xf32, "[8, 6] mesh(x=2)">) {
      ^bb0(%in: f32, %out: f32):
        linalg.yield %in : f32
      } -> tensor<8x6xf32, "[8, 6] mesh(x=2)">
      %32 = "redist.empty"() : () -> tensor<8x6xf32, "[8, 6] mesh(x=2)">
      %33 = linalg.generic {indexing_maps = [#map2, #map1], iterator_types = ["parallel", "parallel"]} ins(%29 : tensor<10x6xf32, "[8 halo(1,1), 6] mesh(x=2)">) outs(%32 : tensor<8x6xf32, "[8, 6] mesh(x=2)">) {
      ^bb0(%in: f32, %out: f32):
        linalg.yield %in : f32
      } -> tensor<8x6xf32, "[8, 6] mesh(x=2)">
      %34 = "redist.empty"() : () -> tensor<8x6xf32, "[8, 6] mesh(x=2)">
      %35 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%31, %33 : tensor<8x6xf32, "[8, 6] mesh(x=2)">, tensor<8x6xf32, "[8, 6] mesh(x=2)">) outs(%34 : tensor<8x6xf32, "[8, 6] mesh(x=2)">) {
      ^bb0(%in: f32, %in_0: f32, %out: f32):
        %38 = arith.addf %in, %in_0 : f32
        linalg.yield %38 : f32
      } -> tensor<8x6xf32, "[8, 6] mesh(x=2)">
      %36 = "redist.empty"() : () -> tensor<8x6xf32, "[8, 6] mesh(x=2)">
      %37 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%35, %arg3 : tensor<8x6xf32, "[8, 6] mesh(x=2)">, tensor<8x6xf32, "[8, 6] mesh(x=2)">) outs(%36 : tensor<8x6xf32, "[8, 6] mesh(x=2)">) {
      ^bb0(%in: f32, %in_0: f32, %out: f32):
        %true = arith.constant true
        %c1_1 = arith.constant 1 : index
        %38 = linalg.index 0 : index
        %39 = arith.subi %38, %c1_1 : index
        %40 = arith.cmpi ult, %39, %c6 : index
        %41 = arith.andi %true, %40 : i1
        %42 = arith.select %41, %in, %in_0 : f32
        linalg.yield %42 : f32
      } -> tensor<8x6xf32, "[8, 6] mesh(x=2)">
      scf.yield %37 : tensor<8x6xf32, "[8, 6] mesh(x=2)">
    }
    %2 = "redist.all_to_all"(%arg1) {redist.source = "<stdin>:35"} : (tensor<4x6xi32, "[8{x}, 6] mesh(x=2)">) -> tensor<8x3xi32, "[8, 6{x}] mesh(x=2)">
    %3 = "redist.slice"(%0) {redist.source = "<stdin>:35"} : (tensor<8x6xf32, "[8, 6] mesh(x=2)">) -> tensor<8x3xf32, "[8, 6{x}] mesh(x=2)">
    %4:2 = "redist.sort"(%2, %3) {comparator = @precedes_0, dimension = 0 : i64, operandSegmentSizes = array<i32: 1, 1, 0, 0, 0, 0, 0, 0>, resultSegmentSizes = array<i32: 1, 1, 0, 0, 0, 0, 0, 0>} : (tensor<8x3xi32, "[8, 6{x}] mesh(x=2)">, tensor<8x3xf32, "[8, 6{x}] mesh(x=2)">) -> (tensor<8x3xi32, "[8, 6{x}] mesh(x=2)">, tensor<8x3xf32, "[8, 6{x}] mesh(x=2)">)
    %5 = "redist.empty"() : () -> tensor<4x1xi32, "[8{x}, 1] mesh(x=2)">
    %6 = linalg.generic {indexing_maps = [#map3, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg1 : tensor<4x6xi32, "[8{x}, 6] mesh(x=2)">) outs(%5 : tensor<4x1xi32, "[8{x}, 1] mesh(x=2)">) {
    ^bb0(%in: i32, %out: i32):
      linalg.yield %in : i32
    } -> tensor<4x1xi32, "[8{x}, 1] mesh(x=2)">
    %7 = "redist.empty"() : () -> tensor<4xi32, "[8{x}] mesh(x=2)">
    %8 = linalg.generic {indexing_maps = [#map4, #map5], iterator_types = ["parallel"]} ins(%6 : tensor<4x1xi32, "[8{x}, 1] mesh(x=2)">) outs(%7 : tensor<4xi32, "[8{x}] mesh(x=2)">) {
    ^bb0(%in: i32, %out: i32):
      linalg.yield %in : i32
    } -> tensor<4xi32, "[8{x}] mesh(x=2)">
    %9 = "redist.empty"() : () -> tensor<4xi1, "[8{x}] mesh(x=2)">
    %10 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel"]} ins(%8 : tensor<4xi32, "[8{x}] mesh(x=2)">) outs(%9 : tensor<4xi1, "[8{x}] mesh(x=2)">) {
    ^bb0(%in: i32, %out: i1):
      %29 = arith.cmpi slt, %in, %c0_i32 : i32
      linalg.yield %29 : i1
    } -> tensor<4xi1, "[8{x}] mesh(x=2)">
    %11 = "redist.empty"() : () -> tensor<4xi32, "[8{x}] mesh(x=2)">
    %12 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel"]} ins(%8 : tensor<4xi32, "[8{x}] mesh(x=2)">) outs(%11 : tensor<4xi32, "[8{x}] mesh(x=2)">) {
    ^bb0(%in: i32, %out: i32):
      %29 = arith.addi %in, %c8_i32 : i32
      linalg.yield %29 : i32
    } -> tensor<4xi32, "[8{x}] mesh(x=2)">
    %13 = "redist.empty"() : () -> tensor<4xi32, "[8{x}] mesh(x=2)">
    %14 = linalg.generic {indexing_maps = [#map5, #map5, #map5, #map5], iterator_types = ["parallel"]} ins(%10, %12, %8 : tensor<4xi1, "[8{x}] mesh(x=2)">, tensor<4xi32, "[8{x}] mesh(x=2)">, tensor<4xi32, "[8{x}] mesh(x=2)">) outs(%13 : tensor<4xi32, "[8{x}] mesh(x=2)">) {
    ^bb0(%in: i1, %in_0: i32, %in_1: i32, %out: i32):
      %29 = arith.select %in, %in_0, %in_1 : i32
      linalg.yield %29 : i32
    } -> tensor<4xi32, "[8{x}] mesh(x=2)">
    %15 = "redist.empty"() : () -> tensor<4x1xi32, "[8{x}, 1] mesh(x=2)">
    %16 = linalg.generic {indexing_maps = [#map6, #map1], iterator_types = ["parallel", "parallel"]} ins(%14 : tensor<4xi32, "[8{x}] mesh(x=2)">) outs(%15 : tensor<4x1xi32, "[8{x}, 1] mesh(x=2)">) {
    ^bb0(%in: i32, %out: i32):
      linalg.yield %in : i32
    } -> tensor<4x1xi32, "[8{x}, 1] mesh(x=2)">
    %17 = "redist.all_gather"(%16) {redist.source = "<stdin>:67"} : (tensor<4x1xi32, "[8{x}, 1] mesh(x=2)">) -> tensor<8x1xi32, "[8, 1] mesh(x=2)">
    %18 = "redist.empty"() : () -> tensor<8xi64, "[8] mesh(x=2)">
    %19 = linalg.generic {indexing_maps = [#map4, #map5], iterator_types = ["parallel"]} ins(%17 : tensor<8x1xi32, "[8, 1] mesh(x=2)">) outs(%18 : tensor<8xi64, "[8] mesh(x=2)">) {
    ^bb0(%in: i32, %out: i64):
      %29 = arith.extsi %in : i32 to i64
      linalg.yield %29 : i64
    } -> tensor<8xi64, "[8] mesh(x=2)">
    %20 = "redist.index_update"(%arg0, %0, %19) {combiner = @combine_1, dimensions = array<i64: -1, 1>, index_dimensions = array<i64: 0>} : (tensor<4x6xf32, "[8{x}, 6] mesh(x=2)">, tensor<8x6xf32, "[8, 6] mesh(x=2)">, tensor<8xi64, "[8] mesh(x=2)">) -> tensor<4x6xf32, "[8{x}, 6] mesh(x=2)">
    %21 = "redist.empty"() : () -> tensor<4x4xf32, "[8{x}, 4] mesh(x=2)">
    %22 = linalg.generic {indexing_maps = [#map3, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<4x6xf32, "[8{x}, 6] mesh(x=2)">) outs(%21 : tensor<4x4xf32, "[8{x}, 4] mesh(x=2)">) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<4x4xf32, "[8{x}, 4] mesh(x=2)">
    %23 = "redist.fft"(%22) {dimension = 1 : i64, kind = "real"} : (tensor<4x4xf32, "[8{x}, 4] mesh(x=2)">) -> tensor<4x3xcomplex<f32>, "[8{x}, 3] mesh(x=2)">
    %24 = "redist.empty"() : () -> tensor<6xf32, "[6] mesh(x=2)">
    %25 = linalg.generic {indexing_maps = [#map5], iterator_types = ["parallel"]} outs(%24 : tensor<6xf32, "[6] mesh(x=2)">) {
    ^bb0(%out: f32):
      linalg.yield %cst : f32
    } -> tensor<6xf32, "[6] mesh(x=2)">
    %26 = linalg.generic {indexing_maps = [#map1, #map7], iterator_types = ["reduction", "parallel"]} ins(%0 : tensor<8x6xf32, "[8, 6] mesh(x=2)">) outs(%25 : tensor<6xf32, "[6] mesh(x=2)">) attrs =  {redist.source = "<stdin>:84", redist.tree = "sum"} {
    ^bb0(%in: f32, %out: f32):
      %29 = arith.addf %out, %in : f32
      linalg.yield %29 : f32
    } -> tensor<6xf32, "[6] mesh(x=2)">
    %27 = "redist.slice"(%1) {redist.source = "<stdin>:89"} : (tensor<8x6xf32, "[8, 6] mesh(x=2)">) -> tensor<4x6xf32, "[8{x}, 6] mesh(x=2)">
    %28 = "redist.all_to_all"(%4#1) {redist.source = "<stdin>:89"} : (tensor<8x3xf32, "[8, 6{x}] mesh(x=2)">) -> tensor<4x6xf32, "[8{x}, 6] mesh(x=2)">
    return %27, %28, %20, %23, %26 : tensor<4x6xf32, "[8{x}, 6] mesh(x=2)">, tensor<4x6xf32, "[8{x}, 6] mesh(x=2)">, tensor<4x6xf32, "[8{x}, 6] mesh(x=2)">, tensor<4x3xcomplex<f32>, "[8{x}, 3] mesh(x=2)">, tensor<6xf32, "[6] mesh(x=2)">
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

