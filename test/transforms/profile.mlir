// The profile decides whether sharing work is worth a collective, and what latency is worth.
// RUN: echo '{"version": 1, "within_node": {"bytes_per_second": 1e6}}' > %t.narrow.json
// RUN: echo '{"version": 1, "within_node": {"latency_seconds": 1}}' > %t.distant.json
// RUN: redist-opt --redist-pipeline %s | FileCheck %s --check-prefixes=CHECK,SHARED,BYTES
// RUN: redist-opt --redist-pipeline=profile=%t.narrow.json %s \
// RUN:   | FileCheck %s --check-prefixes=CHECK,BYTES --implicit-check-not=all_gather
// RUN: redist-opt --redist-pipeline=profile=%t.distant.json %s \
// RUN:   | FileCheck %s --check-prefixes=CHECK,STEPS --implicit-check-not='{{"redist.all_}}'

!m = tensor<512x512xf32>
// CHECK-LABEL: @work
// SHARED: "redist.all_gather"
func.func @work(%a: !m {redist.layout = "[512, 512] mesh(x=4)"})
    -> (!m {redist.layout = "[512, 512] mesh(x=4)"}) {
  %0 = linalg.matmul ins(%a, %a : !m, !m) outs(%a : !m) -> !m
  return %0 : !m
}

!w = tensor<64x64xf32>
!v = tensor<64xf32>
// Two small reductions move less than one transpose, but wait longer.
// CHECK-LABEL: @latency
// BYTES-COUNT-2: "redist.reduce_scatter"
// STEPS: "redist.all_to_all"
func.func @latency(%a: !w {redist.layout = "[64{x}, 64] mesh(x=4)"})
    -> (!v {redist.layout = "[64{x}] mesh(x=4)"}, !v {redist.layout = "[64{x}] mesh(x=4)"}) {
  %zero = arith.constant dense<0.0> : !v
  %0 = linalg.reduce {arith.addf} ins(%a : !w) outs(%zero : !v) dimensions = [0]
  %1 = linalg.reduce {arith.maximumf} ins(%a : !w) outs(%zero : !v) dimensions = [0]
  return %0, %1 : !v, !v
}
