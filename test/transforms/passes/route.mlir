// RUN: redist-opt --redist-route %s | FileCheck %s --check-prefixes=CHECK,AUTO
// RUN: redist-opt --redist-route=routing=always %s | FileCheck %s --check-prefixes=CHECK,ALWAYS
// RUN: redist-opt --redist-route=routing=never %s | FileCheck %s --check-prefix=NEVER
// NEVER-NOT: routed

func.func private @less(%a: i32, %b: i32) -> i1 {
  %less = arith.cmpi slt, %a, %b : i32
  return %less : i1
}

// CHECK-LABEL: @long
// CHECK: "redist.routed_sort"
func.func @long(%x: tensor<1000000xi32> {redist.layout = "[1000000{x}] mesh(x=4)"})
    -> tensor<1000000xi32> {
  %0 = "redist.sort"(%x) {dimension = 0, comparator = @less}
      : (tensor<1000000xi32>) -> tensor<1000000xi32>
  return %0 : tensor<1000000xi32>
}

// CHECK-LABEL: @short
// AUTO: "redist.sort"
// ALWAYS: "redist.routed_sort"
func.func @short(%x: tensor<100xi32> {redist.layout = "[100{x}] mesh(x=4)"}) -> tensor<100xi32> {
  %0 = "redist.sort"(%x) {dimension = 0, comparator = @less} : (tensor<100xi32>) -> tensor<100xi32>
  return %0 : tensor<100xi32>
}
