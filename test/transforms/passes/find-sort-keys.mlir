// RUN: redist-opt --redist-find-sort-keys %s | FileCheck %s

func.func private @by_second(%a: i32, %b: i32, %p: i64, %q: i64) -> i1 {
  %less = arith.cmpi slt, %p, %q : i64
  return %less : i1
}

// CHECK: "redist.sort"{{.*}}key_operands = array<i64: 1>, keys = [@{{[^,]*}}]
func.func @pairs(%x: tensor<99xi32>, %y: tensor<99xi64>) -> (tensor<99xi32>, tensor<99xi64>) {
  %0:2 = "redist.sort"(%x, %y) {dimension = 0, comparator = @by_second}
      : (tensor<99xi32>, tensor<99xi64>) -> (tensor<99xi32>, tensor<99xi64>)
  return %0#0, %0#1 : tensor<99xi32>, tensor<99xi64>
}
