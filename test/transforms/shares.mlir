// What lets arithmetic work on the shares of a pending sum. Every step is listed.
// RUN: redist-opt --redist-pipeline %s \
// RUN:   | FileCheck %s --check-prefixes=CHECK,STRICT --implicit-check-not='{{"redist.(all_|red)}}'
// RUN: redist-opt --redist-pipeline=reassociate=true %s \
// RUN:   | FileCheck %s --implicit-check-not='{{"redist.(all_|red)}}'

!f = tensor<64xf32>
!i = tensor<64xi32>
// CHECK-LABEL: @floats
// STRICT: "redist.reduce_scatter"
// CHECK: "redist.reduce_scatter"
func.func @floats(%a: !f {redist.layout = "[64] mesh(x=4) partial(x: sum)"},
                  %b: !f {redist.layout = "[64] mesh(x=4) partial(x: sum)"})
    -> (!f {redist.layout = "[64{x}] mesh(x=4)"}) {
  %0 = arith.addf %a, %b : !f
  return %0 : !f
}

// CHECK-LABEL: @left_pending
func.func @left_pending(%a: !f {redist.layout = "[64] mesh(x=4) partial(x: sum)"},
                        %b: !f {redist.layout = "[64] mesh(x=4) partial(x: sum)"})
    -> (!f {redist.layout = "[64] mesh(x=4) partial(x: sum)"}) {
  %0 = arith.addf %a, %b : !f
  return %0 : !f
}

// CHECK-LABEL: @wrapping
// CHECK: "redist.reduce_scatter"
func.func @wrapping(%a: !i {redist.layout = "[64] mesh(x=4) partial(x: sum)"},
                    %b: !i {redist.layout = "[64] mesh(x=4) partial(x: sum)"})
    -> (!i {redist.layout = "[64{x}] mesh(x=4)"}) {
  %0 = arith.addi %a, %b : !i
  return %0 : !i
}

// CHECK-LABEL: @never_wrapping
// CHECK-COUNT-2: "redist.reduce_scatter"
func.func @never_wrapping(%a: !i {redist.layout = "[64] mesh(x=4) partial(x: sum)"},
                          %b: !i {redist.layout = "[64] mesh(x=4) partial(x: sum)"})
    -> (!i {redist.layout = "[64{x}] mesh(x=4)"}) {
  %0 = arith.addi %a, %b overflow<nsw> : !i
  return %0 : !i
}

// CHECK-LABEL: @maxima
// CHECK: "redist.reduce_scatter"
func.func @maxima(%a: !f {redist.layout = "[64] mesh(x=4) partial(x: max)"},
                  %b: !f {redist.layout = "[64] mesh(x=4) partial(x: max)"})
    -> (!f {redist.layout = "[64{x}] mesh(x=4)"}) {
  %0 = arith.maximumf %a, %b : !f
  return %0 : !f
}
