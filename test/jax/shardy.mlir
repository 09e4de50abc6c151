// RUN: redist-opt --split-input-file --redist-import %s | FileCheck %s

// CHECK-LABEL: @ports
// CHECK-SAME: redist.layout = "[10{x,y}, 3] mesh(x=4, y=2) devices(7,6,5,4,3,2,1,0)"
// CHECK-SAME: redist.layout = "[10{x:(2)2}, 3{x:(1)2}] mesh(x=4, y=2) devices(7,6,5,4,3,2,1,0)"
"sdy.mesh"() <{mesh = #sdy.mesh<["x"=4, "y"=2], device_ids=[7, 6, 5, 4, 3, 2, 1, 0]>, sym_name = "mesh"}> : () -> ()
func.func @ports(%a: tensor<10x3xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"x", "y"}, {}]>})
    -> (tensor<10x3xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"x":(2)2}, {"x":(1)2}]>}) {
  return %a : tensor<10x3xf32>
}

// -----

// CHECK-LABEL: @open_dimensions
// CHECK: "redist.annotate"(%arg0) {layout = "[8{x}, 8] mesh(x=2, y=4)", open = array<i64: 0, 1>,
// CHECK-SAME: priorities = array<i64: 2, 0>, replicated = "y:(1)2"}
"sdy.mesh"() <{mesh = #sdy.mesh<["x"=2, "y"=4]>, sym_name = "mesh"}> : () -> ()
func.func @open_dimensions(%a: tensor<8x8xf32>) -> tensor<8x8xf32> {
  %0 = "sdy.reshard"(%a) <{sharding = #sdy.sharding<@mesh, [{"x", ?}p2, {?}], replicated={"y":(1)2}>}> : (tensor<8x8xf32>) -> tensor<8x8xf32>
  return %0 : tensor<8x8xf32>
}

// -----

// CHECK-LABEL: @unreduced
// CHECK-SAME: "[8{x}] mesh(x=2, y=4) partial(y: sum)"
// CHECK-SAME: "[8] mesh(x=2, y=4) partial(x: max, y: max)"
"sdy.mesh"() <{mesh = #sdy.mesh<["x"=2, "y"=4]>, sym_name = "mesh"}> : () -> ()
func.func @unreduced(%a: tensor<8xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"x"}], unreduced={"y"}>},
                     %b: tensor<8xf32> {sdy.sharding = #sdy.sharding<@mesh, [{}], unreduced=max{"x", "y"}>}) {
  return
}

// -----

// The empty mesh stands for the module's first one. A mesh may be inline, or a single device.
// CHECK-LABEL: @meshes
// CHECK-SAME: %arg0: tensor<2xi32> {redist.layout = "[2] mesh(x=4)"}
// CHECK-SAME: %arg1: tensor<2xi32> {redist.layout = "[2{b}] mesh(a=2, b=2)"}
// CHECK-SAME: %arg2: tensor<2xi32> {redist.layout = "[2] mesh() devices(3)"}
"sdy.mesh"() <{mesh = #sdy.mesh<[]>, sym_name = "empty"}> : () -> ()
"sdy.mesh"() <{mesh = #sdy.mesh<["x"=4]>, sym_name = "mesh"}> : () -> ()
"sdy.mesh"() <{mesh = #sdy.mesh<[], device_ids=[3]>, sym_name = "maximal.3"}> : () -> ()
func.func @meshes(%a: tensor<2xi32> {sdy.sharding = #sdy.sharding<@empty, [{}]>},
                  %b: tensor<2xi32> {sdy.sharding = #sdy.sharding<mesh<["a"=2, "b"=2]>, [{"b"}]>},
                  %c: tensor<2xi32> {sdy.sharding = #sdy.sharding<@maximal.3, []>}) {
  return
}

// -----

// CHECK-LABEL: @on_ops_and_callees
// CHECK: %[[IN:.*]] = "redist.annotate"(%arg0) {layout = "[8{x}] mesh(x=2, y=2)"}
// CHECK: %[[NEGATED:.*]] = linalg.generic {{.*}} ins(%[[IN]]
// CHECK: %[[OUT:.*]] = "redist.annotate"(%[[NEGATED]]) {layout = "[8{y}] mesh(x=2, y=2)"}
// CHECK: "redist.annotate"(%[[OUT]]) {layout = "[8{x,y}] mesh(x=2, y=2)"}
"sdy.mesh"() <{mesh = #sdy.mesh<["x"=2, "y"=2]>, sym_name = "mesh"}> : () -> ()
func.func @on_ops_and_callees(%a: tensor<8xf32>) -> tensor<8xf32> {
  %0 = call @callee(%a) : (tensor<8xf32>) -> tensor<8xf32>
  return %0 : tensor<8xf32>
}
func.func private @callee(%a: tensor<8xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"x"}]>})
    -> (tensor<8xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"x", "y"}]>}) {
  %0 = "stablehlo.negate"(%a) {sdy.sharding = #sdy.sharding_per_value<[<@mesh, [{"y"}]>]>} : (tensor<8xf32>) -> tensor<8xf32>
  return %0 : tensor<8xf32>
}

// -----

// A constraint gives an argument its layout, and an unused one holds for its operand's other uses.
// CHECK-LABEL: @constraints
// CHECK-SAME: %arg0: tensor<8xf32> {redist.layout = "[8{x}] mesh(x=2, y=2)"}
// CHECK-SAME: -> (tensor<8xf32> {redist.layout = "[8{y}] mesh(x=2, y=2)"})
"sdy.mesh"() <{mesh = #sdy.mesh<["x"=2, "y"=2]>, sym_name = "mesh"}> : () -> ()
func.func @constraints(%a: tensor<8xf32>) -> tensor<8xf32> {
  %0 = "sdy.sharding_constraint"(%a) <{sharding = #sdy.sharding<@mesh, [{"x"}]>}> : (tensor<8xf32>) -> tensor<8xf32>
  %1 = "stablehlo.negate"(%0) : (tensor<8xf32>) -> tensor<8xf32>
  %2 = "sdy.sharding_constraint"(%1) <{sharding = #sdy.sharding<@mesh, [{"y"}]>}> : (tensor<8xf32>) -> tensor<8xf32>
  return %1 : tensor<8xf32>
}

// -----

// CHECK-LABEL: @group
// CHECK-SAME: %arg1: tensor<8xi8> {redist.layout = "[8{x}] mesh(x=2)"}
// CHECK-NEXT: return %arg1
"sdy.mesh"() <{mesh = #sdy.mesh<["x"=2]>, sym_name = "mesh"}> : () -> ()
func.func @group(%a: tensor<8xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"x"}]>}, %b: tensor<8xi8>) -> tensor<8xi8> {
  "sdy.sharding_group"(%b) <{group_id = 4 : i64}> : (tensor<8xi8>) -> ()
  "sdy.sharding_group"(%a) <{group_id = 4 : i64}> : (tensor<8xf32>) -> ()
  %0 = "sdy.propagation_barrier"(%b) <{allowed_direction = 1 : i32}> : (tensor<8xi8>) -> tensor<8xi8>
  return %0 : tensor<8xi8>
}

// -----

// CHECK-LABEL: @named_computation
// CHECK-NEXT: %[[IN:.*]] = "redist.annotate"(%arg0) {layout = "[8{x}] mesh(x=2)"}
// CHECK-NEXT: return %[[IN]]
"sdy.mesh"() <{mesh = #sdy.mesh<["x"=2]>, sym_name = "mesh"}> : () -> ()
func.func @named_computation(%a: tensor<8xf32>) -> tensor<8xf32> {
  %0 = "sdy.named_computation"(%a) <{name = "f", in_shardings = #sdy.sharding_per_value<[<@mesh, [{"x"}]>]>}> ({
  ^bb0(%b: tensor<8xf32>):
    "sdy.return"(%b) : (tensor<8xf32>) -> ()
  }) : (tensor<8xf32>) -> tensor<8xf32>
  return %0 : tensor<8xf32>
}

// -----

// CHECK-LABEL: @to_unreduced
// CHECK-NEXT: "redist.annotate"(%arg0) {layout = "[8] mesh(x=2, y=2) partial(x: sum)"}
// CHECK-NEXT: "redist.annotate"({{.*}}) {layout = "[8] mesh(x=2, y=2) partial(x: sum, y: sum)"}
"sdy.mesh"() <{mesh = #sdy.mesh<["x"=2, "y"=2]>, sym_name = "m"}> : () -> ()
func.func @to_unreduced(%a: tensor<8xf32> {sdy.sharding = #sdy.sharding<@m, [{"x"}]>}) -> tensor<8xf32> {
  %0 = "sdy.func_data_flow_edge"(%a) : (tensor<8xf32>) -> tensor<8xf32>
  %1 = "sdy.sharded_to_unreduced"(%0) <{axes = #sdy<list_of_axis_ref_lists[{"x"}]>, out_sharding = #sdy.sharding<@m, [{}], unreduced={"x"}>}> : (tensor<8xf32>) -> tensor<8xf32>
  %2 = "sdy.replicated_to_unreduced"(%1) <{axes = #sdy<axis_ref_list{"y"}>, out_sharding = #sdy.sharding<@m, [{}], unreduced={"x", "y"}>}> : (tensor<8xf32>) -> tensor<8xf32>
  return %2 : tensor<8xf32>
}
