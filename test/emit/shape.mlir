// What the generated code and the report look like. The other tests show that it is right.
// RUN: redist-translate %s --report %t.json -o %t.c
// RUN: FileCheck %s < %t.c
// RUN: FileCheck %s --check-prefix=REPORT < %t.json
// RUN: grep -n '' %t.c | FileCheck %s --check-prefix=START
// START: The program starts at line [[LINE:[0-9]+]],
// START: {{^}}[[LINE]]:/* ---- The program ----

// CHECK: and link with {{.*}}-lopenblas
// CHECK-NOT: fftw3.h
// CHECK-NOT: rt_reduce_scatter_method
// CHECK: ---- The program ----

!rows = tensor<32x64xf32, "[64{x}, 64] mesh(x=2)">
!columns = tensor<64x32xf32, "[64, 64{x}] mesh(x=2)">
!all = tensor<64x64xf32, "[64, 64] mesh(x=2)">
!sums = tensor<32xf32, "[64{x}] mesh(x=2)">
#same = affine_map<(i, j) -> (i, j)>
#swap = affine_map<(i, j) -> (j, i)>
#map = {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]}
#transpose = {indexing_maps = [#swap, #same], iterator_types = ["parallel", "parallel"]}
#sum = {indexing_maps = [#same, affine_map<(i, j) -> (i)>],
        iterator_types = ["parallel", "reduction"]}
#product = {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>,
                             affine_map<(i, j, k) -> (i, j)>],
            iterator_types = ["parallel", "parallel", "reduction"]}

module attributes {redist.version = 1} {
  // A step takes over the transpose after it, and a loop swaps pointers.
  // CHECK-LABEL: ---- @steps ----
  // CHECK: .slot_count = 1
  // CHECK: float *tile0 = (float *)result0;
  // CHECK: for (int64_t v0 = 0; v0 < 5; v0++) {
  // CHECK-NEXT: RT_SITE(1);
  // CHECK-NEXT: /* Step 0, all_to_all (MPI_Alltoall{{.*}}), from {{.*}}shape.mlir:[[@LINE+20]]:
  // CHECK-NEXT: [64{x}, 64] -> [64, 64{x}], transposed to [64{x}, 64]
  // CHECK-NEXT: RT_TRY(rt_run_step(context, 0, tile0, tile1));
  // CHECK-NEXT: RT_SWAP(float *, tile0, tile1);

  // REPORT-LABEL: "steps": {
  // REPORT-NEXT: "version": 1,
  // REPORT: "cost": 10240,
  // REPORT-NEXT: "cost_is_exact": true,
  // REPORT-NEXT: "ranks": 2,
  // REPORT: "slot_bytes": 8192,
  // REPORT: "op": "all_to_all",
  // REPORT: "cost": 2048,
  // REPORT-NEXT: "bytes": 8192,
  // REPORT-NEXT: "runs": 5
  func.func @steps(%x: !rows) -> !rows {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c5 = arith.constant 5 : index
    %last = scf.for %i = %c0 to %c5 step %c1 iter_args(%y = %x) -> !rows {
      %0 = "redist.all_to_all"(%y) : (!rows) -> !columns
      %1 = linalg.generic #transpose ins(%0 : !columns) outs(%y : !rows) {
      ^bb0(%a: f32, %b: f32):
        linalg.yield %a : f32
      } -> !rows
      scf.yield %1 : !rows
    }
    return %last : !rows
  }

  // A fill and an elementwise op are fused into a reduction, which needs no workspace.
  // CHECK-LABEL: ---- @fused ----
  // CHECK: .slot_count = 0
  // CHECK: static void fused_reduce0(float *restrict out0, const float *restrict in0)
  // CHECK: float lanes0[32];
  // CHECK: rt_exp_f32(
  // CHECK-NOT: static void
  // CHECK: fused_reduce0(tile0, arg0);
  func.func @fused(%x: !rows) -> !sums {
    %0 = linalg.generic #map ins(%x : !rows) outs(%x : !rows) {
    ^bb0(%a: f32, %b: f32):
      %e = math.exp %a : f32
      linalg.yield %e : f32
    } -> !rows
    %empty = "redist.empty"() : () -> !sums
    %zero = arith.constant 0.0 : f32
    %first = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
        outs(%empty : !sums) {
    ^bb0(%a: f32):
      linalg.yield %zero : f32
    } -> !sums
    %1 = linalg.generic #sum ins(%0 : !rows) outs(%first : !sums) {
    ^bb0(%a: f32, %b: f32):
      %s = arith.addf %a, %b : f32
      linalg.yield %s : f32
    } -> !sums
    return %1 : !sums
  }

  // A transposed operand becomes strides, and a product into zeros needs no fill.
  // CHECK-LABEL: ---- @product ----
  // CHECK: .slot_count = 0
  // CHECK-NOT: static void
  // CHECK: rt_multiply(rt_products_of_f32(),
  // CHECK: tile0, false, 3,
  // CHECK: {64, {1, 0, 64}}
  func.func @product(%x: !all) -> !all {
    %0 = linalg.generic #transpose ins(%x : !all) outs(%x : !all) {
    ^bb0(%a: f32, %b: f32):
      linalg.yield %a : f32
    } -> !all
    %zeros = arith.constant dense<0.0> : !all
    %1 = linalg.generic #product ins(%0, %x : !all, !all) outs(%zeros : !all) {
    ^bb0(%a: f32, %b: f32, %c: f32):
      %p = arith.mulf %a, %b : f32
      %s = arith.addf %c, %p : f32
      linalg.yield %s : f32
    } -> !all
    return %1 : !all
  }
}
