// RUN: redist-opt --redist-pipeline --redist-lower %s -o %t.mlir
// RUN: FileCheck %s --implicit-check-not='"redist.' < %t.mlir
// RUN: mlir-opt %t.mlir -o /dev/null

// Local work stays linalg on plain tiles, whose shape is static where all ranks agree.
// CHECK-DAG: linalg.generic {{.*}}tensor<4x6xf32>
// CHECK-DAG: linalg.generic {{.*}}tensor<?xf32>
// CHECK-DAG: func.func @even_create(
// CHECK-DAG: func.func @even_run(
// CHECK-DAG: func.func @even_destroy(
// CHECK-DAG: func.func @even_on_tensors({{.*}}tensor<4x6xf32>{{.*}}) -> (tensor<8x3xf32>, i32)
// CHECK-DAG: func.func @host(
func.func @even(%x: tensor<8x6xf32> {redist.layout = "[8{m}, 6] mesh(m=2)"})
    -> (tensor<8x6xf32> {redist.layout = "[8, 6{m}] mesh(m=2)"}) {
  %0 = arith.mulf %x, %x : tensor<8x6xf32>
  %1 = "redist.annotate"(%0) {layout = "[8{m}, 6] mesh(m=2)", producer}
      : (tensor<8x6xf32>) -> tensor<8x6xf32>
  return %1 : tensor<8x6xf32>
}

func.func @uneven(%x: tensor<7xf32> {redist.layout = "[7{m}] mesh(m=2)"}) -> tensor<7xf32> {
  %0 = arith.mulf %x, %x : tensor<7xf32>
  return %0 : tensor<7xf32>
}

func.func @host(%x: i32) -> i32 {
  return %x : i32
}
