// RUN: redist-opt --redist-import --redist-hoist-invariants %s | FileCheck %s

!v = tensor<8xi32>
// The division stays, since a loop of no trips must not divide by zero.
// CHECK-LABEL: @invariants
// CHECK: arith.muli
// CHECK: scf.for
// CHECK: arith.divsi
// CHECK: arith.addi
func.func @invariants(%a: !v, %b: !v, %n: index) -> !v {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0:2 = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a, %w = %b) -> (!v, !v) {
    %square = arith.muli %w, %w : !v
    %ratio = arith.divsi %square, %a : !v
    %y = arith.addi %x, %ratio : !v
    scf.yield %y, %w : !v, !v
  }
  return %0#0 : !v
}
