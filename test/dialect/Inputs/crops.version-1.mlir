#map = affine_map<(d0) -> (d0 mod 4611686018427387904)>
#map1 = affine_map<(d0) -> (d0)>
#map2 = affine_map<(d0) -> (d0 + 1)>
module attributes {redist.version = 1 : i64} {
  func.func @differences(%arg0: tensor<?xi64, "[13{x}] mesh(x=4)">) -> tensor<3xi64, "[12{x}] mesh(x=4)"> {
    %0 = "redist.exchange"(%arg0) {redist.source = "crops.mlir:2"} : (tensor<?xi64, "[13{x}] mesh(x=4)">) -> tensor<4xi64, "[13{x} window(12) halo(0,1)] mesh(x=4)">
    %1 = "redist.empty"() : () -> tensor<3xi64, "[12{x}] mesh(x=4)">
    %2 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel"]} ins(%0 : tensor<4xi64, "[13{x} window(12) halo(0,1)] mesh(x=4)">) outs(%1 : tensor<3xi64, "[12{x}] mesh(x=4)">) {
    ^bb0(%in: i64, %out: i64):
      linalg.yield %in : i64
    } -> tensor<3xi64, "[12{x}] mesh(x=4)">
    %3 = "redist.empty"() : () -> tensor<3xi64, "[12{x}] mesh(x=4)">
    %4 = linalg.generic {indexing_maps = [#map2, #map1], iterator_types = ["parallel"]} ins(%0 : tensor<4xi64, "[13{x} window(12) halo(0,1)] mesh(x=4)">) outs(%3 : tensor<3xi64, "[12{x}] mesh(x=4)">) {
    ^bb0(%in: i64, %out: i64):
      linalg.yield %in : i64
    } -> tensor<3xi64, "[12{x}] mesh(x=4)">
    %5 = "redist.empty"() : () -> tensor<3xi64, "[12{x}] mesh(x=4)">
    %6 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel"]} ins(%4, %2 : tensor<3xi64, "[12{x}] mesh(x=4)">, tensor<3xi64, "[12{x}] mesh(x=4)">) outs(%5 : tensor<3xi64, "[12{x}] mesh(x=4)">) {
    ^bb0(%in: i64, %in_0: i64, %out: i64):
      %7 = arith.subi %in, %in_0 : i64
      linalg.yield %7 : i64
    } -> tensor<3xi64, "[12{x}] mesh(x=4)">
    return %6 : tensor<3xi64, "[12{x}] mesh(x=4)">
  }
  func.func @forward(%arg0: tensor<?xi64, "[13{x}] mesh(x=4)">) -> tensor<?xi64, "[13{x}] mesh(x=4)"> {
    %0 = "redist.empty"() : () -> tensor<?xi64, "[13{x}] mesh(x=4)">
    %1 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel"]} ins(%arg0, %arg0 : tensor<?xi64, "[13{x}] mesh(x=4)">, tensor<?xi64, "[13{x}] mesh(x=4)">) outs(%0 : tensor<?xi64, "[13{x}] mesh(x=4)">) {
    ^bb0(%in: i64, %in_0: i64, %out: i64):
      %9 = arith.muli %in, %in_0 : i64
      linalg.yield %9 : i64
    } -> tensor<?xi64, "[13{x}] mesh(x=4)">
    %2 = "redist.empty"() : () -> tensor<?xi64, "[13{x}] mesh(x=4)">
    %3 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel"]} ins(%1 : tensor<?xi64, "[13{x}] mesh(x=4)">) outs(%2 : tensor<?xi64, "[13{x}] mesh(x=4)">) {
    ^bb0(%in: i64, %out: i64):
      linalg.yield %in : i64
    } -> tensor<?xi64, "[13{x}] mesh(x=4)">
    %4 = "redist.exchange"(%1) {redist.source = "crops.mlir:11"} : (tensor<?xi64, "[13{x}] mesh(x=4)">) -> tensor<?xi64, "[13{x} window(13, offset=2)] mesh(x=4)">
    %5 = "redist.empty"() : () -> tensor<?xi64, "[13{x}] mesh(x=4)">
    %6 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel"]} ins(%4 : tensor<?xi64, "[13{x} window(13, offset=2)] mesh(x=4)">) outs(%5 : tensor<?xi64, "[13{x}] mesh(x=4)">) {
    ^bb0(%in: i64, %out: i64):
      linalg.yield %in : i64
    } -> tensor<?xi64, "[13{x}] mesh(x=4)">
    %7 = "redist.empty"() : () -> tensor<?xi64, "[13{x}] mesh(x=4)">
    %8 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel"]} ins(%6, %3 : tensor<?xi64, "[13{x}] mesh(x=4)">, tensor<?xi64, "[13{x}] mesh(x=4)">) outs(%7 : tensor<?xi64, "[13{x}] mesh(x=4)">) {
    ^bb0(%in: i64, %in_0: i64, %out: i64):
      %9 = arith.subi %in, %in_0 : i64
      linalg.yield %9 : i64
    } -> tensor<?xi64, "[13{x}] mesh(x=4)">
    return %8 : tensor<?xi64, "[13{x}] mesh(x=4)">
  }
}

