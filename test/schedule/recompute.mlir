// RUN: redist-opt --redist-recompute %s | FileCheck %s

// The first gather would only wait while the second is alive.
// CHECK: "redist.all_gather"(%arg0)
// CHECK: "redist.all_gather"(%arg1)
// CHECK: %[[AGAIN:.*]] = "redist.all_gather"(%arg0)
// CHECK-NEXT: "redist.slice"(%[[AGAIN]])
!rows = tensor<256x1024xf32, "[1024{m}, 1024] mesh(m=4)">
!whole = tensor<1024x1024xf32, "[1024, 1024] mesh(m=4)">
!columns = tensor<1024x256xf32, "[1024, 1024{m}] mesh(m=4)">
module attributes {redist.version = 2} {
  func.func @again(%v: !rows, %w: !rows) -> (!columns, !columns, !rows) {
    %a = "redist.all_gather"(%v) : (!rows) -> !whole
    %x = "redist.slice"(%a) : (!whole) -> !columns
    %b = "redist.all_gather"(%w) : (!rows) -> !whole
    %y = "redist.slice"(%b) : (!whole) -> !columns
    %z = "redist.slice"(%a) : (!whole) -> !rows
    return %x, %y, %z : !columns, !columns, !rows
  }
}
