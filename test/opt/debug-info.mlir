// Debug info that names no place leaves an op its line in this file, and a call gives its own.
// RUN: not redist-opt --redist-import %s 2>&1 | FileCheck %s

func.func @main(%x: tensor<4xf32> loc("x")) -> tensor<4xf32> {
  %0 = call @inner(%x) : (tensor<4xf32>) -> tensor<4xf32> loc("jit(f)"("model.py":12:3))
  return %0 : tensor<4xf32> loc(unknown)
} loc(unknown)

func.func private @inner(%x: tensor<4xf32>) -> tensor<4xf32> {
  // CHECK: debug-info.mlir:[[#@LINE+2]]:8: error: {{.*}}stablehlo.transpose
  // CHECK: model.py:12:3: note: called from
  %0 = "stablehlo.transpose"(%x) <{permutation = array<i64: 5>}> : (tensor<4xf32>) -> tensor<4xf32> loc("transpose")
  return %0 : tensor<4xf32> loc(unknown)
} loc(unknown)
