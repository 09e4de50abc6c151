// RUN: redist-opt --redist-order-ops %s | FileCheck %s --check-prefix=ORDER
// RUN: redist-opt --redist-schedule %s -o %t.mlir
// RUN: FileCheck %s --check-prefix=HOMES < %t.mlir

// The second gather waits until the first has been used, so one slot serves both.
// ORDER: "redist.all_gather"(%arg0)
// ORDER-NEXT: "redist.slice"
// ORDER-NEXT: "redist.all_gather"(%arg1)
// ORDER-NEXT: "redist.slice"
// HOMES: redist.homes = ["slot 0", "result 0", "slot 0", "result 1"]

// Scheduled IR gives the same C, and a second schedule changes nothing.
// RUN: redist-translate %s -o %t.c && mv %t.c %t.first.c
// RUN: redist-translate %t.mlir -o %t.c && cmp %t.c %t.first.c
// RUN: redist-opt --redist-schedule %t.mlir | cmp - %t.mlir

// A schedule that would lose a tile is refused.
// RUN: sed 's/"slot 0", "result 0", "slot 0"/"result 0", "result 0", "slot 0"/' %t.mlir \
// RUN:   | not redist-translate 2>&1 | FileCheck %s --check-prefix=CLASH
// CLASH: error: buffer 0 can be in result 0 only if it is of that size

!rows = tensor<256x1024xf32, "[1024{m}, 1024] mesh(m=4)">
!whole = tensor<1024x1024xf32, "[1024, 1024] mesh(m=4)">
!columns = tensor<1024x256xf32, "[1024, 1024{m}] mesh(m=4)">
module attributes {redist.version = 2} {
  func.func @two(%v: !rows, %w: !rows) -> (!columns, !columns) {
    %a = "redist.all_gather"(%v) : (!rows) -> !whole
    %b = "redist.all_gather"(%w) : (!rows) -> !whole
    %y = "redist.slice"(%a) : (!whole) -> !columns
    %z = "redist.slice"(%b) : (!whole) -> !columns
    return %y, %z : !columns, !columns
  }
}
