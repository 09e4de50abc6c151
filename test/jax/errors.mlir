// RUN: redist-opt --split-input-file --verify-diagnostics --redist-import %s

"sdy.mesh"() <{mesh = #sdy.mesh<["x"=2]>, sym_name = "mesh"}> : () -> ()
func.func @all_in_one_run(%a: tensor<4x4xf32>, %z: tensor<4xcomplex<f32>>, %d: tensor<?xf32>) {
  // expected-error @+1 {{unsupported op 'stablehlo.uniform_dequantize'}}
  %0 = "stablehlo.uniform_dequantize"(%a) : (tensor<4x4xf32>) -> tensor<4x4xf32>
  // expected-error @+1 {{unsupported op 'stablehlo.unheard_of'}}
  %1 = "stablehlo.unheard_of"(%a) : (tensor<4x4xf32>) -> tensor<4x4xf32>
  // expected-error @+1 {{'sdy.manual_computation' needs the attribute 'in_shardings'}}
  %2 = "sdy.manual_computation"(%a) ({
  ^bb0(%b: tensor<2x4xf32>):
    %c = "stablehlo.collective_permute"(%b) : (tensor<2x4xf32>) -> tensor<2x4xf32>
    "sdy.return"(%c) : (tensor<2x4xf32>) -> ()
  }) : (tensor<4x4xf32>) -> tensor<4x4xf32>
  // expected-error @+1 {{'chlo.erf' is not supported on complex<f32>}}
  %3 = "chlo.erf"(%z) : (tensor<4xcomplex<f32>>) -> tensor<4xcomplex<f32>>
  // expected-error @+1 {{'stablehlo.abs' is not supported on tensor<?xf32>}}
  %4 = "stablehlo.abs"(%d) : (tensor<?xf32>) -> tensor<?xf32>
  // expected-error @+1 {{unsupported op 'mhlo.ragged_dot'}}
  %5 = "mhlo.ragged_dot"(%0, %1) : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32>
  // These show only as they are lowered. Each is listed once, and its users are not blamed.
  // expected-error @+1 {{cannot convert f32 to tf32}}
  %6 = "stablehlo.convert"(%5) : (tensor<4x4xf32>) -> tensor<4x4xtf32>
  %7 = "stablehlo.transpose"(%6) <{permutation = array<i64: 1, 0>}> : (tensor<4x4xtf32>) -> tensor<4x4xtf32>
  // expected-error @+1 {{cannot convert tf32 to f32}}
  %8 = "stablehlo.convert"(%7) : (tensor<4x4xtf32>) -> tensor<4x4xf32>
  // expected-error @+1 {{'stablehlo.bitcast_convert' needs as many bits in its operand as in its result}}
  %9 = "stablehlo.bitcast_convert"(%3) : (tensor<4xcomplex<f32>>) -> tensor<4xi32>
  %10 = call @elided() : () -> tensor<4xf32>
  %11 = call @elided() : () -> tensor<4xf32>
  %12 = "stablehlo.sort"(%11) ({
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    // expected-error @+1 {{works on tensors where only scalars are supported}}
    %i = "stablehlo.iota"() <{iota_dimension = 0 : i64}> : () -> tensor<2xi32>
    // expected-error @+1 {{unsupported op 'chlo.unheard_of'}}
    %before = "chlo.unheard_of"(%x, %y) : (tensor<f32>, tensor<f32>) -> tensor<i1>
    "stablehlo.return"(%before) : (tensor<i1>) -> ()
  }) : (tensor<4xf32>) -> tensor<4xf32>
  return
}

func.func private @elided() -> tensor<4xf32> {
  // expected-error @+1 {{it may have been elided}}
  %0 = "stablehlo.constant"() <{value = dense_resource<__elided__> : tensor<4xf32>}> : () -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

func.func @counts(%a: tensor<4xf32>) {
  // expected-error @+1 {{'stablehlo.add' needs 2 operands, but has 1}}
  %0 = "stablehlo.add"(%a) : (tensor<4xf32>) -> tensor<4xf32>
  // expected-error @+1 {{'stablehlo.all_reduce' needs 1 region, but has 0}}
  %1 = "stablehlo.all_reduce"(%a) : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

"sdy.mesh"() <{mesh = #sdy.mesh<["x"=4]>, sym_name = "mesh"}> : () -> ()
func.func @shardings(%a: tensor<4x4xf32>) {
  // expected-error @+1 {{unknown mesh @other}}
  %0 = "sdy.reshard"(%a) <{sharding = #sdy.sharding<@other, [{}, {}]>}> : (tensor<4x4xf32>) -> tensor<4x4xf32>
  // expected-error @+1 {{unknown axis 'y'}}
  %1 = "sdy.reshard"(%a) <{sharding = #sdy.sharding<@mesh, [{"y"}, {}]>}> : (tensor<4x4xf32>) -> tensor<4x4xf32>
  // expected-error @+1 {{twice}}
  %2 = "sdy.reshard"(%a) <{sharding = #sdy.sharding<@mesh, [{"x"}, {}], replicated={"x"}>}> : (tensor<4x4xf32>) -> tensor<4x4xf32>
  // expected-error @+1 {{invalid sharding}}
  %3 = "sdy.reshard"(%a) <{sharding = #sdy.sharding<@mesh, [{"x":(3)2}, {}]>}> : (tensor<4x4xf32>) -> tensor<4x4xf32>
  // expected-error @+1 {{the sharding has 1 dimensions, but tensor<4x4xf32> has 2}}
  %4 = "sdy.reshard"(%a) <{sharding = #sdy.sharding<@mesh, [{"x"}]>}> : (tensor<4x4xf32>) -> tensor<4x4xf32>
  // expected-error @+1 {{'sdy.reshard' needs the attribute 'sharding'}}
  %5 = "sdy.reshard"(%a) : (tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// -----

// expected-error @+1 {{the mesh has 4 devices, but 3 device_ids}}
"sdy.mesh"() <{mesh = #sdy.mesh<["x"=4], device_ids=[2, 1, 0]>, sym_name = "mesh"}> : () -> ()

// -----

// expected-error @+1 {{'mhlo.sharding' is not supported}}
func.func @gspmd(%a: tensor<4xf32> {mhlo.sharding = "{devices=[2]<=[2]}"}) {
  return
}

// -----

func.func @wrong_result(%a: tensor<2x3xf32>) {
  // expected-error @+1 {{gives tensor<3x2xf32>, but its result is declared as tensor<2x3xf32>}}
  %0 = "stablehlo.transpose"(%a) <{permutation = array<i64: 1, 0>}> : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @unknown_field(%a: tensor<2x2xf32>) {
  // expected-error @+1 {{malformed 'dot_dimension_numbers': unknown name 'lhs_ragged_dimensions'}}
  %0 = "stablehlo.dot_general"(%a, %a) <{dot_dimension_numbers = #stablehlo.dot<lhs_ragged_dimensions = [0]>}> : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @out_of_bounds(%a: tensor<4xf32>) {
  // expected-error @+1 {{'stablehlo.slice' is out of bounds in dimension 0}}
  %0 = "stablehlo.slice"(%a) <{start_indices = array<i64: 3>, limit_indices = array<i64: 5>, strides = array<i64: 1>}> : (tensor<4xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @recursive(%a: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @+1 {{is recursive}}
  %0 = call @recursive(%a) : (tensor<4xf32>) -> tensor<4xf32>
  %1 = "stablehlo.abs"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}
