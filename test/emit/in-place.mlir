// Updates in a loop do not copy the tile on every trip. test/random shows that they are right.
// RUN: redist-opt --redist-pipeline %s | redist-translate | FileCheck %s

!line = tensor<?xf32>
// A stencil on the interior is one kernel between halo updates, at any size.
// CHECK-LABEL: int interior_body(interior_plan *plan, const float *arg0, float *result0) {
// CHECK: for (
// CHECK-NOT: {{Step .*, exchange|rt_insert|rt_copy_tile}}
// CHECK: , update_halo (
// CHECK: rt_run_step
// CHECK-NEXT: rt_clear_edges
// CHECK-EMPTY:
// CHECK-NEXT: RT_SITE
// CHECK-NEXT: interior_update
// CHECK-NEXT: RT_SWAP
// CHECK-NEXT: }
func.func @interior(%x: !line {redist.layout = "[?{x}] mesh(x=4)"}) -> !line {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %all = tensor.dim %x, %c0 : !line
  %n = arith.subi %all, %c2 : index
  %0 = scf.for %i = %c0 to %all step %c1 iter_args(%u = %x) -> !line {
    %left = tensor.extract_slice %u[0][%n][1] : !line to !line
    %right = tensor.extract_slice %u[2][%n][1] : !line to !line
    %sum = arith.addf %left, %right : !line
    %next = tensor.insert_slice %sum into %u[1][%n][1] : !line into !line
    scf.yield %next : !line
  }
  return %0 : !line
}

// CHECK-LABEL: int branch_body(branch_plan *plan, const float *arg0, float *result0) {
// CHECK: for (
// CHECK-NOT: rt_copy_tile
// CHECK: branch_insert
// CHECK-NOT: rt_copy_tile
// CHECK: {{^  [}]}}
func.func @branch(%x: !line {redist.layout = "[?{x}] mesh(x=4)"}) -> !line {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f32
  %all = tensor.dim %x, %c0 : !line
  %0 = scf.for %i = %c0 to %all step %c1 iter_args(%u = %x) -> !line {
    %odd = arith.index_cast %i : index to i1
    %next = scf.if %odd -> !line {
      %1 = tensor.insert %one into %u[%i] : !line
      scf.yield %1 : !line
    } else {
      scf.yield %u : !line
    }
    scf.yield %next : !line
  }
  return %0 : !line
}
