// RUN: redist-opt --redist-import --split-input-file --verify-diagnostics %s

func.func @all_in_one_run(%x: tensor<4xf32>, %i: index) -> (f32, f32) {
  // expected-error @+1 {{'bufferization.to_buffer' is not supported: redist works on tensors}}
  %buffer = bufferization.to_buffer %x : tensor<4xf32> to memref<4xf32>
  %0 = tensor.extract %x[%i] : tensor<4xf32>
  // expected-error @+1 {{'memref.store' is not supported}}
  memref.store %0, %buffer[%i] : memref<4xf32>
  // expected-error @+1 {{'llvm.fneg' is not supported}}
  %1 = llvm.fneg %0 : f32
  return %0, %1 : f32, f32
}

// -----

func.func @ping() {
  call @pong() : () -> ()
  return
}
func.func private @pong() {
  // expected-error @+1 {{@ping calls itself, directly or not; recursion is not supported}}
  call @ping() : () -> ()
  return
}

// -----

func.func @branches() {
  // expected-error @+1 {{'cf.br' is not supported; write control flow with scf ops}}
  cf.br ^next
^next:
  return
}

// -----

// expected-error @+1 {{tensor<*xf32> is not supported: use ranked tensors and scalars}}
func.func @unranked(%x: tensor<*xf32>) {
  return
}
// expected-error @+1 {{memref<4xf32> is not supported}}
func.func @buffer(%x: memref<4xf32>) {
  return
}
// expected-error @+1 {{only tiles have an encoding}}
func.func @encoded(%x: tensor<4xf32, "[4] mesh(x=2)">) {
  return
}
// expected-error @+1 {{in bytes overflows 64 bits}}
func.func @bytes(%x: tensor<72057594037927936xi4096>) {
  return
}
// expected-error @+1 {{unknown element type 'vector'}}
func.func @vectors(%x: tensor<4xvector<2xf32>>) {
  return
}

// -----

// expected-error @+1 {{a tensor has 33 dimensions; the limit is 32}}
func.func @deep(%x: tensor<1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1xf32>) {
  return
}
