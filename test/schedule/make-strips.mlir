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

// Nothing large is spared, but the second product finds each strip of %x in the cache.
// CHECK-LABEL: @stream
// CHECK: scf.execute_region
// CHECK-COUNT-2: redist.product{{.*}}redist.strip_loops
// CHECK: redist.strip_size = 256
func.func @stream(%x: tensor<65536x128xf32> {redist.layout = "[65536{m}, 128] mesh(m=2)"},
                  %w: tensor<128xf32>) -> tensor<128xf32> {
  %tall = arith.constant dense<0.0> : tensor<65536xf32>
  %y = linalg.matvec ins(%x, %w : tensor<65536x128xf32>, tensor<128xf32>)
                     outs(%tall : tensor<65536xf32>) -> tensor<65536xf32>
  %zero = arith.constant dense<0.0> : tensor<128xf32>
  %g = linalg.vecmat ins(%y, %x : tensor<65536xf32>, tensor<65536x128xf32>)
                     outs(%zero : tensor<128xf32>) -> tensor<128xf32>
  return %g : tensor<128xf32>
}

// CHECK-LABEL: @pieces
// CHECK: scf.execute_region
// CHECK: "redist.empty"{{.*}}redist.strip_loops
// CHECK-COUNT-2: "redist.insert"{{.*}}redist.strip_loops
func.func @pieces(%x: tensor<65536x32xf32> {redist.layout = "[65536{m}, 32] mesh(m=2)"},
                  %w: tensor<64xf32>) -> tensor<65536xf32> {
  %e = math.exp %x : tensor<65536x32xf32>
  %both = tensor.concat dim(1) %x, %e
      : (tensor<65536x32xf32>, tensor<65536x32xf32>) -> tensor<65536x64xf32>
  %zero = arith.constant dense<0.0> : tensor<65536xf32>
  %y = linalg.matvec ins(%both, %w : tensor<65536x64xf32>, tensor<64xf32>)
                     outs(%zero : tensor<65536xf32>) -> tensor<65536xf32>
  return %y : tensor<65536xf32>
}
