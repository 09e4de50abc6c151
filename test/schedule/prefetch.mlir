// RUN: redist-opt --redist-pipeline --redist-schedule %s -o %t.mlir
// RUN: FileCheck %s < %t.mlir

// One gather before the loop, and three of its four trips.
// RUN: redist-translate %t.mlir -o %t.c --report - | FileCheck %s --check-prefix=REPORT
// REPORT: "layers"
// REPORT: "runs": 1
// REPORT: "runs": 3

// RUN: sed '0,/all_gather"([^)]*) {/s//&redist.ahead, /' %t.mlir | not redist-translate 2>&1 \
// RUN:   | FileCheck %s --check-prefix=READ
// READ: error: redist.ahead needs a step in an scf.for with constant bounds

// CHECK-LABEL: @layers
// CHECK: %[[FIRST:.*]] = "redist.all_gather"
// CHECK: scf.for {{.*}} = %[[FIRST]])
// CHECK: %[[NEXT:.*]] = "redist.all_gather"{{.*}}redist.ahead{{.*}}redist.channel
// CHECK: redist.product
// CHECK: "redist.wait"(%[[NEXT]])
!square = tensor<256x256xf32>
!stack = tensor<4x256x256xf32>
func.func @layers(%x: tensor<4096x256xf32> {redist.layout = "[4096{m}, 256] mesh(m=2)"},
                  %stack: !stack {redist.layout = "[4, 256{m}, 256] mesh(m=2)"})
    -> tensor<4096x256xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant dense<0.0> : tensor<4096x256xf32>
  %y = scf.for %i = %c0 to %c4 step %c1 iter_args(%a = %x) -> tensor<4096x256xf32> {
    %w = tensor.extract_slice %stack[%i, 0, 0] [1, 256, 256] [1, 1, 1] : !stack to !square
    %b = linalg.matmul ins(%a, %w : tensor<4096x256xf32>, !square)
        outs(%zero : tensor<4096x256xf32>) -> tensor<4096x256xf32>
    scf.yield %b : tensor<4096x256xf32>
  }
  return %y : tensor<4096x256xf32>
}
