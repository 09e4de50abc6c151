// The layouts of arguments and results that annotations leave open.
// RUN: redist-opt --redist-import --redist-spread-splits --split-input-file %s | FileCheck %s

!m = tensor<8x8xf32>
// CHECK-LABEL: @both_ways
// CHECK-SAME: %arg0: {{.*}}"[8{x}, 8] mesh{{.*}}%arg1: {{.*}}"[8{x}, 8] mesh{{.*}} -> {{.*}}"[8{x}, 8] mesh
func.func @both_ways(%a: !m, %b: !m) -> !m {
  // CHECK: redist.layouts = ["[8{x}, 8] mesh(x=2, y=2)"], redist.work = ["[8{x}, 8] mesh(x=2, y=2)"]
  %0 = math.exp %a : !m
  %1 = "redist.annotate"(%0) {layout = "[8{x}, 8] mesh(x=2, y=2)"} : (!m) -> !m
  %2 = arith.addf %1, %b : !m
  return %2 : !m
}

// -----

!m = tensor<8x8xf32>
// CHECK-LABEL: @open
// CHECK-SAME: %arg0: tensor<8x8xf32> {redist.layout = "[8{x,y}, 8] mesh(x=2, y=2)"}
// CHECK-SAME: %arg1: tensor<8x8xf32> {redist.layout = "[8{x}, 8] mesh(x=2, y=2)"}
func.func @open(
    %a: !m {redist.layout = "[8{x}, 8] mesh(x=2, y=2)", redist.open = array<i64: 0>},
    %b: !m {redist.layout = "[8, 8] mesh(x=2, y=2)", redist.open = array<i64: 0, 1>, redist.replicated = "y"})
    -> (!m {redist.layout = "[8{x,y}, 8] mesh(x=2, y=2)"}) {
  %0 = arith.addf %a, %b : !m
  return %0 : !m
}

// -----

!m = tensor<8x8xf32>
// CHECK-LABEL: @second_first
// CHECK-SAME: -> {{.*}}"[8, 8{x}] mesh(x=2)"
func.func @second_first(
    %a: !m {redist.layout = "[8{x}, 8] mesh(x=2)", redist.priorities = array<i64: 2, 0>},
    %b: !m {redist.layout = "[8, 8{x}] mesh(x=2)", redist.priorities = array<i64: 0, 1>}) -> !m {
  %0 = arith.addf %a, %b : !m
  return %0 : !m
}

// CHECK-LABEL: @first_first
// CHECK-SAME: -> {{.*}}"[8{x}, 8] mesh(x=2)"
func.func @first_first(
    %a: !m {redist.layout = "[8{x}, 8] mesh(x=2)"},
    %b: !m {redist.layout = "[8, 8{x}] mesh(x=2)", redist.priorities = array<i64: 0, 1>}) -> !m {
  %0 = arith.addf %a, %b : !m
  return %0 : !m
}

// -----

!m = tensor<?x?xf32>
// CHECK-LABEL: @sizes
// CHECK-SAME: "[?0{x}, ?1] mesh(x=?)"{{.*}}"[?1, ?2] mesh(x=?)"{{.*}}"[?0{x}, ?2] mesh(x=?)"
func.func @sizes(%a: !m {redist.layout = "[?{x}, ?] mesh(x=?)"}, %b: !m, %c: !m) -> (!m, index) {
  %c1 = arith.constant 1 : index
  %0 = linalg.matmul ins(%a, %b : !m, !m) outs(%c : !m) -> !m
  // CHECK: "redist.size"() {index = 2 : i64}
  %n = tensor.dim %b, %c1 : !m
  return %0, %n : !m, index
}
