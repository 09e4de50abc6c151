// RUN: redist-opt --redist-pipeline --redist-schedule %s -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: redist-opt --redist-pipeline=memory-limit=1GiB --redist-schedule %s | FileCheck %s

// This limit has room for the tiles, but not for a second channel.
// RUN: redist-opt --redist-pipeline=memory-limit=3MiB --redist-schedule %s \
// RUN:   | FileCheck %s --check-prefix=LIMITED
// LIMITED-NOT: redist.channel

// A started step goes as messages, whatever its kind.
// RUN: redist-translate %t.mlir | FileCheck %s --check-prefix=COMMENT
// COMMENT: Step 0, all_gather (MPI_Isend and MPI_Irecv)
// COMMENT: Step 0, all_to_all (MPI_Alltoallv)

// RUN: sed 's/redist.arriving/redist.leaving/' %t.mlir | not redist-translate 2>&1 \
// RUN:   | FileCheck %s --check-prefix=EDITED
// EDITED: error: redist.leaving needs a product from zero or an FFT within rows

// RUN: sed 's/redist.interior, //' %t.mlir | redist-translate | FileCheck %s --check-prefix=WHOLE
// WHOLE-NOT: rt_next_box
// RUN: sed 's/redist.arriving/redist.interior/' %t.mlir | not redist-translate 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NO-HALO
// NO-HALO: error: redist.interior needs a map or a product from zero that reads neighbouring cells

// The first product starts on the rank's own rows, and the second gather travels behind it.
// CHECK-LABEL: @layers
// CHECK: %[[FIRST:.*]] = "redist.all_gather"(%arg1) {{.*}}redist.channel
// CHECK: %[[SECOND:.*]] = "redist.all_gather"(%arg2) {{.*}}redist.channel
// CHECK: "redist.wait"(%[[FIRST]])
// CHECK-NEXT: redist.arriving
// CHECK: "redist.wait"(%[[SECOND]])
// CHECK-NOT: redist.arriving
!data = tensor<4096x256xf32>
!weights = tensor<256x256xf32>
func.func @layers(%x: !data {redist.layout = "[4096{m}, 256] mesh(m=2)"},
                  %v: !weights {redist.layout = "[256{m}, 256] mesh(m=2)"},
                  %w: !weights {redist.layout = "[256{m}, 256] mesh(m=2)"}) -> !data {
  %zero = arith.constant dense<0.0> : !data
  %y = linalg.matmul ins(%x, %v : !data, !weights) outs(%zero : !data) -> !data
  %z = linalg.matmul ins(%y, %w : !data, !weights) outs(%zero : !data) -> !data
  return %z : !data
}

// With no work to do meanwhile, a step stays as it is.
// CHECK-LABEL: @alone
// CHECK-NOT: redist.channel
func.func @alone(%x: !data {redist.layout = "[4096{m}, 256] mesh(m=2)"})
    -> (!data {redist.layout = "[4096, 256{m}] mesh(m=2)"}) {
  return %x : !data
}

// A stencil starts on the rows that need nothing from a neighbour.
// CHECK-LABEL: @stencil
// CHECK: %[[HALO:.*]] = "redist.exchange"(%arg0) {{.*}}redist.channel
// CHECK: "redist.wait"(%[[HALO]])
// CHECK: redist.interior
func.func @stencil(%x: !data {redist.layout = "[4096{m}, 256] mesh(m=2)"}) -> tensor<4094x256xf32> {
  %empty = tensor.empty() : tensor<4094x256xf32>
  %y = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i + 1, j)>, affine_map<(i, j) -> (i + 2, j)>,
                       affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%x, %x : !data, !data) outs(%empty : tensor<4094x256xf32>) {
  ^bb0(%a: f32, %b: f32, %old: f32):
    %difference = arith.subf %a, %b : f32
    linalg.yield %difference : f32
  } -> tensor<4094x256xf32>
  return %y : tensor<4094x256xf32>
}
