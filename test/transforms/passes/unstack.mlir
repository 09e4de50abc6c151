// RUN: redist-opt --redist-import --redist-unstack %s | FileCheck %s

!layer = tensor<8x1xf32>
!stack = tensor<8x2xf32>
// CHECK-LABEL: @only_layers
// CHECK-NOT: redist.insert
// CHECK: ins(%arg1 :
// CHECK: ins(%arg0 :
func.func @only_layers(%a: !layer, %b: !layer) -> (!layer, !layer) {
  %stack = tensor.concat dim(1) %a, %b : (!layer, !layer) -> !stack
  %second = tensor.extract_slice %stack[0, 1] [8, 1] [1, 1] : !stack to !layer
  %first = tensor.extract_slice %stack[0, 0] [8, 1] [1, 1] : !stack to !layer
  return %second, %first : !layer, !layer
}

// The layer would have to be kept beside the stack.
// CHECK-LABEL: @needed_whole
// CHECK: redist.insert
// CHECK: %[[STACK:.*]] = "redist.insert"
// CHECK: ins(%[[STACK]] :
func.func @needed_whole(%a: !layer, %b: !layer) -> (!layer, !stack) {
  %stack = tensor.concat dim(1) %a, %b : (!layer, !layer) -> !stack
  %second = tensor.extract_slice %stack[0, 1] [8, 1] [1, 1] : !stack to !layer
  return %second, %stack : !layer, !stack
}
