// Host code passes through every pass as it is, in its place.
// RUN: redist-opt %s -o %t.before
// RUN: redist-opt --redist-pipeline %s -o %t.after
// RUN: FileCheck %s < %t.after
// RUN: sed -n '/@calls :/,/@last_of_host/p' %t.before > %t.host
// RUN: sed -n '/@calls :/,/@last_of_host/p' %t.after | diff - %t.host
// RUN: redist-opt --redist-pipeline %t.after | diff - %t.after
// RUN: redist-translate %t.after -o %t.c --header %t.h 2>&1 | FileCheck %s --check-prefix=LEFT
// RUN: FileCheck %s --check-prefix=HEADER --implicit-check-not="_create(" < %t.h

shard.grid @line(shape = 4)

// CHECK: memref.global "private" @calls
memref.global "private" @calls : memref<i64> = dense<0>
func.func private @log(i64)

// LEFT: remark: @count_call is left out of the C file
func.func @count_call() {
  %cell = memref.get_global @calls : memref<i64>
  %old = memref.load %cell[] : memref<i64>
  func.call @log(%old) : (i64) -> ()
  return
}

// Both sides call this one. Import would fold its sum, and rewrite the op on tensors.
// LEFT: remark: @shared is left out
func.func private @shared(%v: tensor<8x12xf32>) -> tensor<8x12xf32> {
  %zero = arith.constant dense<-0.0> : tensor<8x12xf32>
  %same = arith.addf %v, %zero : tensor<8x12xf32>
  %r = math.exp %same : tensor<8x12xf32>
  return %r : tensor<8x12xf32>
}

// LEFT: remark: @on_tensors is left out
func.func @on_tensors(%v: tensor<8x12xf32>) -> tensor<8x12xf32> {
  %r = func.call @shared(%v) : (tensor<8x12xf32>) -> tensor<8x12xf32>
  return %r : tensor<8x12xf32>
}

// A fold names this one, so redist's side keeps a copy.
// LEFT: remark: @larger is left out
func.func @larger(%a: i32, %b: i32) -> i32 {
  %r = arith.maxsi %a, %b : i32
  %s = arith.ori %r, %a : i32
  return %s : i32
}

// LEFT: remark: @branches is left out
// LEFT-NOT: remark
func.func private @branches(%c: i1) {
  cf.cond_br %c, ^done, ^done
^done:
  return
}
func.func private @last_of_host()

// CHECK: func.func private @hidden({{.*}}tensor<2x12xf32, "[8{x}
// CHECK-SAME: redist.entry
// CHECK: math.exp {{.*}} : f32
// HEADER: int hidden_create(
func.func private @hidden(%a: tensor<8x12xf32>) -> tensor<8x12xf32> {
  %rows = shard.sharding @line split_axes = [[0]] : !shard.sharding
  %x = shard.shard %a to %rows : tensor<8x12xf32>
  %y = func.call @shared(%x) : (tensor<8x12xf32>) -> tensor<8x12xf32>
  return %y : tensor<8x12xf32>
}

// CHECK: func.func @largest(
// CHECK: combiner = @larger_1
// CHECK: func.func private @larger_1(
// HEADER: int largest_create(
func.func @largest(%a: tensor<8xi32> {redist.layout = "[8{x}] mesh(x=4)"}) -> tensor<i32> {
  %r = "redist.fold"(%a) {combiner = @larger} : (tensor<8xi32>) -> tensor<i32>
  return %r : tensor<i32>
}
