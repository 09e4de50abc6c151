// RUN: redist-opt --redist-import --split-input-file %s | FileCheck %s

// Calls go, to public functions too. A callee's annotations hold where it was called.
// CHECK-NOT: func.func private
// CHECK-LABEL: @caller(
// CHECK-SAME: %[[X:.*]]: tensor<8xf32> {redist.layout = "[8] mesh(x=2)"}
// CHECK-NEXT: %[[IN:.*]] = "redist.annotate"(%[[X]]) {layout = "[8{x}] mesh(x=2)"}
// CHECK-NEXT: %[[OUT:.*]] = "redist.annotate"(%[[IN]]) {layout = "[8{x} cyclic(1)] mesh(x=2)"}
// CHECK-NEXT: return %[[OUT]]
// CHECK-LABEL: @public(
// CHECK-NOT: call
// CHECK-NOT: func.func private
func.func @caller(%x: tensor<8xf32> {redist.layout = "[8] mesh(x=2)"}) -> tensor<8xf32> {
  %0 = call @public(%x) : (tensor<8xf32>) -> tensor<8xf32>
  return %0 : tensor<8xf32>
}
func.func @public(%x: tensor<8xf32> {redist.layout = "[8{x}] mesh(x=2)"}) -> tensor<8xf32> {
  %0 = call @private(%x) : (tensor<8xf32>) -> tensor<8xf32>
  return %0 : tensor<8xf32>
}
func.func private @private(%x: tensor<8xf32>)
    -> (tensor<8xf32> {redist.layout = "[8{x} cyclic(1)] mesh(x=2)"}) {
  return %x : tensor<8xf32>
}

// -----

// A function that an op names stays, with its own calls inlined.
// CHECK: func.func private @combine(
// CHECK-NEXT: arith.addi
// CHECK-NOT: @add
func.func private @combine(%a: i32, %b: i32) -> i32 {
  %0 = call @add(%a, %b) : (i32, i32) -> i32
  return %0 : i32
}
func.func private @add(%a: i32, %b: i32) -> i32 {
  %0 = arith.addi %a, %b : i32
  return %0 : i32
}
func.func @histogram(%into: tensor<4xi32>, %ones: tensor<9xi32>, %at: tensor<9xi64>) -> tensor<4xi32> {
  %0 = "redist.index_update"(%into, %ones, %at)
      {dimensions = array<i64: -1>, index_dimensions = array<i64: 0>, combiner = @combine}
      : (tensor<4xi32>, tensor<9xi32>, tensor<9xi64>) -> tensor<4xi32>
  return %0 : tensor<4xi32>
}

// -----

// CHECK-LABEL: @elementwise(
// CHECK-SAME: %[[C:.*]]: i1, %[[X:.*]]: tensor<?xi32>, %[[Y:.*]]: tensor<?xi32>
// CHECK: %[[CHOSEN:.*]] = scf.if %[[C]]
// CHECK: %[[EMPTY:.*]] = tensor.empty(%{{.*}}) : tensor<?xi32>
// CHECK: %{{.*}}:2 = linalg.generic {{.*}} ins(%[[CHOSEN]], %[[Y]] : {{.*}}) outs(%[[EMPTY]],
// CHECK: arith.addui_extended %{{.*}}, %{{.*}} : i32, i1
func.func @elementwise(%c: i1, %x: tensor<?xi32>, %y: tensor<?xi32>) -> (tensor<?xi32>, tensor<?xi1>) {
  %0 = arith.select %c, %x, %y : tensor<?xi32>
  %sum, %carry = arith.addui_extended %0, %y : tensor<?xi32>, tensor<?xi1>
  return %sum, %carry : tensor<?xi32>, tensor<?xi1>
}

// Upstream alone would fold this to a constant with a `?` extent.
// CHECK-LABEL: @cancels(
// CHECK: %[[SIZE:.*]] = tensor.dim %arg0
// CHECK: tensor.empty(%[[SIZE]])
// CHECK: linalg.generic
func.func @cancels(%x: tensor<?xi32>) -> tensor<?xi32> {
  %0 = arith.subi %x, %x : tensor<?xi32>
  return %0 : tensor<?xi32>
}

// CHECK-LABEL: @indices(
// CHECK-SAME: %[[I:.*]]: index, %[[J:.*]]: index
// CHECK: %[[A:.*]] = arith.addi %[[I]], %[[J]]
// CHECK: %[[B:.*]] = arith.floordivsi %[[A]], %[[J]]
// CHECK: arith.cmpi ule, %[[B]], %[[I]]
// CHECK: arith.index_castui %[[B]]
func.func @indices(%i: index, %j: index) -> (i1, i32) {
  %0 = affine.apply affine_map<(a, b) -> (a + b)>(%i, %j)
  %1 = index.floordivs %0, %j
  %2 = index.cmp ule(%1, %i)
  %3 = index.castu %1 : index to i32
  return %2, %3 : i1, i32
}

// CHECK-LABEL: @named(
// CHECK: iterator_types = ["parallel", "parallel"]
// CHECK: math.absf
// CHECK: iterator_types = ["reduction", "parallel"]
// CHECK: arith.maximumf
// CHECK: arith.subf
// CHECK-NEXT: math.exp
// CHECK: iterator_types = ["reduction", "parallel"]
// CHECK: arith.addf
// CHECK: arith.divf
func.func @named(%x: tensor<4x6xf32>) -> tensor<4x6xf32> {
  %empty = tensor.empty() : tensor<4x6xf32>
  %0 = linalg.map { math.absf } ins(%x : tensor<4x6xf32>) outs(%empty : tensor<4x6xf32>)
  %1 = linalg.softmax dimension(0) ins(%0 : tensor<4x6xf32>) outs(%empty : tensor<4x6xf32>) -> tensor<4x6xf32>
  return %1 : tensor<4x6xf32>
}
