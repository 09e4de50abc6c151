// RUN: redist-opt --redist-pipeline %s | FileCheck %s --check-prefix=BEFORE
// RUN: redist-opt --redist-pipeline --redist-embed-halos %s | FileCheck %s

// BEFORE: "redist.exchange"
// CHECK-NOT: "redist.exchange"
// CHECK: math.exp
// CHECK: "redist.update_halo"
// CHECK-NOT: "redist.exchange"
func.func @made_inside(%x: tensor<4096xf32> {redist.layout = "[4096{m}] mesh(m=4)"})
    -> (tensor<4096xf32> {redist.layout = "[4096{m} halo(1, 1)] mesh(m=4)"}) {
  %e = math.exp %x : tensor<4096xf32>
  return %e : tensor<4096xf32>
}
