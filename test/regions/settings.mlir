// One C function cannot stand for ops that differ in more than their numbers.
// RUN: redist-opt --redist-pipeline %s -o %t.mlir
// RUN: not redist-translate %t.mlir 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: not redist-opt --redist-lower=c-kernels=true %t.mlir 2>&1 | FileCheck %s --implicit-check-not=error:

// CHECK: error: the C function my_round cannot tell this op, with {digits = ?, to = "{{(up|down)}}"}, from one
!t = tensor<8xf32>
func.func @rounded(%x: !t {redist.layout = "[8{x}] mesh(x=2)"}) -> !t {
  %0 = "my.round"(%x) {redist.rule = "i -> i", digits = 3, to = "up"} : (!t) -> !t
  %1 = "my.round"(%0) {redist.rule = "i -> i", digits = 2, to = "even", redist.callee = "even"} : (!t) -> !t
  %2 = "my.round"(%1) {redist.rule = "i -> i", digits = 1, to = "even", redist.callee = "even"} : (!t) -> !t
  %3 = "my.round"(%2) {redist.rule = "i -> i", digits = 0, to = "down"} : (!t) -> !t
  return %3 : !t
}
