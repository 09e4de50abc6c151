// UNSUPPORTED: sanitize
// DEFINE: %{stock} = mlir-opt --allow-unregistered-dialect \
// DEFINE:   --load-pass-plugin=%build/lib/redist-plugin.so --pass-pipeline='builtin.module(redist-pipeline)'

// Stock MLIR takes an unknown op with one region for a symbol table, and misses the callee.
// RUN: not %{stock} %s 2>&1 | FileCheck %s
// CHECK: 'func.call' op 'larger' does not reference a valid function

// The dialect plugin cures that, and the print flags know the passes.
// RUN: %{stock} --load-dialect-plugin=%build/lib/redist-plugin.so %s -o %t \
// RUN:   --mlir-print-ir-after=redist-partition 2>&1 | FileCheck %s --check-prefix=COMPILED
// COMPILED: IR Dump After redist-partition
// COMPILED: redist.version
// COMPILED: arith.maximumf

"sdy.mesh"() <{mesh = #sdy.mesh<["x"=2]>, sym_name = "mesh"}> : () -> ()
func.func @main(%a: tensor<8xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"x"}]>}, %least: tensor<f32>) -> tensor<f32> {
  %0 = "stablehlo.reduce"(%a, %least) <{dimensions = array<i64: 0>}> ({
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    %1 = func.call @larger(%x, %y) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    "stablehlo.return"(%1) : (tensor<f32>) -> ()
  }) : (tensor<8xf32>, tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}

func.func private @larger(%x: tensor<f32>, %y: tensor<f32>) -> tensor<f32> {
  %0 = "stablehlo.maximum"(%x, %y) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
