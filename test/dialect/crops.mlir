// A subscript that reaches only the start of its dimension goes through a view, in every form.
// RUN: redist-opt --redist-import %S/Inputs/crops.mlir | FileCheck %s --implicit-check-not=' mod '
// RUN: redist-opt --redist-pipeline --redist-schedule %S/Inputs/crops.mlir \
// RUN:   | FileCheck %s --implicit-check-not=' mod '
// RUN: %python %S/Inputs/crops.py

// Version 1 wrote a remainder in its place. Never regenerate this file.
// RUN: redist-opt --redist-verify %S/Inputs/crops.version-1.mlir \
// RUN:   | FileCheck %s --implicit-check-not=' mod '

// CHECK-LABEL: func.func @differences
// CHECK: %[[START:.*]] = "redist.crop"({{.*}}) {dimensions = array<i64: 0>}
// CHECK: linalg.generic {{.*}} ins(%[[START]] :

// RUN: redist-opt --redist-verify --split-input-file --verify-diagnostics %s

func.func @longer(%x: tensor<4xf32>, %y: tensor<5xf32>) -> tensor<5xf32> {
  // expected-error @+1 {{may only shorten its `dimensions`}}
  %v = "redist.crop"(%x) {dimensions = array<i64: 0>} : (tensor<4xf32>) -> tensor<5xf32>
  %z = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]} ins(%v : tensor<5xf32>) outs(%y : tensor<5xf32>) {
  ^bb0(%a: f32, %b: f32):
    linalg.yield %a : f32
  } -> tensor<5xf32>
  return %z : tensor<5xf32>
}

// -----

func.func @escapes(%x: tensor<4xf32>) -> tensor<3xf32> {
  // expected-error @+1 {{must be an operand of a linalg.generic}}
  %v = "redist.crop"(%x) {dimensions = array<i64: 0>} : (tensor<4xf32>) -> tensor<3xf32>
  return %v : tensor<3xf32>
}
