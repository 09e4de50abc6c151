// RUN: redist-opt --split-input-file --verify-diagnostics %s | FileCheck %s

// JAX's generic form needs no flag.
// CHECK: "stablehlo.negate"
func.func @generic(%x: tensor<4xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"x"}]>}) {
  %0 = "stablehlo.negate"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @pretty(%x: tensor<4xf32>) {
  // expected-error @+1 {{python -m redist.jax FILE}}
  %0 = stablehlo.negate %x : tensor<4xf32>
  return
}

// -----

// Nor do the ops of a user's own dialect.
// CHECK: "other.first"
"other.first"() : () -> ()

// -----

func.func @custom(%x: tensor<4xf32>) {
  // expected-error @+1 {{must be written in the generic form}}
  %0 = redist.slice %x
  return
}

// -----

// expected-error @+1 {{unregistered operation 'redist.allgather'}}
"redist.allgather"() : () -> ()
