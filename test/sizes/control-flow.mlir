// Control flow never makes sizes equal: that is proved, or the program is refused.
// RUN: redist-opt --redist-pipeline --split-input-file --verify-diagnostics %s | FileCheck %s

!any = tensor<?xf32>
func.func @prefix(%x: tensor<8xf32> {redist.layout = "[8{x}] mesh(x=2)"}, %cut: i1, %n: tensor<i64>) -> tensor<f32> {
  // expected-error @+1 {{chooses between tensors whose sizes may differ}}
  %y = scf.if %cut -> !any {
    %cell = tensor.extract %n[] : tensor<i64>
    %length = arith.index_cast %cell : i64 to index
    %first = tensor.extract_slice %x[0] [%length] [1] : tensor<8xf32> to !any
    scf.yield %first : !any
  } else {
    %all = tensor.cast %x : tensor<8xf32> to !any
    scf.yield %all : !any
  }
  %zero = arith.constant dense<0.0> : tensor<f32>
  %sum = linalg.reduce { arith.addf } ins(%y : !any) outs(%zero : tensor<f32>) dimensions = [0]
  return %sum : tensor<f32>
}

// -----

!any = tensor<?xf32>
func.func @shrinks(%x: tensor<8xf32> {redist.layout = "[8{x}] mesh(x=2)"}) -> tensor<f32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %all = tensor.cast %x : tensor<8xf32> to !any
  // expected-error @+1 {{may change the size of a tensor that it carries}}
  %y = scf.for %i = %c0 to %c3 step %c1 iter_args(%t = %all) -> !any {
    %n = tensor.dim %t, %c0 : !any
    %less = arith.subi %n, %c1 : index
    %shorter = tensor.extract_slice %t[0] [%less] [1] : !any to !any
    scf.yield %shorter : !any
  }
  %zero = arith.constant dense<0.0> : tensor<f32>
  %sum = linalg.reduce { arith.addf } ins(%y : !any) outs(%zero : tensor<f32>) dimensions = [0]
  return %sum : tensor<f32>
}

// -----

!any = tensor<?xf32>
func.func @either(%a: !any {redist.layout = "[?{x}] mesh(x=2)"}, %b: !any, %c: i1) -> !any {
  // expected-error @+1 {{chooses between tensors whose sizes may differ}}
  %y = arith.select %c, %a, %b : !any
  %z = arith.addf %y, %b : !any
  return %z : !any
}

// -----

!any = tensor<?xf32>
func.func @replaces(%a: !any {redist.layout = "[?{x}] mesh(x=2)"}, %b: !any, %c: i1) -> !any {
  %no = arith.constant false
  // expected-error @+1 {{may change the size of a tensor that it carries}}
  %y:2 = scf.while (%t = %a, %go = %c) : (!any, i1) -> (!any, i1) {
    scf.condition(%go) %t, %go : !any, i1
  } do {
  ^bb0(%t: !any, %go: i1):
    scf.yield %b, %no : !any, i1
  }
  return %y#0 : !any
}

// -----

!any = tensor<?xf32>
func.func @guarded(%a: !any {redist.layout = "[?{x}] mesh(x=2)"}, %b: !any, %c: i1) -> !any {
  %y = scf.if %c -> !any {
    // expected-error @+1 {{may differ when its branch does not run}}
    %sum = arith.addf %a, %b : !any
    scf.yield %sum : !any
  } else {
    scf.yield %a : !any
  }
  return %y : !any
}

// -----

// Both branches need the equality, and so does the function.
// CHECK: func.func @both({{.*}}"[?0{x}]{{.*}}"[?0{x}]
!any = tensor<?xf32>
func.func @both(%a: !any {redist.layout = "[?{x}] mesh(x=2)"}, %b: !any, %c: i1) -> !any {
  %y = scf.if %c -> !any {
    %sum = arith.addf %a, %b : !any
    scf.yield %sum : !any
  } else {
    %product = arith.mulf %b, %a : !any
    scf.yield %product : !any
  }
  return %y : !any
}

// -----

// A later op states the equality.
// CHECK: func.func @later({{.*}}"[?0{x}]{{.*}}"[?0{x}]
!any = tensor<?xf32>
func.func @later(%a: !any {redist.layout = "[?{x}] mesh(x=2)"}, %b: !any, %c: i1) -> (!any, !any) {
  %y = arith.select %c, %a, %b : !any
  %z = arith.addf %a, %b : !any
  return %y, %z : !any, !any
}

// -----

// Equal formulas are equal sizes.
// CHECK: affine_map<()[s0] -> (s0 - 1)>
// CHECK: func.func @ends
!any = tensor<?xf32>
func.func @ends(%a: !any {redist.layout = "[?{x}] mesh(x=2)"}, %c: i1) -> !any {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %a, %c0 : !any
  %less = arith.subi %n, %c1 : index
  %y = scf.if %c -> !any {
    %front = tensor.extract_slice %a[0] [%less] [1] : !any to !any
    scf.yield %front : !any
  } else {
    %back = tensor.extract_slice %a[1] [%less] [1] : !any to !any
    scf.yield %back : !any
  }
  return %y : !any
}
