// RUN: redist-opt --redist-verify --split-input-file --verify-diagnostics %s

!table = tensor<4xf32, "[8{x}] mesh(x=2, y=2)">
!values = tensor<3xf32, "[6{y}] mesh(x=2, y=2)">
!at = tensor<3xi32, "[6{y}] mesh(x=2, y=2)">
module attributes {redist.version = 2} {
  func.func @lost_updates(%t: !table, %v: !values, %i: !at) -> !table {
    // expected-error @+1 {{the updates must be split on just the axes that own}}
    %0 = "redist.routed_update"(%t, %v, %i) {dimensions = array<i64: -1>, index_dimensions = array<i64: 0>} : (!table, !values, !at) -> !table
    return %0 : !table
  }
}

// -----

!table = tensor<4xf32, "[8{x}] mesh(x=2)">
!values = tensor<3xf32, "[6{x} cyclic(1)] mesh(x=2)">
!at = tensor<3xi32, "[6{x} cyclic(1)] mesh(x=2)">
module attributes {redist.version = 2} {
  func.func @out_of_turn(%t: !table, %v: !values, %i: !at) -> !table {
    // expected-error @+1 {{updates keep their order only if}}
    %0 = "redist.routed_update"(%t, %v, %i) {dimensions = array<i64: -1>, index_dimensions = array<i64: 0>} : (!table, !values, !at) -> !table
    return %0 : !table
  }
  func.func @unlike(%t: !table, %i: !at) -> tensor<3xf32, "[6{x}] mesh(x=2)"> {
    // expected-error @+1 {{must be split alike}}
    %0 = "redist.routed_lookup"(%t, %i) {dimensions = array<i64: -1>, index_dimensions = array<i64: 0>} : (!table, !at) -> tensor<3xf32, "[6{x}] mesh(x=2)">
    return %0 : tensor<3xf32, "[6{x}] mesh(x=2)">
  }
  func.func private @less(%a: f32, %b: f32) -> i1 {
    %0 = arith.cmpf olt, %a, %b : f32
    return %0 : i1
  }
  func.func @interleaved(%v: !values) -> !values {
    // expected-error @+1 {{each block of the sorted dimension must be one interval}}
    %0 = "redist.routed_sort"(%v) {dimension = 0, comparator = @less} : (!values) -> !values
    return %0 : !values
  }
  func.func @bad_key(%t: !table) -> !table {
    // expected-error @+1 {{'keys' must name a function of type (f32) -> i64}}
    %0 = "redist.routed_sort"(%t) {dimension = 0, comparator = @less, keys = [@less], key_operands = array<i64: 0>} : (!table) -> !table
    return %0 : !table
  }
}
