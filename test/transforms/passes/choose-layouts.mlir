// RUN: redist-opt --redist-import --redist-spread-splits %s | FileCheck %s --check-prefix=SPREAD
// RUN: redist-opt --redist-import --redist-choose-layouts %s | FileCheck %s --check-prefix=CHOSEN

!m = tensor<64x64xf32>
// The first operand's split flows to the sum. Prices prefer one change of layout to two.
// SPREAD: redist.work = ["[64{x}, 64] mesh(x=4)"]
// CHOSEN: redist.work = ["[64, 64{x}] mesh(x=4)"]
func.func @sum(%a: !m {redist.layout = "[64{x}, 64] mesh(x=4)"},
               %b: !m {redist.layout = "[64, 64{x}] mesh(x=4)"})
    -> (!m {redist.layout = "[64, 64{x}] mesh(x=4)"}) {
  %0 = arith.addf %a, %b : !m
  return %0 : !m
}
