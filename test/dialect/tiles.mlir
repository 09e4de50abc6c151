// RUN: redist-opt --redist-verify --verify-diagnostics %s
// RUN: rm -f %t.c && not redist-translate %s -o %t.c 2>&1 | FileCheck %s && test ! -e %t.c
// CHECK: error: a tile of

!whole = tensor<6xf32, "[6] mesh(x=2, y=3)">
!on_x = tensor<3xf32, "[6{x}] mesh(x=2, y=3)">
!on_y = tensor<2xf32, "[6{y}] mesh(x=2, y=3)">
!uneven = tensor<?xf32, "[7{x}] mesh(x=2, y=3)">
!trailing = tensor<?xf32, "[7{x} trailing] mesh(x=2, y=3)">
!cyclic = tensor<3xf32, "[6{x} cyclic(1)] mesh(x=2, y=3)">
!halo = tensor<?xf32, "[7{x} halo(0,1)] mesh(x=2, y=3)">
!root = tensor<6xf32, "[6] mesh(r=1)">
!total = tensor<f32, "[] mesh(x=2, y=3)">
!pending = tensor<f32, "[] mesh(x=2, y=3) partial(x: sum)">
#same = affine_map<(i) -> (i)>
#copy = {indexing_maps = [#same, #same], iterator_types = ["parallel"]}
#sum = {indexing_maps = [#same, affine_map<(i) -> ()>], iterator_types = ["reduction"]}

module attributes {redist.version = 1} {
  // expected-error @+1 {{a tile of [6{x}] mesh(x=2) is a tensor<3xf32>, not a tensor<6xf32>}}
  func.func @extent(%x: tensor<6xf32, "[6{x}] mesh(x=2)">) { return }
  // expected-error @+1 {{is a tensor<?xf32>, not a tensor<4xf32>}}
  func.func @uneven(%x: tensor<4xf32, "[7{x}] mesh(x=2)">) { return }
  // expected-error @+1 {{expected a tensor with a layout as its encoding}}
  func.func @bare(%x: tensor<6xf32>) { return }
  // expected-error @+1 {{argument 0: redist.layout contradicts the tile's type}}
  func.func @port(%x: !on_x {redist.layout = "[6{y}] mesh(x=2, y=3)"}) { return }

  func.func @steps(%x: !on_x) {
    %sound = "redist.all_gather"(%x) : (!on_x) -> !whole
    // expected-error @+1 {{redist.slice: }}
    %0 = "redist.slice"(%x) : (!on_x) -> !on_y
    // expected-error @+1 {{redist.permute: }}
    %1 = "redist.permute"(%x) : (!on_x) -> !on_y
    // expected-error @+1 {{redist.exchange: }}
    %2 = "redist.exchange"(%x) : (!on_x) -> !uneven
    // expected-error @+1 {{redist.all_gather: the element types f32 and i32 differ}}
    %3 = "redist.all_gather"(%x) : (!on_x) -> tensor<6xi32, "[6] mesh(x=2, y=3)">
    // expected-error @+1 {{'redist.annotate' is not an op of the per-rank form}}
    %4 = "redist.annotate"(%x) {layout = "[3] mesh(x=2)"} : (!on_x) -> !on_x
    // expected-error @+1 {{'math.exp' is not an op of the per-rank form}}
    %5 = math.exp %x : !on_x
    return
  }

  func.func @local(%x: !on_x, %whole: !whole, %uneven: !uneven, %root: !root, %i: index) {
    %six = arith.constant 6 : index
    %sound = tensor.extract %whole[%i] : !whole
    // expected-error @+1 {{tensor.extract needs the whole array on every rank}}
    %0 = tensor.extract %x[%i] : !on_x
    // expected-error @+1 {{tensor.extract needs the whole array on every rank}}
    %1 = tensor.extract %root[%i] : !root
    // expected-error @+1 {{index 6 is outside dimension 0}}
    %2 = tensor.extract %whole[%six] : !whole
    // expected-error @+1 {{a constant's layout cannot be split}}
    %3 = arith.constant dense<[1.0, 2.0, 3.0]> : !on_x
    // expected-error @+1 {{on rank 0, 4 elements cannot become 3}}
    %4 = "redist.reshape"(%uneven) : (!uneven) -> !trailing
    // expected-error @+1 {{the layout has no dimension 1}}
    %5 = "redist.global_index"(%i) {layout = "[6{x}] mesh(x=2)", dimension = 1} : (index) -> index
    // expected-error @+1 {{redist.fft: dimension 0 must be whole}}
    %6 = "redist.fft"(%x) {kind = "real", dimension = 0}
        : (!on_x) -> tensor<4xcomplex<f32>, "[4] mesh(x=2, y=3)">
    return
  }

  func.func @sums(%x: !on_x, %pending: !pending, %total: !total) -> (!pending, !total) {
    %sound = linalg.generic #sum ins(%x : !on_x) outs(%pending : !pending) {
    ^bb0(%in: f32, %out: f32):
      %sum = arith.addf %in, %out : f32
      linalg.yield %sum : f32
    } -> !pending
    // expected-error @+1 {{operand 0 differs between ranks along 'x', so result 0 must be split, or have a pending reduction}}
    %0 = linalg.generic #sum ins(%x : !on_x) outs(%total : !total) {
    ^bb0(%in: f32, %out: f32):
      %sum = arith.addf %in, %out : f32
      linalg.yield %sum : f32
    } -> !total
    return %sound, %0 : !pending, !total
  }

  func.func @generic(%x: !on_x, %cyclic: !cyclic, %uneven: !uneven, %trailing: !trailing,
                     %halo: !halo, %root: !root, %whole: !whole) {
    // expected-error @+1 {{which hold different indices}}
    %0 = linalg.generic #copy ins(%x : !on_x) outs(%cyclic : !cyclic) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> !cyclic
    // expected-error @+1 {{which hold different indices}}
    %1 = linalg.generic #copy ins(%uneven : !uneven) outs(%trailing : !trailing) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> !trailing
    // expected-error @+1 {{operand 0, in [6] mesh(r=1), is not on the ranks of the result}}
    %2 = linalg.generic #copy ins(%root : !root) outs(%whole : !whole) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> !whole
    %sound = linalg.generic {indexing_maps = [affine_map<(i) -> (i + 1)>, #same], iterator_types = ["parallel"]}
        ins(%halo : !halo) outs(%uneven : !uneven) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> !uneven
    // expected-error @+1 {{on rank 0, a subscript goes outside dimension 0 of operand 0}}
    %3 = linalg.generic {indexing_maps = [affine_map<(i) -> (i + 2)>, #same], iterator_types = ["parallel"]}
        ins(%halo : !halo) outs(%uneven : !uneven) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> !uneven
    return
  }
}
