// A strip loop must yield something, so a chain that ends in such a loop gets none.
// RUN: redist-opt --redist-schedule %s | FileCheck %s
// RUN: redist-translate %s -o %t.c
// CHECK-NOT: scf.execute_region

!tile = tensor<1024x1024xf32, "[2048{m}, 1024] mesh(m=2)">
#map = {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>],
        iterator_types = ["parallel", "parallel"]}
module attributes {redist.version = 2 : i64} {
  func.func @unused_loop(%x: !tile, %trips: index) -> !tile {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %room = "redist.empty"() : () -> !tile
    %e = linalg.generic #map ins(%x : !tile) outs(%room : !tile) {
    ^bb0(%in: f32, %out: f32):
      %0 = math.exp %in : f32
      linalg.yield %0 : f32
    } -> !tile
    %unused = scf.for %i = %c0 to %trips step %c1 iter_args(%y = %e) -> !tile {
      %next = linalg.generic #map ins(%y : !tile) outs(%room : !tile) {
      ^bb0(%in: f32, %out: f32):
        %0 = math.tanh %in : f32
        linalg.yield %0 : f32
      } -> !tile
      scf.yield %next : !tile
    }
    return %x : !tile
  }
}
