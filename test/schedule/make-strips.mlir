// RUN: redist-opt --redist-pipeline --redist-schedule %s -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: redist-translate %t.mlir -o %t.c --report %t.json
// RUN: %python -c 'import json, sys; assert json.load(sys.stdin)["scores"]["slot_bytes"] < 4 << 20' \
// RUN:   < %t.json

// The scores would take 32 MiB on a rank.
// CHECK: scf.execute_region
// CHECK: redist.product{{.*}}redist.strip_loops
// CHECK: math.exp
// CHECK: redist.product{{.*}}redist.strip_loops
// CHECK: scf.yield
// CHECK-NEXT: redist.strip_size
func.func @scores(%q: tensor<4096x16xf32> {redist.layout = "[4096{m}, 16] mesh(m=2)"},
                  %k: tensor<16x4096xf32> {redist.layout = "[16, 4096] mesh(m=2)"},
                  %v: tensor<4096x16xf32> {redist.layout = "[4096, 16] mesh(m=2)"})
    -> tensor<4096x16xf32> {
  %square = arith.constant dense<0.0> : tensor<4096x4096xf32>
  %s = linalg.matmul ins(%q, %k : tensor<4096x16xf32>, tensor<16x4096xf32>)
                     outs(%square : tensor<4096x4096xf32>) -> tensor<4096x4096xf32>
  %e = math.exp %s : tensor<4096x4096xf32>
  %zero = arith.constant dense<0.0> : tensor<4096x16xf32>
  %o = linalg.matmul ins(%e, %v : tensor<4096x4096xf32>, tensor<4096x16xf32>)
                     outs(%zero : tensor<4096x16xf32>) -> tensor<4096x16xf32>
  return %o : tensor<4096x16xf32>
}
